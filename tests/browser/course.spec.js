import AxeBuilder from "@axe-core/playwright";
import { expect, test, user } from "./fixtures.js";

const open = (page, name) => page.locator(".contents").getByRole("button", { name }).click();
const verdict = (page) => page.locator(".exercise > [role=status]");

test.beforeEach(({ app }) => app.tab("Lessons"));

test("a prediction reveals its answer, and the lesson stays done", async ({ app, page, site }) => {
  await open(page, "CSR: rows as segments");
  await expect(page.getByRole("heading", { name: "CSR: rows as segments" })).toBeFocused();
  const answer = page.getByText("like the posts of a fence");
  await expect(answer).toHaveCount(0);
  await app.button("0, 2, 3").press("Enter");
  await expect(page.getByText("Not quite.")).toBeVisible();
  await expect(page.locator(".prediction .wrong")).toBeFocused();
  await expect(answer).toBeVisible();
  const figure = user(page.locator("sparse-scope").nth(1));
  await figure.seesArrays({ values: [5, 6, 7] });
  await figure.slider.press("Home");
  await figure.seesArrays({ values: [] });
  await page.goto(site);
  await app.tab("Lessons");
  await expect(page.getByRole("button", { name: "CSR: rows as segments" })).toContainText("Done");
  await app.button("Forget my progress").click();
  await expect(page.locator(".contents .badge")).toHaveCount(0);
});

test("every figure of every lesson opens, and fits a phone", async ({ page }) => {
  test.slow();
  await page.setViewportSize({ width: 360, height: 740 });
  await open(page, /^1\. /);
  const lessons = Number((await page.getByText(/^Lesson 1 of/).textContent()).split(" ").pop());
  for (let lesson = 1; lesson <= lessons; lesson++) {
    await expect(page.getByText(`Lesson ${lesson} of`)).toBeVisible();
    for (const prediction of await page.locator(".prediction").all()) {
      await prediction.getByRole("button").first().click();
      await expect(prediction.locator(".right")).toBeVisible();
    }
    for (const figure of await page.locator("sparse-scope").all()) {
      await figure.scrollIntoViewIfNeeded();
      await expect(figure).toHaveAttribute("data-state", "ready");
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await page.locator(".lesson > .buttons .primary").click();
  }
  await expect(page.getByRole("heading", { name: "Fill in the arrays" })).toBeVisible();
});

test("a wrong slot is lit and explained, and a right answer counts", async ({ app, page }) => {
  await open(page, "Fill in the arrays");
  await expect(app.button("Check")).toBeVisible();
  const rows = await page
    .locator(".slots tr:has([scope=row])")
    .evaluateAll((rows) =>
      rows.map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent)),
    );
  const ends = rows.map(
    (_, row) =>
      rows
        .slice(0, row + 1)
        .flat()
        .filter(Boolean).length,
  );
  const columns = rows.flatMap((row) => row.flatMap((cell, column) => (cell ? [column] : [])));
  await app.textbox("positions[1][0]").focus();
  for (const number of [0, ...ends.with(1, 77), ...columns, ...rows.flat().filter(Boolean)]) {
    await page.keyboard.type(`${number}`);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  const slot = app.textbox("positions[1][2]");
  await expect(slot).toHaveAttribute("aria-invalid", "true");
  await expect(slot).toBeFocused();
  await app.button("Show the step that explains it").click();
  await expect(app.narration).toContainText(/row 1/i);
  await slot.fill(`${ends[1]}`);
  await slot.press("Enter");
  await expect(verdict(page)).toContainText("Right.");
  await app.button("All lessons and exercises").click();
  await expect(page.getByRole("button", { name: "Fill in the arrays" })).toContainText("1 solved");
});

test("a link gives someone else the same exercise", async ({ app, page, browser }) => {
  await open(page, "Say which op copies");
  await app.textbox("Exercise number").fill("42");
  await app.textbox("Exercise number").press("Enter");
  await app.button("Copy link").click();
  const other = await browser.newPage();
  await other.goto(await app.textbox("Link").inputValue());
  await expect(user(other).textbox("Exercise number")).toHaveValue("42");
  await expect(other.locator(".listing")).toHaveText(await page.locator(".listing").textContent());
  await other.close();
});

test("a slice is placed by keyboard, and a shown answer does not count", async ({ app, page }) => {
  await open(page, "Place the slice");
  await app.button("row 0, column 0").focus();
  for (const key of ["ArrowDown", "ArrowRight", " "]) await page.keyboard.press(key);
  await expect(app.button("row 1, column 1")).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.locator(".slot.wrong")).toBeFocused();
  await app.button("Show the answer").click();
  await app.button("Check").click();
  await expect(verdict(page)).toContainText("The slice takes rows");
  await app.button("All lessons and exercises").click();
  await expect(page.locator(".contents li").first()).toBeVisible();
  await expect(page.locator(".contents .badge")).toHaveCount(0);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} course`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    const audit = async () => {
      const axe = new AxeBuilder({ page }).include(".course").exclude("sparse-scope");
      const { violations } = await axe.analyze();
      expect(violations.filter((it) => ["serious", "critical"].includes(it.impact))).toEqual([]);
    };
    await open(page, "In place or copy");
    await app.button("Line 2").click();
    await audit();
    for (const kind of ["Draw the", "corrupt slot", "the budget", "the slice", "op copies"]) {
      await app.button("All lessons and exercises").click();
      await open(page, kind);
      await page.locator(":is(button, input, textarea).slot").first().click();
      await app.button("Check").click();
      await expect(verdict(page)).not.toBeEmpty();
      await audit();
    }
    await app.button("All lessons and exercises").click();
    await audit();
  });
}
