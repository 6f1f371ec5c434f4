// How the element treats the page that it is in.

import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, mtx } from "./fixtures.js";
import { CSR, figure, MATRIX, PROGRAM, tag, test } from "./host.js";

const BOTH = tag(`${MATRIX} editable`) + tag(`program="${PROGRAM}" editable`);

/** Starts every figure, wherever it is, and waits for them. */
async function startAll(page) {
  await page.locator("sparse-scope").evaluateAll((all) => all.forEach((it) => it.start()));
  await expect(page.locator("sparse-scope:not([data-state=ready])")).toHaveCount(0);
}

test("the page keeps its globals, address, storage and styles", async ({ host, page }) => {
  const traces = () =>
    page.evaluate(() => ({
      globals: Object.keys(window).filter((name) => !/playwright/i.test(name)),
      address: location.href,
      stored: localStorage.length + sessionStorage.length,
      sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
      title: document.title,
    }));
  const style =
    "<style>main { font: 40px serif; letter-spacing: 9px } button { display: none }</style>";
  await page.route("**/embed.js", (route) => route.fulfill({ contentType: "text/javascript" }), {
    times: 1,
  });
  await host(style);
  const before = await traces();
  const it = await host(style + BOTH);
  await startAll(page);
  await it.button("Back").click();
  await it.pick("Format", "COO");
  await expect(it.narration).toHaveCSS("letter-spacing", "normal");
  expect(await traces()).toEqual(before);
  expect(await it.element.evaluate((element) => element.childNodes.length)).toBe(0);
});

test("keys go to a figure only while it has the focus", async ({ host, page }) => {
  const it = await host(tag(`${MATRIX} step="3"`));
  await it.isAt(3);
  await page.evaluate(() => {
    window.keys = [];
    addEventListener("keydown", (event) => window.keys.push([event.key, event.defaultPrevented]));
  });
  await page.keyboard.press("ArrowLeft");
  await it.slider.press("ArrowRight");
  await it.isAt(4);
  await it.slider.press("s");
  await it.slider.press("Escape");
  expect(await page.evaluate(() => window.keys)).toEqual([
    ["ArrowLeft", false],
    ["Escape", false],
  ]);
});

