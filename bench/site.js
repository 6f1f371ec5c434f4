// What a visitor downloads, and how soon a further figure is ready.

import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { serve } from "../scripts/site.js";
import { withBlankPage } from "./page.js";
import { median, ms, scratch, settings, table } from "./tools.js";

/** @typedef {import("./page.js").Page} Page */

const FIGURE = `<sparse-scope tensor="[[1, 0, 2], [0, 0, 3]]" format="csr"></sparse-scope>`;

/**
 * Opens a page, and returns the gzipped size of all that it had fetched when it became ready.
 * @type {(page: Page, url: string) => Promise<string>}
 */
async function download(page, url) {
  await page.addInitScript(() => {
    const note = () => {
      if (!document.querySelector("[data-state=ready]") || "fetched" in window) return;
      const fetched = performance.getEntriesByType("resource").map(({ name }) => name);
      Object.assign(window, { fetched });
    };
    new MutationObserver(note).observe(document, {
      attributes: true,
      childList: true,
      subtree: true,
    });
  });
  await page.goto(url);
  const fetched = await page.waitForFunction(() => Reflect.get(window, "fetched"));
  let bytes = 0;
  for (const file of new Set([url, ...(await fetched.jsonValue())])) {
    if (file.startsWith("http")) bytes += gzipSync(await (await fetch(file)).arrayBuffer()).length;
  }
  return `${(bytes / 1000).toFixed(0)} KB`;
}

/**
 * Gives `use` a blank page and the address of a document with one figure.
 * @type {(use: (page: Page, url: string) => Promise<string>, figure?: string) => Promise<string>}
 */
const withFigure = (use, figure = FIGURE) =>
  withBlankPage(async (page, site) => {
    const script = `<script type="module" src="${site}embed.js"></script>`;
    writeFileSync(scratch("figure.html"), `<!doctype html>${script}${figure}`);
    const host = await serve(settings.data);
    return use(page, `${host.url}figure.html`).finally(host.close);
  });

/**
 * The seconds from jumping to a figure far down the page until it is ready and painted.
 * @type {(html: string) => Promise<number>}
 */
async function reachFigure(html) {
  document.body.insertAdjacentHTML("beforeend", `<div style="height: 300vh"></div>${html}`);
  const figure = /** @type {HTMLElement} */ (document.body.lastElementChild);
  await new Promise((rested) => setTimeout(rested, 300));
  if (figure.dataset.state !== "busy") throw new Error("the figure started too soon");
  await new Promise(requestAnimationFrame);
  const [start, state] = [performance.now(), () => figure.dataset.state];
  figure.scrollIntoView();
  while (state() === "busy") await new Promise(requestAnimationFrame);
  if (state() !== "ready") throw new Error("the figure was not shown");
  await new Promise((painted) => setTimeout(painted));
  return (performance.now() - start) / 1000;
}

export async function site() {
  if (!settings.page) return;
  const row = table("Downloads, gzipped, and figures", ["What", "Measured"]);
  await row(["The playground's first screen"], async () => [await withBlankPage(download)]);
  await row(["A page with one figure"], async () => [await withFigure(download)]);
  await row(["The same with a link, editing or another walk"], async () => [
    await withFigure(download, FIGURE.replace("format", `walk="locate" format`)),
  ]);
  await row(["Each further figure"], async () => [
    await withFigure(async (page, url) => {
      await download(page, url);
      return ms(await median(9, () => page.evaluate(reachFigure, FIGURE)));
    }),
  ]);
}
