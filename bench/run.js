// Runs the benchmarks and prints Markdown tables: node bench/run.js [--seed N] [SECTION ...]

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { launchOptions } from "../scripts/chromium.js";
import { serve } from "../scripts/site.js";
import { frames } from "./frames.js";
import { engine, files } from "./load.js";

const sections = { files, engine, frames };
const { values, positionals } = parseArgs({
  options: { seed: { type: "string", default: "1" } },
  allowPositionals: true,
});

const site = await serve(process.env.SITE ?? "dist");
const browser = await chromium.launch(launchOptions);
async function open() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(site.url);
  await page.locator("[data-state=ready]").waitFor();
  return page;
}

console.log(`${cpus().length} × ${cpus()[0].model}, Chromium ${browser.version()}`);
for (const [name, section] of Object.entries(sections)) {
  if (positionals.length === 0 || positionals.includes(name)) {
    await section({ open, url: site.url, seed: Number(values.seed) });
  }
}
await browser.close();
site.close();
