import { h } from "../vendor/preact.js";
import htm from "../vendor/htm.js";

export { render } from "../vendor/preact.js";
export * from "../vendor/hooks.js";

/** Makes nodes, never markup: whatever is put into a template stays text. */
export const html = htm.bind(h);
