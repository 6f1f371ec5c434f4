// Runs the benchmarks and prints Markdown tables. docs/performance.md explains the arguments.

import { availableParallelism, cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { advise, engine, readers, writers } from "./command.js";
import { frames } from "./frames.js";
import { files, memory, reencode, sizes } from "./load.js";
import { endBrowser } from "./page.js";
import { programs } from "./programs.js";
import { site } from "./site.js";
import { fail, settings } from "./tools.js";

/** @type {Record<string, () => Promise<void>>} */
const sections = {
  ...{ files, reencode, sizes, memory, advise, site },
  ...{ programs, frames, engine, readers, writers },
};
const { values, positionals } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    entries: { type: "string", default: "5000000" },
    data: { type: "string", default: settings.data },
    quick: { type: "boolean", default: false },
    "no-page": { type: "boolean", default: false },
  },
  allowPositionals: true,
});
const [seed, entries] = [Number(values.seed), Number(values.entries)];
Object.assign(settings, values, { seed, entries, page: !values["no-page"] });
if (positionals.some((name) => !(name in sections)) || !(seed >= 0 && entries >= 1000)) {
  console.error("usage: run.js [--quick] [--no-page] [--seed N] [--entries N] [--data DIR]");
  console.error(`              [${Object.keys(sections).join(" | ")}] ...`);
  process.exit(2);
}

const machine = `${availableParallelism()} × ${cpus()[0].model}`;
console.log(`Measured on ${machine} with ${(totalmem() / 2 ** 30).toFixed(0)} GiB of memory,`);
console.log(`by \`make bench ARGS="${process.argv.slice(2).join(" ")}"\`.`);
for (const name of positionals.length > 0 ? positionals : Object.keys(sections)) {
  await sections[name]().catch((error) => console.log(`\n${name}: ${fail(error)}`));
}
await endBrowser();
