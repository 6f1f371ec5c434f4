import { expect, exported, mtx, scattered, test, user } from "./fixtures.js";

const SMALL = mtx(2, 3, [
  [1, 3, 5],
  [2, 1, 7],
]);

test("a link and a reload open at the same step", async ({ app, page, context }) => {
  await app.upload("mine.mtx", SMALL);
  await app.is("ready");
  await app.button("CSC").click();
  await app.slider.press("ArrowLeft");
  await app.slider.press("ArrowLeft");
  const sentence = await app.narration.textContent();
  await app.button("Copy link").click();
  const link = await app.textbox("Link").inputValue();
  const other = await context.newPage();
  await other.goto(link);
  await expect(user(other).narration).toHaveText(sentence);

  await expect(page).toHaveURL(link);
  await page.reload();
  await expect(app.narration).toHaveText(sentence);
});

test("a damaged or newer link gives a message and a working page", async ({ app, page, site }) => {
  for (const [fragment, cause] of [
    ["#v1=eJytU8tu", /damaged/],
    ["#v99=AAAA", /newer/],
  ]) {
    await page.goto(site + fragment);
    await expect(app.alert).toContainText(cause);
    await app.seesArrays({ values: [1, 2, 3, 4, 5, 6, 7, 8] });
  }
});

test("a link asks for a big file by name, and keeps the format", async ({ app, page }) => {
  const file = scattered(500, 30_000);
  await app.upload("big.mtx", file);
  await expect(app.stored).toHaveAttribute("data-value", "30000");
  await app.button("DCSC").click();
  await app.button("Copy link").click();
  await expect(page.getByRole("dialog")).toContainText("big.mtx is too big for a link");
  await expect(page).toHaveURL(await app.textbox("Link").inputValue());
  await page.reload();
  await expect(page.getByText("Open big.mtx to see its arrays")).toBeVisible();
  await app.upload("big.mtx", file);
  await expect(app.stored).toHaveAttribute("data-value", "30000");
  await expect(app.button("DCSC")).toHaveAttribute("aria-pressed", "true");
});

test("a saved document opens again, and markup in a name stays text", async ({ app, page }) => {
  const name = "<img src=x onerror=alert(1)>.mtx";
  await app.upload(name, SMALL);
  await app.seesArrays({ values: [5, 7] });
  const saved = await exported(page, "Document (JSON)");
  expect(String(await exported(page, "Picture (SVG)"))).not.toContain("<img");
  await app.button("Undo").click();
  await app.upload("saved.json", saved);
  await app.seesArrays({ values: [5, 7] });
  await expect(page.locator(".source .name")).toHaveText(name);
  await expect(page.locator("img")).toHaveCount(0);
});

test("pictures are exported, and the animated one plays in an img", async ({ app, page }) => {
  expect((await exported(page, "Picture (PNG)")).subarray(1, 4).toString()).toBe("PNG");
  await app.pick("Export", "MLIR program");
  await expect(app.textbox("MLIR program")).toHaveValue(/sparse_tensor\.print/);
  await page.keyboard.press("Escape");

  const svg = await exported(page, "Animation (SVG)");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.setContent(`<img src="data:image/svg+xml;base64,${svg.toString("base64")}">`);
  const first = await page.locator("img").screenshot();
  await expect.poll(async () => first.equals(await page.locator("img").screenshot())).toBe(false);
});

test("the Embed dialog previews the figure that its tag gives", async ({ app, page }) => {
  await app.button("Embed").click();
  await expect(page.locator("sparse-scope")).toHaveAttribute("data-state", "ready");
  await page.getByLabel("levels", { exact: true }).check();
  await expect(user(page.locator("sparse-scope")).drawing("Levels")).toBeVisible();
  await expect(app.textbox("Tag")).toHaveValue(/panels="tensor levels arrays timeline" link="#v1=/);
});

test("a clicker steps a presentation from anywhere, and Escape ends it", async ({ app, page }) => {
  await app.button("Present").click();
  await page.keyboard.press("Home");
  await page.keyboard.press("PageDown");
  await page.getByLabel("Format").focus();
  await page.keyboard.press("ArrowRight");
  await expect(app.slider).toHaveAttribute("aria-valuenow", "3");
  await page.keyboard.press("Escape");
  await expect(app.button("CSR")).toHaveAttribute("aria-pressed", "true");
});

test("presenting shows the chosen panels, and carries on offline", async ({
  app,
  page,
  context,
}) => {
  const fetched = page.waitForResponse(/worker_bg/);
  await app.button("Present").click();
  await expect(app.drawing("Levels")).toHaveCount(0);
  await page.getByLabel("levels", { exact: true }).check();
  await expect(app.drawing("Levels")).toBeVisible();
  await (await fetched).finished();
  await page.waitForLoadState("networkidle");
  await context.setOffline(true);
  await app.button("Stop presenting").click();
  await app.upload("mine.mtx", SMALL);
  await app.seesArrays({ values: [5, 7] });
  await app.tab("Slices & buffers");
  await expect(app.narration).toContainText("lands at");
});
