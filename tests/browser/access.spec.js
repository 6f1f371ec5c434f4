import AxeBuilder from "@axe-core/playwright";
import { expect, scattered, test } from "./fixtures.js";

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 360],
]) {
  test(`every tab passes axe and fits, ${colorScheme} at ${width} px`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const check = async () => {
      await app.is("ready");
      const { violations } = await new AxeBuilder({ page }).analyze();
      const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      expect.soft(grave.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    for (const tab of ["Slices & buffers", "Compare formats", "Lessons", "Storage"]) {
      await app.tab(tab);
      await check();
    }
    await app.upload("big.mtx", scattered(500, 30_000));
    await expect(app.stored).toHaveAttribute("data-value", "30000");
    await check();
  });
}

test("? lists the keys, and arrays can be read as a table", async ({ app, page }) => {
  await app.is("ready");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Play or pause");
  await page.keyboard.press("Escape");
  const values = page.getByRole("row", { name: /^values/ }).getByRole("cell");
  await expect(values).toHaveText([..."12345678"]);
});
