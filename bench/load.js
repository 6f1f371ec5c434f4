// From a file to its arrays, in the page and by the command, beside MLIR's runtime and SciPy.

import { readFileSync } from "node:fs";
import { choose, inPages, load, untilReady, withPage } from "./page.js";
import {
  COMMAND,
  MATRICES,
  input,
  median,
  ms,
  packing,
  peer,
  processSeconds,
  run,
  saved,
  settings,
  table,
  times,
  versus,
} from "./tools.js";

/** @typedef {import("./page.js").Page} Page */

const FORMATS = ["csr", "csc", "dcsr", "coo", "bsr"];

/** @type {(file: string, format: string) => Promise<number | undefined>} */
const pageSeconds = (file, format) =>
  inPages(async (page) => {
    // The page takes CSF by itself above rank 2.
    if (format !== "csf") await choose(page, format);
    return load(page, file);
  });

export async function files() {
  const row = table(`File to arrays, ${settings.entries.toLocaleString("en")} entries`, [
    ...["Input", "Format", "Page", "MLIR"],
    ...["Command", "SciPy, 1 thread", "SciPy, all threads"],
  ]);
  /** @type {(name: string, file: () => string, format: string) => Promise<void>} */
  const measure = (name, file, format) =>
    row([name, format.toUpperCase()], async () => {
      const flags = name === "gzipped" ? ["--no-mlir"] : [];
      const peers = peer("peers.py", "time", file(), format, ...flags);
      const command = await processSeconds(COMMAND, ...packing(file(), format));
      const page = await pageSeconds(file(), format);
      const scipy = [peers.scipy_one_thread, peers.scipy_all_threads];
      return [ms(page), versus(peers.mlir, page), ms(command)].concat(
        scipy.map((seconds) => versus(seconds, command)),
      );
    });
  for (const kind of MATRICES) {
    const formats = settings.quick && kind !== "scattered" ? ["csr"] : FORMATS;
    for (const format of formats) await measure(kind, () => input(kind), format);
  }
  await measure("cube", () => input("cube"), "csf");
  if (settings.quick) return;
  await measure("symmetric", () => saved("symmetric.mtx"), "csr");
  await measure("gzipped", () => saved("mtx.gz"), "csr");
}

/**
 * Zooms the picture all the way in, pans it, and scrolls the values.
 * @type {(page: Page) => Promise<void>}
 */
async function explore(page) {
  const turn = async (/** @type {number} */ across, /** @type {number} */ down) => {
    for (let notch = 0; notch < 40; notch++) {
      await page.mouse.wheel(across, down);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
  };
  const picture = page.getByRole("img", { name: "Density of entries" });
  await picture.hover();
  await turn(0, -100);
  for (let turns = 0; turns < 10; turns++) await picture.press("ArrowRight");
  await page.getByRole("group", { name: "values" }).hover();
  await turn(400, 0);
}

export async function reencode() {
  if (!settings.page) return;
  const row = table("Another encoding for the scattered matrix, in the page", [
    "Action",
    "Time",
    "Of the first load",
  ]);
  const file = input("scattered");
  await withPage(async (page) => {
    const longest = await page.evaluateHandle(() => {
      const tasks = [0];
      const note = (/** @type {PerformanceEntry} */ task) => tasks.push(task.duration / 1000);
      new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({
        entryTypes: /** @type {any} */ (["longtask"]),
      });
      return tasks;
    });
    const first = await load(page, file);
    await row(["First load"], async () => [ms(first)]);
    for (const format of FORMATS.slice(1)) {
      await row([`To ${format.toUpperCase()}`], async () => {
        const seconds = await untilReady(page, "click", () => choose(page, format));
        return [ms(seconds), times(seconds, first)];
      });
    }
    await explore(page);
    await row(["Longest task of the main thread, with zooming and scrolling"], async () => {
      const seconds = Math.max(...(await longest.jsonValue()));
      return [seconds > 0 ? ms(seconds) : "under 50 ms"];
    });
  });
}

export async function sizes() {
  const row = table("The scattered matrix as CSR, by size", [
    ...["Entries", "Page", "Of the row above"],
    ...["Command", "Of the row above"],
  ]);
  /** @type {(number | undefined)[]} */
  let above = [];
  for (const scale of settings.quick ? [0.01] : [0.01, 1, 10]) {
    const entries = Math.round(settings.entries * scale);
    await row([entries.toLocaleString("en")], async () => {
      const [file, before] = [input("scattered", entries), above.splice(0)];
      const command = await processSeconds(COMMAND, ...packing(file, "csr"));
      above = [await pageSeconds(file, "csr"), command];
      return above.flatMap((seconds, at) => [ms(seconds), times(seconds, before[at])]);
    });
  }
}

/**
 * How far the resident memory of the page's process, with its workers, rises during a load. It is
 * read from Linux's /proc.
 * @type {(page: Page, file: string) => Promise<number>}
 */
async function rise(page, file) {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const processes = (await session?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
  const read = (/** @type {string} */ key) =>
    processes
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8").split(`${key}:`)[1])
      .reduce((sum, rest) => sum + 1024 * parseInt(rest), 0);
  const before = read("VmRSS");
  await load(page, file);
  return read("VmHWM") - before;
}

export async function memory() {
  const row = table("Peak memory of a first load, as CSR", ["Input", "Page", "Command", "Budget"]);
  const narrow = "map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32";
  for (const kind of settings.quick ? ["scattered"] : MATRICES) {
    await row([kind], async () => {
      const args = packing(input(kind), `#sparse_tensor.encoding<{ ${narrow} }>`);
      const { bytes, stored } = JSON.parse(run(COMMAND, ...args, "--json"));
      const command = await median(3, () => peer("peak.py", COMMAND, ...args).bytes);
      const page = await inPages((page) => rise(page, input(kind)));
      // An entry is two 32-bit coordinates and a 64-bit value.
      const budget = 1.25 * (16 * stored + bytes) + 64e6;
      return [page, command, budget].map((it) => (it ? `${(it / 1e6).toFixed(0)} MB` : ""));
    });
  }
}
