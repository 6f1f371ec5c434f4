import { gzipSync } from "node:zlib";
import { expect, mtx, test } from "./fixtures.js";

const SMALL = mtx(2, 3, [
  [2, 1, 7],
  [1, 3, 6],
  [1, 1, 5],
]);

test("an uploaded file follows changes of level and order", async ({ app, page }) => {
  await app.upload("<b>small.mtx", SMALL);
  await expect(page.getByText("<b>small.mtx")).toBeVisible();
  await app.seesArrays({
    "positions[1]": [0, 2, 3],
    "coordinates[1]": [0, 2, 0],
    values: [5, 6, 7],
  });

  await app.button("Move level 0").press("ArrowDown");
  await app.seesArrays({ "positions[1]": [0, 2, 2, 3], values: [5, 7, 6] });
  await expect(app.button("CSC")).toHaveAttribute("aria-pressed", "true");

  await app.pick("Kind of level 0", "compressed");
  await app.seesArrays({ "coordinates[0]": [0, 2], "positions[1]": [0, 2, 3] });
  await expect(app.textbox("Encoding")).toHaveValue(/j : compressed,\s+i : compressed/);

  await app.button("Move level 1").dragTo(app.button("Move level 0"));
  await app.seesArrays({ "coordinates[0]": [0, 1], values: [5, 6, 7] });
});

test("a gzipped rank-3 file gets CSF, and takes 2022's syntax", async ({ app }) => {
  await app.upload("cube.tns.gz", gzipSync("1 1 2 5\n2 1 1 6\n"));
  await expect(app.button("CSF")).toHaveAttribute("aria-pressed", "true");
  await expect(app.button("CSR")).toBeDisabled();
  await app.textbox("Encoding").fill(`#sparse_tensor.encoding<{
    dimLevelType = ["dense", "compressed", "compressed"],
    dimOrdering = affine_map<(i, j, k) -> (k, i, j)> }>`);
  await app.seesArrays({ "coordinates[1]": [1, 0], values: [6, 5] });
});

test("a file can be dropped, and text pasted", async ({ app, page }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "dropped.mtx"));
    return data;
  }, SMALL);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await app.seesArrays({ values: [5, 6, 7] });
  await app.button("Paste").click();
  await app.textbox("Tensor as text").fill("A = [0 4; 3 0];");
  await app.button("Load").click();
  await app.seesArrays({ values: [4, 3] });
});

test("cells are edited, the shape resized, and both undone", async ({ app, page }) => {
  await app.shape("Tensor", "cell/12").click();
  await page.keyboard.type("9\n");
  await app.seesArrays({ values: [1, 2, 3, 4, 5, 9, 6, 7, 8] });
  await expect(app.drawing("Tensor").locator(".box")).toHaveCount(30);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await app.button("store a zero").click();
  await expect(app.shape("Arrays", "values/2")).toHaveClass(/zero/);
  await app.textbox("Shape").fill("2 x 2");
  await page.keyboard.press("Enter");
  await app.seesArrays({ values: [1, 0, 3] });
  for (let edit = 0; edit < 3; edit++) await app.button("Undo").click();
  await expect(app.stored).toHaveAttribute("data-value", "8");
  await app.button("Redo").click();
  await expect(app.stored).toHaveAttribute("data-value", "9");
});

test("bad input names its line and leaves the picture", async ({ app, page }) => {
  await app.upload("bad.mtx", mtx(2, 2, [[0, 1, 1]]));
  await expect(app.alert).toContainText("line 3");
  await app.is("error");
  await app.textbox("Encoding").fill("(i, j) -> (i : dense,\n j : compr");
  await expect(app.alert).toContainText("line 2");
  await expect(page.locator(".editor .fault")).toHaveText("compr");
  await app.seesArrays({ values: [1, 2, 3, 4, 5, 6, 7, 8] });
  await app.button("COO").click();
  await app.is("ready");
});

test("a refusal offers its remedy", async ({ app }) => {
  await app.upload("full.mtx", "[[1, 9, 2, 8]]");
  await app.seesArrays({ values: [1, 9, 2, 8] });
  await app.button("2:4").click();
  await app.button("Keep the 2 largest of each group").click();
  await app.seesArrays({ "coordinates[2]": [1, 3], values: [9, 8] });
});

test("pointing lights the counterparts in every panel", async ({ app }) => {
  await app.shape("Tensor", "cell/22").hover();
  for (const key of ["values/6", "coordinates[1]/6", "positions[1]/3", "positions[1]/4"]) {
    await expect(app.shape("Arrays", key)).toHaveClass(/lit/);
  }
  await expect(app.shape("Levels", "level[0]/3")).toHaveClass(/lit/);
  await expect(app.shape("Arrays", "values/5")).not.toHaveClass(/lit/);
});

test("the narrowest widths and COO's one buffer are a click away", async ({ app, page }) => {
  await app.button("Use them").click();
  await expect(page.getByTestId("bytes")).toHaveAttribute("data-value", "78");
  await app.button("COO").click();
  await page.getByLabel("one interleaved buffer").check();
  const top = async (key) => (await app.shape("Arrays", key).boundingBox()).y;
  await expect
    .poll(async () => (await top("coordinates[0]/1")) - (await top("coordinates[1]/1")))
    .toBe(0);
});

test("a big tensor scrolls, refuses 8 TB, and offers a corner", async ({ app, page }) => {
  const entries = Array.from({ length: 5000 }, (_, n) => [n + 1, 1 + ((n * n) % 997), n + 1]);
  await app.upload("big.mtx", mtx(1e6, 1e6, entries));
  await expect(app.stored).toHaveAttribute("data-value", "5000");
  await app.is("ready");
  await page.getByRole("group", { name: "values" }).press("End");
  await expect(page.locator('[data-of="values/4999"]')).toHaveText("5000");
  expect(await page.locator("[data-of]").count()).toBeLessThan(200);

  await app.button("Dense").click();
  await expect(app.alert).toContainText("8 TB");
  await expect(app.stored).toHaveAttribute("data-value", "5000");
  await app.upload("bad.mtx", "%%MatrixMarket nonsense");
  await expect(app.alert.first()).toContainText("line 1");
  await app.button("DCSR").click();
  await app.is("ready");

  await app.button("Take a corner of 8 × 8").click();
  await app.seesArrays({ values: [1, 2, 3] });
  await app.pick("Examples", "Random…");
  await app.button("Generate").click();
  await expect(app.stored).toHaveAttribute("data-value", "13");
  await app.button("Undo").click();
  await app.button("Undo").click();
  await expect(app.stored).toHaveAttribute("data-value", "5000");
});

test("nothing overflows a phone's width", async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await app.button("BSR").click();
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
});

test("an encoding can be typed through its broken states", async ({ app, page }) => {
  await app.textbox("Encoding").press("Control+a");
  await page.keyboard.type("(i, j) -> (j : dense, i : compressed)");
  await expect(app.button("CSC")).toHaveAttribute("aria-pressed", "true");
});
