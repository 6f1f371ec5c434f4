// From a file of 5 million entries to its arrays, beside MLIR's runtime and SciPy.

import {
  COMMAND,
  ENGINE,
  input,
  load,
  median,
  ms,
  peer,
  press,
  processSeconds,
  run,
  table,
  versus,
} from "./tools.js";

/** @param {import("./tools.js").Bench} bench */
export async function files({ open, seed }) {
  const row = table(
    "File to arrays",
    "Input",
    "Format",
    "Page",
    "MLIR",
    "Command",
    "SciPy, 1 thread",
    "SciPy, all",
  );
  for (const kind of ["scattered", "banded", "graph", "cube"]) {
    const file = input(kind, seed);
    for (const format of kind === "cube" ? ["csf"] : ["csr"]) {
      const peers = peer("peers.py", "time", file, format);
      const command = await processSeconds(COMMAND, "pack", file, "--format", format, "--summary");
      const page = await median(3, async () => {
        const page = await open();
        if (kind !== "cube") await press(page, format.toUpperCase());
        return load(page, file).finally(() => page.close());
      });
      const scipy = [peers.scipy_one_thread, peers.scipy_all_threads].map((time) =>
        versus(time, command),
      );
      row(kind, format.toUpperCase(), ms(page), versus(peers.mlir, page), ms(command), ...scipy);
    }
  }
}

/** @param {import("./tools.js").Bench} bench */
export function engine({ seed }) {
  const row = table("The engine alone, on the scattered matrix", "Job", "Ours", "SciPy");
  const file = input("scattered", seed);
  const scipy = peer("scipy_jobs.py", "engine", file);
  for (const [job, seconds] of Object.entries(JSON.parse(run(ENGINE, file)))) {
    row(job, ms(seconds), versus(scipy[job], seconds));
  }
}