test("figures fit a column of 320 px", async ({ host, page }) => {
  await page.setViewportSize({ width: 320, height: 700 });
  await host(BOTH + tag('example="Rank 4" panels="tensor levels arrays walk timeline"'));
  await startAll(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  const clipped = (all) => all.filter((it) => it.scrollWidth > it.clientWidth).length;
  expect(await page.locator(".figure").evaluateAll(clipped)).toBe(0);
});

test("a figure has a width in a flex row, and hides with its parent", async ({ host, page }) => {
  const it = await host(`<div style="display: flex; width: 500px">${tag(MATRIX)}</div>`);
  await it.is("ready");
  expect((await it.element.boundingBox()).width).toBe(500);
  await page.locator("main").evaluate((main) => (main.style.visibility = "hidden"));
  await expect(it.slider).toBeHidden();
});

test("figures follow the page's dark mode, unless they state a theme", async ({ host, page }) => {
  const style = `<style>
    .night main { color: #eee; transition: color 0.1s }
    @media (prefers-color-scheme: dark) { .follows { color: #eee } }
  </style>`;
  const it = await host(style + tag(MATRIX) + tag('theme="light"') + tag('src="missing.mtx"'));
  const dress = (name) => page.evaluate((it) => (document.body.className = it), name);
  await it.looks("light");
  await dress("night");
  await it.looks("dark");
  await figure(page, 1).looks("light");
  await figure(page, 2).looks("dark");
  await dress("follows");
  await it.looks("light");
  await page.emulateMedia({ colorScheme: "dark" });
  await it.looks("dark");
  await dress("stays-light");
  await it.looks("light");
});

test("a figure starts only when it is scrolled near", async ({ host, page, modules }) => {
  await host(`${tag(MATRIX)}<div style="height: 5000px"></div>${tag(`program="${PROGRAM}"`)}`);
  await figure(page).is("ready");
  const far = figure(page, 1);
  await far.is("busy");
  expect(modules).toEqual(["basic"]);
  await far.element.scrollIntoViewIfNeeded();
  await far.is("ready");
});

test("a figure stops when it is removed, and works when it is put back", async ({ host, page }) => {
  await page.clock.install();
  const it = await host(tag(`${MATRIX} autoplay`));
  await expect(it.button("Pause")).toBeVisible();
  const element = await it.element.elementHandle();
  await element.evaluate((removed) => {
    removed.remove();
    removed.addEventListener("sparsescope:step", () => (removed.title = "still playing"));
  });
  await page.clock.runFor(5000);
  const left = (removed) => [removed.title, removed.shadowRoot.querySelectorAll("svg").length];
  expect(await element.evaluate(left)).toEqual(["", 0]);
  await element.evaluate((removed) => {
    removed.removeAttribute("autoplay");
    document.body.append(removed);
  });
  await it.seesArrays(CSR);
  await it.slider.press("Home");
  await it.isAt(1);
});

test("twenty figures share one module and keep their own steps", async ({
  host,
  page,
  modules,
}) => {
  await host(
    Array.from({ length: 20 }, (_, at) => tag(`tensor="[[0, ${at + 1}]]" step="2"`)).join(""),
  );
  await startAll(page);
  await figure(page, 19).slider.press("End");
  await figure(page, 19).seesArrays({ values: [20] });
  await figure(page, 18).isAt(2);
  expect(modules).toEqual(["basic"]);
});

test("one figure that needs the full module makes all share it", async ({
  host,
  page,
  modules,
}) => {
  await host(tag(MATRIX) + tag(`${MATRIX} walk="locate"`));
  await startAll(page);
  await figure(page).seesArrays(CSR);
  expect(modules).toEqual(["figure"]);
});

test("a plain figure can become any other", async ({ host, modules }) => {
  const it = await host(tag(MATRIX));
  await it.seesArrays(CSR);
  await it.set("walk", "spmv");
  await expect(it.narration).toContainText("y");
  await it.set("panels", "arrays walk");
  await expect(it.element.getByRole("group", { name: "Pseudo-code" })).toContainText("y[i]");
  expect(modules).toEqual(["basic", "figure"]);
});

test("a figure never gets shorter while it steps", async ({ host, page }) => {
  await host(tag(`${MATRIX} step="1"`) + tag(`program="${PROGRAM}" step="1"`));
  await startAll(page);
  for (const it of [figure(page), figure(page, 1)]) {
    const heights = [];
    for (let step = 1; step <= +(await it.slider.getAttribute("aria-valuemax")); step++) {
      await it.set("step", step);
      await it.isAt(step);
      heights.push((await it.element.locator(".drawing").last().boundingBox()).height);
    }
    expect(heights).toEqual(heights.toSorted((a, b) => a - b));
  }
});

test("the figures in the manual work", async ({ host, page }) => {
  const pages = ["embedding", "teaching"].map((name) => readFileSync(`docs/${name}.md`, "utf8"));
  const tags = pages.join().match(/<sparse-scope(?:>\s*<script| \w)[^]*?<\/sparse-scope>/g);
  expect(tags.length).toBeGreaterThan(3);
  await host(tags.join(""));
  await startAll(page);
  await expect(page.locator("sparse-scope[data-state=ready]")).toHaveCount(tags.length);
});

test("the policy in the manual is enough", async ({ host, page, site }) => {
  const [, policy] = readFileSync("docs/embedding.md", "utf8").match(
    /^Content-Security-Policy:([^`]+)/m,
  );
  const stated = policy
    .replaceAll("https://example.org", new URL(site).origin)
    .replace(/\s+/g, " ");
  await page.addInitScript(() => {
    window.refused = [];
    addEventListener("securitypolicyviolation", (event) =>
      window.refused.push(event.violatedDirective),
    );
  });
  const it = await host(BOTH + tag('src="a.mtx"'), {
    files: { "a.mtx": mtx(1, 1, [[1, 1, 5]]) },
    headers: { "Content-Security-Policy": `default-src 'none';${stated}` },
  });
  await startAll(page);
  await it.button("Back").click();
  await figure(page, 2).seesArrays({ values: [5] });
  expect(await page.evaluate(() => window.refused)).toEqual([]);
});

for (const theme of ["light", "dark"]) {
  test(`axe finds nothing in ${theme} figures`, async ({ host, page }) => {
    const scrolling = tag(`program="${"// A line.\n".repeat(20)}${PROGRAM}"`);
    await host((BOTH + scrolling).replaceAll("<sparse-scope", `$& theme="${theme}"`));
    await startAll(page);
    const { violations } = await new AxeBuilder({ page }).include("sparse-scope").analyze();
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ).toEqual([]);
  });
}
