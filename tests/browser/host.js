// Someone else's page with figures in it, on another origin than the site.

import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test as base, user } from "./fixtures.js";

export const MATRIX = 'tensor="[[1, 0, 2], [0, 0, 0], [0, 3, 4]]"';
export const CSR = {
  "positions[1]": [0, 2, 2, 4],
  "coordinates[1]": [0, 2, 1, 2],
  values: [1, 2, 3, 4],
};
export const PROGRAM = `%new = tensor.insert %x into %t[%i] : tensor<6xi32>
%old = tensor.extract %t[%i] : tensor<6xi32>`;

/** A `<sparse-scope>` as its reader and its page see it. */
export function figure(page, index = 0) {
  const element = page.locator("sparse-scope").nth(index);
  return {
    ...user(element),
    element,
    is: (state) => expect(element).toHaveAttribute("data-state", state),
    set: (name, value) => element.evaluate((it, pair) => it.setAttribute(...pair), [name, value]),
    isAt: (step) => expect(user(element).slider).toHaveAttribute("aria-valuenow", `${step}`),
    looks: (theme) => expect(element.locator(".app")).toHaveCSS("color-scheme", theme),
  };
}

export const test = base.extend({
  /** Opens a page with this body, beside some files, and gives its first figure. */
  host: async ({ page, site }, use) => {
    let served = { files: {}, headers: {} };
    const server = createServer((request, response) => {
      const content = served.files[decodeURIComponent(request.url.slice(1))];
      response.writeHead(content === undefined ? 404 : 200, served.headers).end(content);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(async (body, { files, headers } = {}) => {
      const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>
        <script type="module" src="${site}embed.js"></script><main>${body}</main>`;
      served = { files: { ...files, "page.html": html }, headers };
      await page.goto(`http://127.0.0.1:${server.address().port}/page.html`);
      return figure(page);
    });
    server.close().closeAllConnections();
  },
  /** The names of the WebAssembly modules that the page has asked for. */
  modules: async ({ page }, use) => {
    const names = [];
    page.on("request", (request) =>
      names.push(...(request.url().match(/\w+(?=_bg\.wasm$)/) ?? [])),
    );
    await use(names);
  },
});

export const tag = (attributes, text = "") => `<sparse-scope ${attributes}>${text}</sparse-scope>`;
