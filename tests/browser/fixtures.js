import { readFile } from "node:fs/promises";
import { test as base, expect } from "@playwright/test";
import { serve } from "../../scripts/site.js";

/** What a user does and sees, within a page or one figure. */
export function user(scope) {
  const labelled = (name) => scope.getByRole("application", { name, exact: true });
  return {
    button: (name) => scope.getByRole("button", { name, exact: true }),
    pick: (name, label) =>
      scope.getByRole("combobox", { name, exact: true }).selectOption({ label }),
    textbox: (name) => scope.getByRole("textbox", { name, exact: true }),
    shape: (panel, key) => labelled(panel).locator(`:not(.curve)[data-of="${key}"]`),
    drawing: labelled,
    narration: scope.getByTestId("narration"),
    stored: scope.getByTestId("stored"),
    slider: scope.getByRole("slider", { name: "Step" }),
    alert: scope.getByRole("alert"),
    upload: (name, content) =>
      scope
        .locator("input[type=file]")
        .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) }),
    /** Waits until the arrays on screen, read from left to right, are these. */
    seesArrays: (arrays) =>
      expect
        .poll(() =>
          labelled("Arrays")
            .locator(".box:not(.pending)")
            .evaluateAll((boxes, names) => {
              boxes.sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x);
              const row = (name) => boxes.filter((box) => box.dataset.of.startsWith(`${name}/`));
              return Object.fromEntries(
                names.map((name) => [name, row(name).map((box) => +box.textContent)]),
              );
            }, Object.keys(arrays)),
        )
        .toEqual(arrays),
  };
}

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
    async ({}, use) => {
      const site = await serve(process.env.SITE ?? "dist", { path: "/some/path/" });
      await use(site.url);
      site.close();
    },
    { scope: "worker" },
  ],
  // Every test also checks that nothing was thrown and that no other host was asked.
  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("request", (request) => {
      if (!/^(blob:)?http:\/\/127\.0\.0\.1|^data:/.test(request.url())) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
  app: async ({ page, site }, use) => {
    await page.goto(site);
    const is = (state) => expect(page.locator(".playground")).toHaveAttribute("data-state", state);
    await is("ready");
    await use({ ...user(page), is, tab: (name) => page.getByRole("tab", { name }).click() });
  },
});

/** A Matrix Market file of entries that count from 1. */
export function mtx(rows, columns, entries) {
  const lines = entries.map((entry) => entry.join(" ")).join("\n");
  return `%%MatrixMarket matrix coordinate real general\n${rows} ${columns} ${entries.length}\n${lines}\n`;
}

/** A square matrix with this many entries, in different cells and out of order. */
export function scattered(side, count) {
  const cell = (nth) => (nth * 7919) % side ** 2;
  const entry = (_, nth) => [Math.floor(cell(nth) / side) + 1, (cell(nth) % side) + 1, nth + 1];
  return mtx(side, side, Array.from({ length: count }, entry));
}

/** The file that an item of the Export menu gives. */
export async function exported(page, item) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    user(page).pick("Export", item),
  ]);
  return readFile(await file.path());
}

export { expect };
