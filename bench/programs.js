// MLIR programs: `check` beside mlir-opt, and typing in the page.

import { writeFileSync } from "node:fs";
import { withPage } from "./page.js";
import { COMMAND, median, ms, processSeconds, scratch, settings, table, versus } from "./tools.js";

const MLIR_OPT = process.env.MLIR_OPT ?? "/usr/lib/llvm-22/bin/mlir-opt";
const ANALYSIS = "--one-shot-bufferize=bufferize-function-boundaries test-analysis-only";

/**
 * A function of 50 ops, which fills one window of a tensor after another.
 * @type {(name: string) => string}
 */
function program(name) {
  const [whole, part, rounds] = ["tensor<8xf32>", "tensor<4xf32>", 16];
  const round = (/** @type {unknown} */ _, /** @type {number} */ n) => {
    const window = `%t${n}[${n % 5}] [4] [1]`;
    return `  %s${n} = tensor.extract_slice ${window} : ${whole} to ${part}
  %f${n} = linalg.fill ins(%x : f32) outs(%s${n} : ${part}) -> ${part}
  %t${n + 1} = tensor.insert_slice %f${n} into ${window} : ${part} into ${whole}\n`;
  };
  return `func.func @${name}(%t0: ${whole}) -> ${whole} {
  %x = arith.constant 1.5 : f32
${Array.from({ length: rounds }, round).join("")}  return %t${rounds} : ${whole}\n}\n`;
}

/**
 * The seconds from a changed digit until the page has painted.
 * @type {(area: HTMLTextAreaElement, offset: number) => Promise<number>}
 */
async function keystroke(area, offset) {
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  area.value = area.value.replace(/\[\d\]/, `[${offset}]`);
  area.dispatchEvent(new InputEvent("input", { bubbles: true }));
  await new Promise((painted) => setTimeout(painted));
  return (performance.now() - start) / 1000;
}

export async function programs() {
  const row = table("Programs", ["Job", "Ours", "mlir-opt"]);
  await row(["`check` on 500 ops, in ten functions"], async () => {
    const file = scratch("windows.mlir");
    writeFileSync(file, Array.from({ length: 10 }, (_, n) => program(`windows${n}`)).join(""));
    const ours = await processSeconds(COMMAND, "check", file);
    return [ms(ours), versus(await processSeconds(MLIR_OPT, ANALYSIS, file), ours)];
  });
  if (!settings.page) return;
  await row(["A keystroke in 50 ops"], () =>
    withPage(async (page) => {
      await page.getByRole("tab", { name: "Slices & buffers" }).click();
      const editor = page.getByRole("textbox", { name: "Program", exact: true });
      await editor.fill(program("windows"));
      return [ms(await median(15, (run) => editor.evaluate(keystroke, (run + 1) % 5)))];
    }),
  );
}
