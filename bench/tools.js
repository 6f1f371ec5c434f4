// What every benchmark needs: inputs, peers, the command, a page, and tables.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{ open: () => Promise<Page>, url: string, seed: number }} Bench */

const target = process.env.CARGO_TARGET_DIR ?? "target";
export const COMMAND = join(target, "release", "sparsescope");
export const ENGINE = join(target, "release", "examples", "engine");
export const SCRATCH = join(target, "bench");

/** @type {(program: string, ...args: string[]) => string} */
export const run = (program, ...args) =>
  execFileSync(program, args, {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["ignore", "pipe", "pipe"],
  });

/** @type {(script: string, ...args: string[]) => Record<string, number>} */
export const peer = (script, ...args) => JSON.parse(run("python", join("bench", script), ...args));

/**
 * The path of a file, which `make` writes the first time.
 * @type {(name: string, make: (path: string) => void) => string}
 */
export function cached(name, make) {
  mkdirSync(SCRATCH, { recursive: true });
  const path = join(SCRATCH, name);
  if (!existsSync(path)) make(path);
  return path;
}

/** @type {(kind: string, seed: number, entries?: number) => string} */
export const input = (kind, seed, entries = 5e6) =>
  cached(`${kind}-${entries}-${seed}.${kind === "cube" ? "tns" : "mtx"}`, (path) =>
    run("python", "bench/peers.py", "make", kind, path, `--entries=${entries}`, `--seed=${seed}`),
  );

/** @type {(runs: number, measure: (run: number) => Promise<number> | number) => Promise<number>} */
export async function median(runs, measure) {
  const samples = [];
  for (let run = 0; run < runs; run++) samples.push(await measure(run));
  return samples.sort((a, b) => a - b)[runs >> 1];
}

/**
 * The seconds that a whole process takes.
 * @type {(program: string, ...args: string[]) => Promise<number>}
 */
export const processSeconds = (program, ...args) =>
  median(5, () => {
    const start = performance.now();
    run(program, ...args);
    return (performance.now() - start) / 1000;
  });

/**
 * The seconds from the event that `act` causes until the page is ready again and has painted.
 * @type {(page: Page, event: string, act: () => Promise<unknown>) => Promise<number>}
 */
export async function untilReady(page, event, act) {
  const timer = await page.evaluateHandle((event) => {
    const seconds = new Promise((resolve) => {
      const poll = (/** @type {number} */ start) =>
        requestAnimationFrame(() => {
          const state = document.querySelector(".app")?.getAttribute("data-state");
          if (state === "busy") poll(start);
          else
            setTimeout(() => resolve(state === "ready" ? (performance.now() - start) / 1000 : NaN));
        });
      addEventListener(event, () => poll(performance.now()), { capture: true, once: true });
    });
    return { seconds };
  }, event);
  await act();
  return timer.evaluate((timer) => timer.seconds);
}

/** @type {(page: Page, file: string) => Promise<number>} */
export const load = (page, file) =>
  untilReady(page, "change", () => page.locator("input[type=file]").setInputFiles(file));

/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(seconds: number | undefined) => string} */
export const ms = (seconds) =>
  seconds === undefined ? "" : `${(seconds * 1000).toFixed(seconds < 0.02 ? 1 : 0)} ms`;

/**
 * A peer's time, and how many times as fast we are.
 * @type {(theirs: number | undefined, ours: number) => string}
 */
export const versus = (theirs, ours) =>
  theirs === undefined ? "" : `${ms(theirs)} (${(theirs / ours).toFixed(1)}×)`;

/**
 * Starts a Markdown table, and returns a function that prints a row.
 * @type {(title: string, ...columns: string[]) => (...cells: string[]) => void}
 */
export function table(title, ...columns) {
  const row = (/** @type {string[]} */ ...cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
  return row;
}
