// The built site in Chromium, and clocks that run inside the page.

import { chromium } from "@playwright/test";
import { launchOptions } from "../scripts/chromium.js";
import { serve } from "../scripts/site.js";
import { fail, median, settings } from "./tools.js";

/** @typedef {import("@playwright/test").Page} Page */

const start = async () => {
  const browser = await chromium.launch(launchOptions);
  return { browser, site: await serve(process.env.SITE ?? "dist") };
};
/** @type {ReturnType<typeof start> | undefined} */
let started;

export async function endBrowser() {
  const running = await started?.catch(() => undefined);
  await running?.browser.close();
  running?.site.close();
}

/**
 * Gives `use` a blank page with an empty cache, and the site's address. A page that hangs is closed.
 * @type {<T>(use: (page: Page, url: string) => Promise<T>) => Promise<T>}
 */
export async function withBlankPage(use) {
  const { browser, site } = await (started ??= start());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(10_000);
  const limit = setTimeout(() => page.close(), settings.quick ? 20_000 : 120_000);
  return use(page, site.url).finally(() => (clearTimeout(limit), page.close()));
}

/**
 * Gives `use` the playground, once it is ready.
 * @type {<T>(use: (page: Page) => Promise<T>) => Promise<T>}
 */
export const withPage = (use) =>
  withBlankPage(async (page, url) => {
    await page.goto(url);
    await page.locator("[data-state=ready]").waitFor();
    await page.waitForLoadState("networkidle");
    return use(page);
  });

/**
 * The median over fresh pages, or nothing if the page is left out or fails, so that the command's
 * figures in the same row are still printed.
 * @type {(measure: (page: Page) => Promise<number>) => Promise<number | undefined>}
 */
export const inPages = async (measure) =>
  settings.page ? median(3, () => withPage(measure)).catch((error) => void fail(error)) : undefined;

/**
 * The seconds from the event that `act` causes until the page is ready again and has painted.
 * @type {(page: Page, event: string, act: () => Promise<unknown>) => Promise<number>}
 */
export async function untilReady(page, event, act) {
  const timer = await page.evaluateHandle((event) => {
    const seconds = new Promise((resolve, reject) => {
      const poll = (/** @type {number} */ start) =>
        requestAnimationFrame(() => {
          const state = document.querySelector(".app")?.getAttribute("data-state");
          if (state === "busy") poll(start);
          else if (state === "ready") setTimeout(() => resolve((performance.now() - start) / 1000));
          else reject(new Error(document.querySelector("[role=alert]")?.textContent ?? "no page"));
        });
      addEventListener(event, () => poll(performance.now()), { capture: true, once: true });
    });
    return { seconds };
  }, event);
  await act();
  return timer.evaluate((timer) => timer.seconds);
}

/**
 * The seconds to show a file. A clock that stopped before its arrays were shown is an error.
 * @type {(page: Page, file: string) => Promise<number>}
 */
export async function load(page, file) {
  const stored = () => page.getByTestId("stored").getAttribute("data-value");
  const [before, chooser] = [await stored(), page.locator("input[type=file]").first()];
  const seconds = await untilReady(page, "change", () => chooser.setInputFiles(file));
  if ((await stored()) === before) throw new Error(`the page does not show ${file}`);
  return seconds;
}

/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(page: Page, format: string) => Promise<void>} */
export const choose = (page, format) =>
  page
    .getByRole("group", { name: "Presets" })
    .getByRole("button", { name: new RegExp(`^${format}`, "i") })
    .click();
