// The npm package's command, run from the files that npm packs.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./fixtures.js";

test("sparsescope-serve serves the playground and the element", async ({ page }, info) => {
  const cwd = info.outputPath();
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  // The site is built already, so the script that builds it is left out.
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  cpSync("scripts", join(cwd, "scripts"), { recursive: true });
  cpSync(process.env.SITE ?? "dist", join(cwd, "dist"), { recursive: true });
  const [{ filename, files }] = JSON.parse(execFileSync("npm", ["pack", "--json"], { cwd }));
  expect(files.map(({ path }) => `./${path}`)).toEqual(
    expect.arrayContaining(Object.values(manifest.exports["."])),
  );
  execFileSync("tar", ["xf", filename], { cwd });

  const command = join(cwd, "package", manifest.bin["sparsescope-serve"]);
  const server = spawn(command, ["--port", "0", "--no-open"]);
  try {
    const url = new URL(String(await once(server.stdout, "data")).match(/http\S+/)[0]);
    await page.goto(url.href);
    await expect(page.locator(".playground")).toHaveAttribute("data-state", "ready");
    await page.goto(`${url}figure.html`);
    await expect(page.locator("sparse-scope")).toHaveAttribute("data-state", "ready");
    for (const [port, message] of [
      [url.port, "is in use"],
      ["http", "is not a port"],
    ]) {
      const { status, stderr } = spawnSync(command, ["--port", port, "--no-open"], {
        encoding: "utf8",
      });
      expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    }
  } finally {
    server.kill();
  }
});
