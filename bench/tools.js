// What every benchmark needs: settings, inputs, peers, the command, and tables.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";

const target = process.env.CARGO_TARGET_DIR ?? "target";
export const COMMAND = join(target, "release", "sparsescope");
export const ENGINE = join(target, "release", "examples", "engine");
export const MATRICES = ["scattered", "banded", "graph"];

/** What the arguments chose. `data` is the folder in which inputs are kept. */
export const settings = {
  seed: 1,
  entries: 5e6,
  quick: false,
  page: true,
  data: join(target, "bench"),
};

/** @type {(program: string, ...args: string[]) => string} */
export const run = (program, ...args) =>
  execFileSync(program, args, {
    encoding: "utf8",
    timeout: settings.quick ? 60_000 : 600_000,
    maxBuffer: 2 ** 30,
    stdio: ["ignore", "pipe", "pipe"],
  });

/** @type {(script: string, ...args: string[]) => Record<string, number>} */
export const peer = (script, ...args) => JSON.parse(run("python", join("bench", script), ...args));

/** @type {(name: string) => string} */
export function scratch(name) {
  mkdirSync(settings.data, { recursive: true });
  return join(settings.data, name);
}

/**
 * The path of a file, which `make` writes the first time.
 * @type {(name: string, make: (path: string) => void) => string}
 */
export function cached(name, make) {
  const [path, partial] = [scratch(name), scratch(`partial-${name}`)];
  if (!existsSync(path)) {
    make(partial);
    renameSync(partial, path);
  }
  return path;
}

/** @type {(kind: string, entries?: number) => string} */
export function input(kind, entries = settings.entries) {
  const flags = [`--entries=${entries}`, `--seed=${settings.seed}`];
  return cached(`${kind}-${entries}-${settings.seed}.${kind === "cube" ? "tns" : "mtx"}`, (path) =>
    run("python", "bench/peers.py", "make", kind, path, ...flags),
  );
}

/**
 * The scattered matrix as another kind of file, which `ending` names.
 * @type {(ending: string) => string}
 */
export const saved = (ending) =>
  cached(`saved-${settings.entries}-${settings.seed}.${ending}`, (path) =>
    run("python", "bench/formats.py", "make", ending, input("scattered"), path),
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
  median(settings.quick ? 3 : 5, () => {
    const start = performance.now();
    run(program, ...args);
    return (performance.now() - start) / 1000;
  });

/** @type {(file: string, format: string) => string[]} */
export const packing = (file, format) => ["pack", file, "--format", format, "--summary"];

/** @type {(seconds: number | undefined) => string} */
export const ms = (seconds) =>
  seconds === undefined ? "" : `${(seconds * 1000).toFixed(seconds < 0.02 ? 1 : 0)} ms`;

/** @type {(a: number | undefined, b: number | undefined) => string} */
export const times = (a, b) => (a === undefined || b === undefined ? "" : `${(a / b).toFixed(1)}×`);

/**
 * A peer's time, and how many times as fast we are.
 * @type {(theirs: number | undefined, ours: number | undefined) => string}
 */
export const versus = (theirs, ours) =>
  theirs === undefined || ours === undefined
    ? ms(theirs)
    : `${ms(theirs)} (${times(theirs, ours)})`;

/**
 * Reports a failure in full on stderr, and returns a few words for a table.
 * @type {(error: unknown) => string}
 */
export function fail(error) {
  console.error(String(error));
  process.exitCode = 1;
  return "failed";
}

/**
 * Starts a Markdown table, and returns a function that measures and prints one row. A row that
 * fails says so, and the rest go on.
 * @param {string} title
 * @param {string[]} columns
 * @returns {(labels: string[], measure: () => Promise<string[]>) => Promise<void>}
 */
export function table(title, columns) {
  const print = (/** @type {string[]} */ cells) =>
    console.log(`| ${columns.map((_, at) => cells[at] ?? "").join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  print(columns);
  print(columns.map(() => "---"));
  return async (labels, measure) =>
    print([...labels, ...(await measure().catch((error) => [fail(error)]))]);
}
