import { expect, exported, mtx, test } from "./fixtures.js";

test("a table says how it was read, and a click reads it the other way", async ({ app, page }) => {
  await app.upload("cells.csv", "1,1,5\n2,3,7\n3,2,9\n4,4,2\n");
  await expect(page.getByTestId("report")).toContainText("grid");
  await app.button("Read as one entry per row").click();
  await app.seesArrays({ values: [5, 7, 9, 2] });
});

test("one of a file's tensors is picked from a list", async ({ app }) => {
  const entry = (start) => ({ dtype: "I8", shape: [1, 2], data_offsets: [start, start + 2] });
  const header = Buffer.from(JSON.stringify({ first: entry(0), second: entry(2) }));
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  await app.upload("weights.safetensors", Buffer.concat([length, header, Buffer.of(1, 2, 3, 4)]));
  await app.button("Open second").click();
  await app.seesArrays({ values: [3, 4] });
  await app.button("Open first").click();
  await app.seesArrays({ values: [1, 2] });
});

test("raw arrays give their tensor, or light the slot that is wrong", async ({ app }) => {
  await app.button("Paste").click();
  await app.button("Raw arrays").click();
  await app.textbox("Shape of the arrays' tensor").fill("2 x 3");
  await app.textbox("pointers[1]").fill("array([0, 2, 3], dtype=int32)");
  await app.textbox("indices[1]").fill("int col[3] = {0, 3, 1};");
  await app.textbox("values").fill("4 5 6");
  await app.button("Decode").click();
  await expect(app.alert.locator(".fault")).toHaveText("3");
  await app.textbox("indices[1]").fill("0, 2, 1");
  await app.button("Decode").click();
  await expect(app.shape("Tensor", "cell/2")).toHaveText("5");
});

test("each exported file opens as the same tensor", async ({ app, page }) => {
  for (const [item, name] of [
    ["Matrix Market", "a.mtx"],
    ["FROSTT", "a.tns"],
    ["SciPy .npz", "a.npz"],
    ["Arrays (JSON)", "a.json"],
  ]) {
    await app.upload(name, await exported(page, item));
    await expect(page.locator(".source .name")).toHaveText(name);
    await app.seesArrays({
      "coordinates[1]": [0, 3, 1, 2, 5, 0, 4, 3],
      values: [1, 2, 3, 4, 5, 6, 7, 8],
    });
  }
});

test("a dead worker is reported, the document stays, and another takes over", async ({
  app,
  page,
}) => {
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, moved) {
      if (!Array.isArray(message)) return postMessage.call(this, message, moved);
      Worker.prototype.postMessage = postMessage;
      postMessage.call(this, [Uint8Array.of(255), null, []]);
    };
  });
  await app.upload("one.mtx", mtx(1, 1, [[1, 1, 9]]));
  await expect(app.alert).toContainText("worker stopped");
  await app.seesArrays({ values: [1, 2, 3, 4, 5, 6, 7, 8] });
  await app.upload("one.mtx", mtx(1, 1, [[1, 1, 9]]));
  await app.seesArrays({ values: [9] });
});
