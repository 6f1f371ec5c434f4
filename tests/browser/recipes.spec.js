// The recipes of docs/embedding.md, built from the folders in hosts.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { serve } from "../../scripts/site.js";
import { expect, test as base } from "./fixtures.js";
import { CSR, figure } from "./host.js";

const test = base.extend({
  /** Copies a host, puts the site in one of its folders, builds it and serves it from a sub-path. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
  publish: async ({}, use, info) => {
    let server;
    await use(async (name, assets, build = (folder) => folder) => {
      const folder = info.outputPath(name);
      cpSync(join(import.meta.dirname, "hosts", name), folder, { recursive: true });
      cpSync(process.env.SITE ?? "dist", join(folder, assets, "sparsescope"), { recursive: true });
      server = await serve(build(folder), { path: "/manual/" });
      return server.url;
    });
    server?.close();
  },
});

test("plain HTML", async ({ page, publish }) => {
  await page.goto(await publish("plain", "."));
  await figure(page).seesArrays(CSR);
});

test("mdBook", async ({ page, publish }) => {
  const url = await publish("book", "src", (folder) => {
    execFileSync("mdbook", ["build", folder], { stdio: "pipe" });
    return join(folder, "book");
  });
  await page.goto(`${url}part/storage.html`);
  const it = figure(page);
  await it.seesArrays(CSR);

  await it.looks("light");
  await page.getByRole("button", { name: "Change theme" }).click();
  await page.getByRole("menuitem", { name: "Navy" }).click();
  await it.looks("dark");

  // The arrow keys are the figure's while it has the focus, and the book's otherwise.
  await it.slider.press("Home");
  await it.slider.press("ArrowRight");
  await it.isAt(2);
  await page.getByRole("main").click({ position: { x: 600, y: 10 } });
  await page.keyboard.press("ArrowRight");
  await expect(page).toHaveURL(`${url}programs.html`);
  await expect(it.element.locator(".badge").first()).toHaveText("copies %t");
});
