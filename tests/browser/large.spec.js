import { expect, exported, mtx, scattered, test } from "./fixtures.js";

test("a lone entry is found, zoomed to, traced and cut out", async ({ app, page }) => {
  await app.upload(
    "lone.mtx",
    mtx(100_000, 100_000, [
      [3, 2, 1],
      [50_001, 50_003, 42],
    ]),
  );
  await expect(app.stored).toHaveAttribute("data-value", "2");
  const canvas = page.getByRole("img", { name: "Density of entries" });
  const ink = await canvas.evaluate(
    (it) => it.getContext("2d").getImageData(384, 384, 1, 1).data[3],
  );
  expect(ink).toBeGreaterThan(100);

  await canvas.click();
  await expect(page.getByTestId("entry")).toContainText("Cell (50000, 50002) holds 42");
  await expect(page.locator('.picked [data-of="positions[1]/50000"]')).toHaveText("1");
  for (let times = 0; times < 7; times++) await app.button("Zoom in").click();
  await expect(page.getByTestId("region")).toContainText(/i 49,99\d–50,00\d/);

  await page.locator('[data-of="values/0"]').click();
  await expect(page.getByTestId("entry")).toContainText("Cell (2, 1) holds 1");
  await expect(page.getByTestId("region")).toContainText("i 0–7");
  await page.getByRole("button", { name: /Cut out/ }).click();
  await app.seesArrays({ values: [1] });
});

test("a file that workers share gives the same entries, and errors their line", async ({
  app,
  page,
}) => {
  const file = scattered(2000, 600_000);
  await app.upload("shared.mtx", file);
  await expect(app.stored).toHaveAttribute("data-value", "600000");
  const entries = (text) =>
    String(text).replaceAll(".0\n", "\n").trim().split("\n").slice(-600_000).sort().join();
  expect(entries(await exported(page, "Matrix Market")) === entries(file)).toBe(true);
  await app.upload("bad.mtx", file.replace(/\d+\n$/, "oops\n"));
  await expect(app.alert).toContainText(/line 600,?002/);
});

test("Cancel stops a load and keeps the tensor on screen", async ({ app, page }) => {
  // The readers arrive only after the click, however fast the machine is.
  let resolve;
  const isCancelled = new Promise((settle) => (resolve = settle));
  await page.route("**/worker_bg.wasm", (route) => isCancelled.then(() => route.continue()));
  await app.upload("slow.mtx", scattered(500, 3000));
  await app.button("Cancel").click();
  resolve();
  await app.is("ready");
  await expect(app.stored).toHaveAttribute("data-value", "8");
  await app.upload("next.mtx", scattered(500, 2000));
  await expect(app.stored).toHaveAttribute("data-value", "2000");
  await app.button("Undo").click();
  await expect(app.stored).toHaveAttribute("data-value", "8");
});

test("a cancelled search or export keeps the tensor, and can be done again", async ({
  app,
  page,
}) => {
  await app.upload("big.mtx", scattered(500, 30_000));
  await expect(app.stored).toHaveAttribute("data-value", "30000");
  // The button is pressed as soon as it is there, before the worker can answer.
  const cancelNext = () =>
    page.evaluate(() => {
      const watcher = new MutationObserver(() => {
        const button = document.querySelector(".task button");
        if (button) (watcher.disconnect(), button.click());
      });
      watcher.observe(document, { childList: true, subtree: true });
    });
  const downloads = [];
  page.on("download", (file) => downloads.push(file.suggestedFilename()));
  await cancelNext();
  await app.pick("Export", "FROSTT");
  await expect(app.stored).toHaveAttribute("data-value", "30000");
  await app.pick("Export", "MLIR program");
  await app.button("Download its data").click();
  await expect.poll(() => downloads).toEqual(["big.tns"]);
  await page.keyboard.press("Escape");

  await cancelNext();
  await app.tab("Compare formats");
  await app.button("Go on").click();
  await expect(page.locator(".ranking")).toContainText("BSR");
  await app.is("ready");
  await expect(page.getByLabel("Search")).toHaveCount(0);
});

for (const [size, entries] of [
  ["small", 40],
  ["big", 30_000],
]) {
  test(`a ${size} tensor's formats are ranked, and one opens with its bytes`, async ({
    app,
    page,
  }) => {
    await app.upload("ranked.mtx", scattered(entries > 100 ? 500 : 20, entries));
    await expect(app.stored).toHaveAttribute("data-value", `${entries}`);
    await app.tab("Compare formats");
    await expect(page.locator(".chart svg")).toHaveCount(4);
    await app.is("ready");
    await page.getByLabel("Only what MLIR builds").check();
    await expect(page.locator(".ranking")).not.toContainText("cost only");
    await page.getByLabel("Pin COO", { exact: true }).check();
    const first = page.locator(".ranking tbody").first();
    await expect(first).toContainText("COO");
    const bytes = await first.getAttribute("data-bytes");
    await first.getByRole("button").click();
    await expect(page.locator(".footprint").getByTestId("bytes")).toHaveAttribute(
      "data-value",
      bytes,
    );
  });
}
