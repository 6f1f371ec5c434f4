// What the element shows for its attributes. How it treats its page is in guest.spec.js.

import { readFileSync } from "node:fs";
import { expect, mtx, user } from "./fixtures.js";
import { CSR, figure, MATRIX, PROGRAM, tag, test } from "./host.js";

const link = (name) => readFileSync(`tests/documents/${name}.link`, "utf8").trim();

test("a figure follows its attributes as they change", async ({ host }) => {
  const it = await host(tag(`${MATRIX} format="csr"`));
  await it.seesArrays(CSR);
  await it.set("format", "dcsr");
  await it.seesArrays({
    "positions[0]": [0, 2],
    "coordinates[0]": [0, 2],
    "positions[1]": [0, 2, 4],
  });
  await it.set("tensor", "[[0, 7], [8, 0]]");
  await it.seesArrays({ "coordinates[1]": [1, 0], values: [7, 8] });
  await it.set("names", "scipy");
  await it.set("format", "csr");
  await expect(it.drawing("Arrays")).toContainText("indptr");
  await expect(it.drawing("Levels")).toBeHidden();
  await it.set("panels", "levels");
  await expect(it.drawing("Levels")).toBeVisible();
  await expect(it.drawing("Arrays")).toBeHidden();
  await expect(it.slider).toBeHidden();
});

test("a walk opens at its step", async ({ host }) => {
  const it = await host(tag(`${MATRIX} walk="locate" cell="2, 1" step="1"`));
  await it.isAt(1);
  await expect(it.narration).toContainText("(2, 1)");
  await it.set("step", "last");
  await it.isAt(await it.slider.getAttribute("aria-valuemax"));
  await expect(it.narration).toContainText("3");
});

test("the options of walks and programs take effect", async ({ host, page }) => {
  const call = `program="${readFileSync("www/programs/call.mlir", "utf8")}"`;
  const read = 'program="%v = tensor.extract %t[%i] : tensor<3xi32>"';
  const cases = [
    [`${MATRIX} walk="scan" scan="row 2" step="1"`, "scan row 2"],
    [`${MATRIX} walk="set" from-one cell="3, 3" value="9" step="1"`, "set (3, 3) to 9"],
    [`${MATRIX} format="coo" interleaved`, "indices[0–1]"],
    ['tensor="[[1.5, 0]]" type="i8"', "i8 cannot hold"],
    [`tensor="${mtx(4, 2, [[1, 2, 5]])}"`, "5 in pointers"],
    [`${call} function="clear"`, "0 allocations"],
    [`${call} boundaries="false"`, "copies %a"],
    [`${read} tensor="[8, 0, 9]" bind="%t" inputs="%i=2"`, "%t[2], which is 9"],
  ];
  await host(cases.map(([attributes]) => tag(attributes)).join(""));
  for (const [index, [, text]] of cases.entries()) {
    const { element } = figure(page, index);
    await element.scrollIntoViewIfNeeded();
    await expect(element.locator(".app")).toContainText(text);
  }
});

test("a file is read from the page's own folder", async ({ host, modules }) => {
  const files = {
    "a.mtx": mtx(2, 3, [
      [1, 3, 5],
      [2, 1, 6],
    ]),
  };
  const it = await host(tag('src="a.mtx" format="csc"'), { files });
  await it.seesArrays({ "positions[1]": [0, 1, 1, 2], "coordinates[1]": [1, 0], values: [6, 5] });
  expect(modules.sort()).toEqual(["figure", "worker"]);
  await it.set("src", "missing.mtx");
  await expect(it.alert).toContainText("404");
  await it.set("src", "a.mtx");
  await it.seesArrays({ values: [6, 5] });
  await expect(it.alert).toBeHidden();
});

test("a program is the text inside, or an attribute", async ({ host, modules }) => {
  const it = await host(tag("", `<script type="text/plain">${PROGRAM}</script>`));
  await it.is("ready");
  await expect(it.element.locator(".badge").first()).toHaveText("copies %t");
  expect(modules).toEqual(["studio"]);
  const swapped = PROGRAM.split("\n").reverse().join("\n");
  await it.element.evaluate((element, text) => (element.textContent = text), swapped);
  await expect(it.element.locator(".badge").last()).toHaveText("in place");
  await it.set("program", "%a = tensor.insert");
  await it.is("error");
  await expect(it.alert).toContainText("line 1");
});

test("a link gives a whole document, of either kind", async ({ host }) => {
  const it = await host(tag(`link="${link("v1-program")}"`));
  await expect(it.element.getByRole("heading", { name: "Memory" })).toBeVisible();
  await it.is("ready");
  await it.set("link", link("v1-walk"));
  await expect(it.drawing("Arrays")).toBeVisible();
  await it.is("ready");
});

