// The site's WebAssembly modules and styles, each fetched once and only when it is needed.

/** @type {Map<string, Promise<any>>} */
const loaded = new Map();

/**
 * What failed is tried again the next time, since the network may be back by then.
 * @type {<T>(key: string, make: () => Promise<T>) => Promise<T>}
 */
function once(key, make) {
  const promise = loaded.get(key) ?? make();
  loaded.set(key, promise);
  promise.catch(() => loaded.delete(key));
  return promise;
}

/** @param {string | URL} file */
export async function get(file) {
  const response = await fetch(new URL(file, import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}`);
  return response;
}

/** @param {string} name */
const compile = (name) =>
  once(`${name}.wasm`, async () =>
    WebAssembly.compile(await (await get(`${name}_bg.wasm`)).arrayBuffer()),
  );

/**
 * The exports of `basic`, `figure`, `studio` or `worker`.
 * @param {string} name
 */
export const load = (name) =>
  once(name, async () => {
    const [glue, module] = await Promise.all([import(`./${name}.js`), compile(name)]);
    await glue.default({ module_or_path: module });
    return glue;
  });

/** @type {(module: string, name: string, args: unknown[]) => Promise<unknown>} */
export const call = async (module, name, args) => (await load(module))[name](...args);

/** The style sheet that all figures share. */
export const styles = () =>
  once("styles", async () => {
    const names = ["palette", "shapes", "controls", "panels", "program", "figure"];
    const texts = await Promise.all(names.map(async (name) => (await get(`${name}.css`)).text()));
    return new CSSStyleSheet().replace(texts.join(""));
  });

/** Workers start from memory, so only the first needs the network or the compiler. */
const workerParts = () =>
  once("worker parts", async () => {
    const [glue, module] = await Promise.all([
      get("worker.js").then((it) => it.text()),
      compile("worker"),
    ]);
    const start =
      "onmessage = ({ data }) => { onmessage = null; initSync({ module: data }); serve(); }";
    return {
      url: URL.createObjectURL(new Blob([glue, "\n", start], { type: "text/javascript" })),
      module,
    };
  });

/** A worker that takes messages at once, and passes them on when it has started. */
export class Helper {
  #worker;
  /** @type {Worker | undefined} */
  #started;

  /**
   * @param {(message: unknown) => void} hear
   * @param {() => void} die
   */
  constructor(hear, die) {
    this.#worker = workerParts().then(({ url, module }) => {
      const worker = new Worker(url, { type: "module" });
      worker.onmessage = (event) => this.#isEnded || hear(event.data);
      worker.onerror = (event) => (event.preventDefault(), this.#isEnded || die());
      worker.postMessage(module);
      return (this.#started = worker);
    });
    this.#worker.catch(() => this.#isEnded || die());
  }

  #isEnded = false;

  /** @type {(message: unknown, moved: Transferable[]) => void} */
  post(message, moved) {
    // A promise would wait until the page has drawn itself, while the worker could be at work.
    if (this.#started) return this.#started.postMessage(message, moved);
    this.#worker.then((worker) => worker.postMessage(message, moved)).catch(() => {});
  }

  end() {
    this.#isEnded = true;
    this.#worker.then((worker) => worker.terminate()).catch(() => {});
  }
}

/**
 * Fetches what the other tabs need, and perhaps the file readers, so that they work offline.
 * @param {boolean} readers
 */
export function prefetch(readers) {
  const parts = [load("studio"), load("figure"), load("basic"), styles(), import("./embed.js")];
  void Promise.allSettled(readers ? [...parts, workerParts(), load("worker")] : parts);
}
