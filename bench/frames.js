// How long the main thread works for one edit or step: script, style, layout and paint.

import { press, withPage } from "./page.js";
import { median, ms, settings, table } from "./tools.js";

/** @typedef {import("./page.js").Page} Page */

/**
 * The event is sent at the start of a frame, so no wait for the display is counted.
 * @type {(page: Page, selector: string, type: string, details?: object) => Promise<number>}
 */
export const frame = (page, selector, type, details = {}) =>
  page.locator(selector).evaluate(
    async (target, { type, details }) => {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      const Kind = type.startsWith("key") ? KeyboardEvent : PointerEvent;
      target.dispatchEvent(new Kind(type, { bubbles: true, ...details }));
      await new Promise((painted) => setTimeout(painted));
      return (performance.now() - start) / 1000;
    },
    { type, details },
  );

/** @type {(page: Page, side: number, entries: number) => Promise<void>} */
async function random(page, side, entries) {
  await page.getByLabel("Examples").selectOption("Random…");
  await page.getByLabel("Random shape").fill(`${side} x ${side}`);
  await page.getByLabel("Density").fill(`${(100 * entries) / side ** 2}`);
  await press(page, "Generate");
  await page.locator(`[data-testid=stored][data-value="${entries}"]`).waitFor();
}

/** @type {(page: Page) => Promise<number>} */
async function edit(page) {
  await random(page, 16, 64);
  return median(15, async (run) => {
    await page.locator(`[data-of="cell/${run * 11}"]`).click();
    await page.keyboard.type("12");
    // Nobody types the next number while the last one is still moving.
    await page.waitForFunction(() => document.getAnimations().length === 0);
    return frame(page, ".drawing input", "keydown", { key: "Enter" });
  });
}

/** @type {(page: Page) => Promise<number>} */
async function scrub(page) {
  await random(page, 32, 300);
  const track = await page.getByRole("slider").boundingBox();
  return median(31, (run) => {
    const clientX = (track?.x ?? 0) + ((track?.width ?? 0) * (run + 4)) / 50;
    return frame(page, "[role=slider]", "pointermove", { clientX, buttons: 1 });
  });
}

/** @type {(page: Page) => Promise<number>} */
async function step(page) {
  await scrub(page);
  await frame(page, "[role=slider]", "lostpointercapture");
  return median(31, () => frame(page, "button.next", "click"));
}

export async function frames() {
  if (!settings.page) return;
  const row = table("One frame", ["Action", "Median"]);
  await row(["Edit a cell of 16 × 16"], async () => [ms(await withPage(edit))]);
  await row(["Scrub 32 × 32 with 300 entries"], async () => [ms(await withPage(scrub))]);
  await row(["Step 32 × 32 with 300 entries"], async () => [ms(await withPage(step))]);
}
