// The <sparse-scope> element: a live figure that keeps to itself in any page.

import { call, get, load, styles } from "./modules.js";

/** A figure is small, and its file is read on the page's own thread. */
const MAX_FILE = 16 << 20;

const nearby = new IntersectionObserver(
  (entries) =>
    entries.forEach((it) => it.isIntersecting && /** @type {SparseScope} */ (it.target).start()),
  { rootMargin: "400px" },
);

/** The figures that are in a page, which follow its colours. @type {Set<SparseScope>} */
const figures = new Set();
/** Reads a colour of any syntax. @type {OffscreenCanvasRenderingContext2D | null | undefined} */
let pen;
const recolour = () => figures.forEach((figure) => figure.followTheme());
const afterFade = (/** @type {TransitionEvent} */ event) =>
  event.propertyName === "color" && recolour();
const themes = new MutationObserver(recolour);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour);

/** Whether a figure's tensor is more than a plain literal. */
const hasFile = (/** @type {Element} */ figure) =>
  figure.hasAttribute("src") || !/^\s*\[/.test(figure.getAttribute("tensor") ?? "[");

/** Whether a figure does more than show a tensor being built. */
const isFull = (/** @type {Element} */ figure) =>
  hasFile(figure) ||
  figure.matches('[link], [editable], [walk]:not([walk="build"]), [panels*="walk" i]');

let hasFullFigures = false;

/** All storage figures of a page share a module: the small one, if that is enough for each. */
function storageModule() {
  hasFullFigures ||= [...figures].some(isFull);
  return hasFullFigures ? "figure" : "basic";
}

export class SparseScope extends HTMLElement {
  static observedAttributes = [
    ...["link", "example", "tensor", "src", "format", "type"],
    ...["walk", "cell", "value", "scan", "to"],
    ...["program", "function", "boundaries", "inputs", "bind"],
    ...["step", "panels", "names", "from-one", "interleaved", "theme", "autoplay", "editable"],
  ];

  #root = this.attachShadow({ mode: "open" });
  #stage = this.#root.appendChild(document.createElement("div"));
  #text = new MutationObserver(() => this.#schedule());
  /** The running figure, and the module that it is from. */
  #guest = /** @type {{ module: string, update(given: object): void, end(): void } | undefined} */ (
    undefined
  );
  /** The last file that was read, by where it came from. */
  #read = /** @type {{ key: string, document: Promise<unknown> } | undefined} */ (undefined);
  /** Counts the changes, so that an answer that was overtaken is dropped. */
  #turn = 0;
  #isStarted = false;

  constructor() {
    super();
    // A book turns its page at an arrow key, and a deck its slide.
    for (const type of ["keydown", "keypress"]) {
      this.#root.addEventListener(type, (event) => {
        const { key, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
        if (key !== "Escape" && !ctrlKey && !metaKey) event.stopPropagation();
      });
    }
  }

  connectedCallback() {
    const placeholder = new CSSStyleSheet();
    placeholder.replaceSync(":host { display: block } :host([hidden]) { display: none }");
    this.#root.adoptedStyleSheets = [placeholder];
    this.#stage.style.minHeight = "240px";
    this.dataset.state = "busy";
    nearby.observe(this);
    figures.add(this);
    for (const host of [document.documentElement, document.body])
      themes.observe(host, { attributes: true });
    // A page that fades to its other theme still has the old colours when it switches.
    document.addEventListener("transitionend", afterFade);
    this.#text.observe(this, { childList: true, characterData: true, subtree: true });
  }

  disconnectedCallback() {
    nearby.unobserve(this);
    figures.delete(this);
    if (figures.size === 0) {
      themes.disconnect();
      document.removeEventListener("transitionend", afterFade);
    }
    this.#text.disconnect();
    this.#isStarted = false;
    this.#turn++;
    this.#end();
  }

  /** @type {(name: string, before: string | null, after: string | null) => void} */
  attributeChangedCallback(name, before, after) {
    if (name === "theme") this.followTheme();
    if (before !== after) this.#schedule();
  }

  /** Starts the figure now, and not only when it is scrolled near. */
  start() {
    nearby.unobserve(this);
    if (this.#isStarted || !this.isConnected) return;
    this.#isStarted = true;
    this.#schedule();
  }

  /** Light text means a dark page, however the page switches its theme. */
  followTheme() {
    const stated = this.getAttribute("theme");
    if (!this.#isStarted) return;
    pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!pen) return;
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = getComputedStyle(this).color;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
    const found = 0.3 * red + 0.6 * green + 0.1 * blue > 140 ? "dark" : "light";
    this.#stage.style.colorScheme = stated === "light" || stated === "dark" ? stated : found;
  }

  /** Changes that are made together are shown together. */
  #schedule() {
    if (!this.#isStarted) return;
    const turn = ++this.#turn;
    this.dataset.state = "busy";
    queueMicrotask(
      () => turn === this.#turn && this.#show(turn).catch((error) => this.#fail(turn, error)),
    );
  }

  /** @type {(turn: number, needed?: string) => Promise<void>} */
  async #show(turn, needed) {
    /** @type {Record<string, unknown>} */
    const given = { program: this.textContent?.trim() ? this.textContent : undefined };
    for (const name of SparseScope.observedAttributes)
      given[name] = this.getAttribute(name) ?? given[name];
    const known = given.program ? "studio" : given.link ? this.#guest?.module : undefined;
    const module = needed ?? known ?? storageModule();
    const [{ Guest }, sheet, file] = await Promise.all([load(module), styles(), this.#readFile()]);
    if (turn !== this.#turn) return;
    if (file) Object.assign(given, { document: file, tensor: undefined });
    given.playground = new URL(".", import.meta.url).href;
    if (this.#guest?.module === module) return this.#guest.update(given);

    this.#end();
    this.#root.adoptedStyleSheets = [sheet];
    this.#stage.style.minHeight = "";
    this.followTheme();
    const hear = (/** @type {string} */ kind, /** @type {string} */ detail) => {
      if (kind === "state") this.dataset.state = detail;
      // Only once a link is opened is it known which module it needs.
      else
        queueMicrotask(() =>
          this.#show(this.#turn, detail).catch((error) => this.#fail(this.#turn, error)),
        );
    };
    this.#guest = Object.assign(new Guest(this.#stage, given, hear), { module });
  }

  /** The tensor as a document, unless it is a plain literal, which needs no file reader. */
  #readFile() {
    const [src, text] = [this.getAttribute("src"), this.getAttribute("tensor")];
    if (!hasFile(this)) return undefined;
    const key = JSON.stringify([src, text]);
    const read = async () => {
      const url = src === null ? undefined : new URL(src, document.baseURI);
      const [blob] = await Promise.all([
        url ? (await get(url)).blob() : new Blob([text ?? ""]),
        load("worker"),
      ]);
      if (blob.size > MAX_FILE) throw new Error("a figure's file is limited to 16 MiB");
      const name = url?.pathname.split("/").pop() ?? "tensor";
      return call("worker", "read", [new Uint8Array(await blob.arrayBuffer()), name]);
    };
    if (this.#read?.key !== key) this.#read = { key, document: read() };
    return this.#read.document;
  }

  /** @type {(turn: number, error: unknown) => void} */
  #fail(turn, error) {
    if (turn !== this.#turn) return;
    this.#end();
    this.#read = undefined;
    const alert = Object.assign(document.createElement("p"), {
      role: "alert",
      className: "app alert",
    });
    alert.textContent = `This figure cannot be shown: ${error instanceof Error ? error.message : error}`;
    this.#stage.append(alert);
    this.followTheme();
    this.#stage.style.minHeight = "";
    this.dataset.state = "error";
    styles().then(
      (sheet) => (this.#root.adoptedStyleSheets = [sheet]),
      () => {},
    );
  }

  #end() {
    this.#guest?.end();
    this.#guest = undefined;
    this.#stage.replaceChildren();
  }
}

if (!customElements.get("sparse-scope")) customElements.define("sparse-scope", SparseScope);
