// Builds the site when npm packs the package, or installs it from git into another project.

import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { sep } from "node:path";

// npm also runs this when it installs a checkout's own dependencies, which needs no site.
const { npm_command: command = "", INIT_CWD: caller = "." } = process.env;
const isInside = (realpathSync(caller) + sep).startsWith(process.cwd() + sep);

if (!isInside || ["pack", "publish"].includes(command)) {
  // The output goes to stderr, since stdout is for the name of the package's file.
  const { status, error } = spawnSync("make", ["dist"], { stdio: ["ignore", 2, 2] });
  if (error) console.error(`error: building sparsescope needs make: ${error.message}`);
  process.exitCode = status ?? 1;
}
