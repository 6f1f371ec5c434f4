import { expect, scattered, test } from "./fixtures.js";

test("buttons and keys step both ways", async ({ app }) => {
  await app.slider.press("Home");
  await expect(app.button("Back")).toBeDisabled();
  await app.seesArrays({ values: [] });
  const first = await app.narration.textContent();
  await app.button("Next").click();
  await expect(app.narration).not.toHaveText(first);
  await app.button("Back").click();
  await expect(app.narration).toHaveText(first);
  await app.slider.press("End");
  await app.slider.press("ArrowLeft");
  await expect(app.slider).toHaveAttribute("aria-valuenow", "29");
});

test("playing runs to the end and stops", async ({ app }) => {
  await app.pick("Walk", "Look up a cell");
  await app.shape("Tensor", "cell/13").click();
  await expect(app.textbox("Cell")).toHaveValue("2, 1");
  await app.pick("Speed", "12×");
  await app.slider.press(" ");
  await expect(app.narration).toContainText("Cell (2, 1) is not stored");
  await expect(app.button("Play")).toBeVisible();
});

test("scrubbing and clicking a slot go to a step", async ({ app, page }) => {
  const track = await app.slider.boundingBox();
  await page.mouse.move(track.x + track.width - 5, track.y + 12);
  await page.mouse.down();
  await page.mouse.move(track.x - 20, track.y, { steps: 8 });
  await page.mouse.up();
  await expect(app.slider).toHaveAttribute("aria-valuenow", "1");
  await app.shape("Arrays", "values/6").click();
  await expect(app.narration).toContainText("Entry (3, 4) stores its value 7 in values[6]");
  await expect(page.locator(".code [aria-current]")).toHaveText("values.push(v)");
  await app.seesArrays({ values: [1, 2, 3, 4, 5, 6, 7] });
});

test("names and the first coordinate change sentences and code", async ({ app, page }) => {
  await app.shape("Arrays", "values/6").click();
  await app.pick("Names", "Names: SciPy");
  await app.pick("First coordinate", "Count from 1");
  await expect(app.narration).toContainText("Entry (4, 5) stores its value 7 in data[6]");
  await expect(page.locator(".code")).toContainText("indptr[1].push");
});

test("the tree catches up with a drag that rests", async ({ app, page }) => {
  await app.upload("wide.mtx", scattered(32, 300));
  await expect(app.stored).toHaveAttribute("data-value", "300");
  const { x, y, width } = await app.slider.boundingBox();
  await page.mouse.move(x + 0.3 * width, y + 12);
  await page.mouse.down();
  await page.mouse.move(x + 0.8 * width, y + 12, { steps: 6 });
  await expect(app.drawing("Levels").locator(".disc.lit").first()).toBeAttached();
});

test("a value travels to its new slot", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  const six = await app.shape("Arrays", "values/5").elementHandle();
  await six.evaluate((box) =>
    box.addEventListener("transitionend", () => (box.dataset.moved = "yes")),
  );
  await app.button("CSC").click();
  await expect(app.shape("Arrays", "values/1")).toHaveAttribute("data-moved", "yes");
});

test("converting shows both sides", async ({ app }) => {
  await app.pick("Walk", "Convert");
  await app.slider.press("End");
  await app.seesArrays({
    values: [1, 2, 3, 4, 5, 6, 7, 8],
    "target values": [1, 6, 3, 4, 2, 8, 7, 5],
  });
});

test("formats side by side share edits and highlights", async ({ app, page }) => {
  await app.tab("Compare formats");
  await app.shape("Arrays of CSR", "values/5").hover();
  await expect(app.shape("Arrays of CSC", "values/1")).toHaveClass(/lit/);
  await app.shape("Tensor", "cell/12").click();
  await page.keyboard.type("9\n");
  const bytes = page.getByRole("region", { name: "CSR", exact: true }).getByTestId("bytes");
  await expect(bytes).toHaveAttribute("data-value", "192");
});
