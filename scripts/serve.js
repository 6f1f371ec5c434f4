#!/usr/bin/env node
// The npm package's command: serves the built playground to this computer, and opens it.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { serve } from "./site.js";

const USAGE = `Usage: sparsescope-serve [--port N] [--no-open]

Serves the playground and the <sparse-scope> element to this computer.

  --port N   The port, by default 8080; 0 picks a free one
  --no-open  Prints the address without opening a browser`;

async function main() {
  const { values } = parseArgs({
    options: {
      port: { type: "string", default: "8080" },
      "no-open": { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return console.log(USAGE);
  const port = Number(values.port);
  if (!/^\d+$/.test(values.port) || port > 65535)
    throw new Error(`\`${values.port}\` is not a port; give a number from 0 to 65535`);
  const folder = fileURLToPath(new URL("../dist", import.meta.url));
  if (!existsSync(folder)) throw new Error("the site is not built; run `make dist`");

  const { url } = await serve(folder, { port }).catch((error) => {
    if (error.code !== "EADDRINUSE") throw error;
    throw new Error(`port ${port} is in use; choose another with --port`);
  });
  console.log(`The playground is at ${url} (Ctrl+C stops it)`);
  if (!values["no-open"]) open(url);
}

/**
 * Without a desktop this does nothing, and the printed address has to do.
 * @param {string} url
 */
function open(url) {
  const { platform } = process;
  const opener = platform === "darwin" ? "open" : platform === "win32" ? "explorer" : "xdg-open";
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
