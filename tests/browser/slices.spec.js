import { expect, test } from "./fixtures.js";

test.beforeEach(async ({ app }) => {
  await app.tab("Slices & buffers");
  await expect(app.narration).toContainText("lands at");
});

test("a slice is stepped, turned and dragged, and its text follows", async ({ app, page }) => {
  await app.slider.press("ArrowLeft");
  await expect(app.narration).toHaveText("%patch[1, 1] = 15 lands at %out[2, 3].");
  await app.button("Lower offset 1").click();
  await expect(app.textbox("Program")).toHaveValue(/%dest\[1, 0\] \[2, 3\] \[1, 2\]/);

  await app.shape("Tensors", "cell/6").first().hover({ force: true });
  await page.mouse.down();
  await app.shape("Tensors", "cell/12").first().hover({ force: true });
  await page.mouse.up();
  await expect(app.textbox("Program")).toHaveValue(/%dest\[2, 0\] \[2, 3\] \[1, 2\]/);
  await app.button("Undo").click();
  await expect(app.textbox("Program")).toHaveValue(/%dest\[1, 1\]/);
});

test("removing the later read removes the copy", async ({ app, page }) => {
  await expect(page.getByTestId("why")).toContainText("Line 10 reads %dest");
  const text = await app.textbox("Program").inputValue();
  await app.textbox("Program").fill(text.replace("extract %dest", "extract %out"));
  await expect(page.locator(".program")).not.toContainText("copies %dest");
  await page.getByLabel("after bufferization", { exact: true }).check();
  await expect(page.getByRole("group", { name: "After bufferization" })).toContainText(
    "memref.subview",
  );
});

test("the last good picture stays while the text is broken, and a fix is offered", async ({
  app,
}) => {
  const text = await app.textbox("Program").inputValue();
  await app.textbox("Program").fill(text.replace("[2, 3] [1, 2]", "[4, 6] [1, 2]"));
  await app.is("error");
  await expect(app.alert).toContainText("source");
  await expect(app.drawing("Tensors")).toContainText("%patch");
  await app.alert.getByRole("button").click();
  await app.is("ready");
  await expect(app.textbox("Program")).toHaveValue(text);
});

test("typing keeps the caret where it is", async ({ app, page }) => {
  await app.textbox("Program").press("Control+Home");
  await page.keyboard.type("// <b>one</b> two\n");
  await expect(app.textbox("Program")).toHaveValue(/^\/\/ <b>one<\/b> two\n%patch/);
  await expect(page.locator(".editor b")).toHaveCount(0);
});

test("a loop is stepped over", async ({ app }) => {
  await app.pick("Examples", "A tiled loop");
  await app.slider.press("Home");
  await app.button("Step over").click();
  expect(Number(await app.slider.getAttribute("aria-valuenow"))).toBeGreaterThan(2);
});
