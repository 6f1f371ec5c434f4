/** What the `sparsescope:step` event reports. */
export interface Step {
  /** The step on screen, counted from 1. */
  step: number;
  /** The number of steps. */
  steps: number;
  /** The step's sentence. */
  sentence: string;
}

/** A live figure. It is set up through its attributes, which docs/embedding.md lists. */
export class SparseScope extends HTMLElement {
  static observedAttributes: string[];
  /** Starts the figure now, and not only when it is scrolled near. */
  start(): void;
  /** Takes the page's light or dark colours again. */
  followTheme(): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "sparse-scope": SparseScope;
  }
  interface GlobalEventHandlersEventMap {
    "sparsescope:step": CustomEvent<Step>;
  }
}
