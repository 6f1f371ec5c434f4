// The command and the engine beside SciPy: ranking formats, reading, writing and converting.

import { rmSync } from "node:fs";
import {
  COMMAND,
  ENGINE,
  MATRICES,
  input,
  ms,
  packing,
  peer,
  processSeconds,
  run,
  saved,
  scratch,
  settings,
  table,
  times,
  versus,
} from "./tools.js";

/** The endings that formats.py knows. The quick ones come first. */
const READ = [
  ...["mtx", "npz", "stored.npz", "npy", "safetensors", "mtx.gz", "tar.gz", "zip"],
  ...["tns", "csv", "grid.csv", "smtx", "json", "literal.txt", "constant.txt"],
];
const WRITTEN = ["mtx", "npz", "tns", "json"];

export async function advise() {
  const row = table("Comparing formats", [
    ...["Input", "`advise`, with reading", "Of one `pack`"],
    "SciPy building CSR, CSC and BSR 2 to 8",
  ]);
  for (const kind of settings.quick ? ["scattered"] : [...MATRICES, "cube"]) {
    await row([kind], async () => {
      const [file, isMatrix] = [input(kind), kind !== "cube"];
      const ours = await processSeconds(COMMAND, "advise", file);
      const pack = await processSeconds(COMMAND, ...packing(file, isMatrix ? "csr" : "csf"));
      const scipy = isMatrix ? peer("scipy_jobs.py", "formats", file).all : undefined;
      return [ms(ours), times(ours, pack), versus(scipy, ours)];
    });
  }
}

export async function engine() {
  const row = table("The engine alone, on the scattered matrix", ["Job", "Ours", "SciPy"]);
  const file = input("scattered");
  const scipy = peer("scipy_jobs.py", "engine", file);
  for (const [job, seconds] of JSON.parse(run(ENGINE, file))) {
    await row([job], async () => [ms(seconds), versus(scipy[job], seconds)]);
  }
}

export async function readers() {
  const row = table("Readers", ["File", "`info`", "SciPy and NumPy"]);
  for (const ending of READ.slice(0, settings.quick ? 6 : undefined)) {
    await row([`\`.${ending}\``], async () => {
      const args = ["info", saved(ending), "--json"];
      const theirs = peer("formats.py", "read", ending, saved(ending));
      const { entries } = JSON.parse(run(COMMAND, ...args));
      if (entries !== theirs.entries) throw new Error(`${entries} entries, not ${theirs.entries}`);
      const ours = await processSeconds(COMMAND, ...args);
      return [ms(ours), versus(theirs.seconds, ours)];
    });
  }
}

export async function writers() {
  const row = table("Writers, from an uncompressed `.npz`", [
    "File",
    "`convert`",
    "SciPy and NumPy",
  ]);
  for (const ending of WRITTEN.slice(0, settings.quick ? 2 : undefined)) {
    await row([`\`.${ending}\``], async () => {
      const [from, to] = [saved("stored.npz"), scratch(`written.${ending}`)];
      const ours = await processSeconds(COMMAND, "convert", from, to);
      const theirs = peer("formats.py", "write", ending, from, to).seconds;
      rmSync(to);
      return [ms(ours), versus(theirs, ours)];
    });
  }
}
