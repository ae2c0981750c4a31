import { api, pulse, useLoad } from "../lib/api.js";
import { confirmed, toast } from "../lib/state.js";
import { html } from "../lib/ui.js";
import { Badge, Button, Spinner } from "./basics.js";
import { Icon } from "./icons.js";

const STATUSES = {
  ok: ["ok", "good", "Done"],
  failed: ["close", "bad", "Failed"],
  refused: ["refused", "bad", "Refused"],
  asked: ["asked", "warn", "Asked you first"],
  missing: ["warning", "warn", "Missing"],
  broken: ["close", "bad", "Broken"],
};

export function Status({ status }) {
  if (!status) return html`<span class="status"><${Spinner} /></span>`;
  const [icon, tone, label] = STATUSES[status];
  return html`<span class="status ${tone}" role="img" aria-label=${label} title=${label}><${Icon} name=${icon} /></span>`;
}

export const Output = ({ text }) =>
  html`<pre class="output" tabindex="0">${text || "(nothing)"}</pre>`;

export function Arguments({ values }) {
  const pairs = Object.entries(values);
  if (!pairs.length) return html`<p class="muted small">No arguments.</p>`;
  return html`<dl class="arguments">
    ${pairs.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}
  </dl>`;
}

export const Pictures = ({ images = [] }) =>
  images.map((image) => html`<img class="picture" src=${image} alt="A picture from the tool" />`);

/** Returns whether it was undone. Later work in a file is kept, if the owner goes ahead. */
export async function undo(action, given) {
  try {
    toast(await api(action, given));
    return true;
  } catch (error) {
    const [cause, remedy] = error.message.split(" `toolcrib undo");
    if (!remedy?.includes("--force")) {
      toast(error.message, { kind: "error" });
      return false;
    }
    const text = `${cause} Your version can be kept beside it, under another name.`;
    const title = "A file has changed since";
    const agreed = await confirmed({ title, text, verb: "Keep mine and undo" });
    return agreed && undo(action, { ...given, force: true });
  }
}

/** Follows the journal, since the change may be undone from anywhere. */
export function UndoButton({ change }) {
  const { data } = useLoad("change_state", { change }, pulse.use().journal);
  if (data === "undone") return html`<${Badge}>Undone<//>`;
  return (
    data === "stands" &&
    html`<${Button} kind="small" icon="undo" onClick=${() => undo("undo_change", { change })}>Undo<//>`
  );
}