test("only an editable figure can be edited, and a new step keeps the edit", async ({
  host,
  page,
}) => {
  const fixed = await host(tag(MATRIX) + tag(`${MATRIX} editable`));
  for (const it of [fixed, figure(page, 1)]) {
    await it.shape("Tensor", "cell/0").click();
    await page.keyboard.type("9");
    await page.keyboard.press("Enter");
  }
  const it = figure(page, 1);
  await it.seesArrays({ values: [9, 2, 3, 4] });
  await fixed.seesArrays(CSR);
  await it.set("step", "2");
  await it.isAt(2);
  await it.set("step", "last");
  await it.seesArrays({ values: [9, 2, 3, 4] });
  await it.button("Undo").click();
  await it.seesArrays(CSR);
});

test("each step is reported to the page", async ({ host, page }) => {
  await page.addInitScript(() => {
    window.heard = [];
    addEventListener("sparsescope:step", ({ target, detail }) =>
      window.heard.push({ from: target.localName, ...detail }),
    );
  });
  const it = await host(tag(`${MATRIX} step="1"`));
  await it.button("Next").click();
  await it.isAt(2);
  await it.set("step", "5");
  await it.isAt(5);
  const heard = await page.evaluate(() => window.heard);
  expect(heard.map(({ step }) => step)).toEqual([1, 2, 5]);
  expect(heard.at(-1)).toEqual({
    from: "sparse-scope",
    step: 5,
    steps: Number(await it.slider.getAttribute("aria-valuemax")),
    sentence: await it.narration.textContent(),
  });
});

test("autoplay goes round until it is paused", async ({ host }) => {
  const it = await host(tag(`${MATRIX} autoplay`));
  await it.isAt(1);
  await it.button("Pause").click();
  await expect(it.button("Play")).toBeVisible();
});

for (const [attribute, message] of [
  ['tensor="[[1, 2], [3]]"', "tensor"],
  ['format="crs"', "format"],
  ['step="0"', "count from 1"],
  ['panels="tensr"', "tensr"],
  ['theme="pink"', "pink"],
  ['function="nope"', "a name in this program"],
  ['link="#nonsense"', "link"],
  ['src="missing.mtx"', "404"],
]) {
  test(`${attribute} fails in its own figure, until it is removed`, async ({ host, page }) => {
    const it = await host(tag(attribute) + tag(MATRIX));
    await it.is("error");
    await expect(it.alert).toContainText(message);
    await figure(page, 1).seesArrays(CSR);
    await expect(figure(page, 1).alert).toBeHidden();
    await it.element.evaluate(
      (element, name) => element.removeAttribute(name),
      attribute.split("=")[0],
    );
    await it.is("ready");
    await expect(it.alert).toBeHidden();
  });
}

test("markup in attributes, file names and programs stays text", async ({ host, page }) => {
  const markup = "<img src=x class=injected>";
  const names = ["format", "example", "walk", "names", "type", "cell", "step", "theme"];
  const quoting = [
    ...names.map((name) => tag(`${name}="${markup}"`)),
    tag(`program="// ${markup}\n${PROGRAM}"`),
  ];
  const others = [`tensor="${markup}"`, `link="#${markup}"`, `src="${markup}.mtx"`];
  const files = { [`${markup}.mtx`]: mtx(1, 1, [[1, 1, markup]]) };
  await host([...quoting, ...others.map((it) => tag(it))].join(""), { files });
  for (const [index, element] of (await page.locator("sparse-scope").all()).entries()) {
    await element.evaluate((it) => it.start());
    await expect(element).not.toHaveAttribute("data-state", "busy");
    if (index < quoting.length) await expect(element.locator(".app")).toContainText("<img src=x");
  }
  await expect(page.locator("img, .injected")).toHaveCount(0);
});

test("Open in playground leads to the same tensor and step", async ({ host, page }) => {
  const it = await host(tag(`${MATRIX} format="dcsr" step="7"`));
  await it.button("Next").click();
  await it.isAt(8);
  const opened = page.waitForEvent("popup");
  await it.element.getByRole("link", { name: "Open in playground" }).click();
  const playground = user(await opened);
  await expect(playground.slider).toHaveAttribute("aria-valuenow", "8");
  await expect(playground.narration).toHaveText(await it.narration.textContent());
  await playground.slider.press("End");
  await playground.seesArrays({ "coordinates[0]": [0, 2], values: [1, 2, 3, 4] });
});

test("the iframe's page takes attributes and a link from its address", async ({
  host,
  page,
  site,
}) => {
  const frame = (rest) =>
    `<iframe width="700" height="600" src="${site}figure.html${rest}"></iframe>`;
  const fragment = link("v1-program").replace(/^[^#]*/, "");
  await host(
    frame("?tensor=[[0,5],[6,0]]&format=csc&theme=dark") + frame(`?panels=memory${fragment}`),
  );
  const [storage, program] = [0, 1].map((at) =>
    figure(page.locator("iframe").nth(at).contentFrame()),
  );
  await storage.seesArrays({ values: [6, 5] });
  await storage.looks("dark");
  await expect(program.element.getByRole("heading")).toHaveText(["Memory"]);
});
