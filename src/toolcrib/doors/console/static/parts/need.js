import { html, useEffect, useState } from "../lib/ui.js";
import { Badge, Button } from "./basics.js";
import { Output } from "./calls.js";
import { Diff, isDiff } from "./diff.js";

const KINDS = {
  change: "Changes files",
  large_delete: "Deletes many files",
  runs_later: "Writes something that runs later",
  credential: "Uses credentials",
  read_outside: "Reads outside your folders",
  private_address: "Reaches a private address",
  unseen_url: "Could send private data out",
  outside: "Can't be undone",
  command: "Runs a command",
  network_command: "Runs a command with network",
  machine_command: "Runs outside the sandbox",
  lasting_command: "Runs a command that can't be undone",
  rule: "One of your rules asks",
};
const UNDOABLE = ["change", "command"];
// A card that slides under the pointer must not take the click that was meant for another.
const SETTLE_MILLISECONDS = 500;

export const kindInWords = (kind) => KINDS[kind] ?? kind;

/** `place` changes when the card moves. */
export function Need({ need, place, onAnswer, children }) {
  const [settledAt, setSettledAt] = useState(null);
  useEffect(() => {
    const timer = setTimeout(() => setSettledAt([place]), SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [place]);
  const disabled = !settledAt || settledAt[0] !== place;
  const answer = (given) => ({ disabled, onClick: () => onAnswer(given) });
  return html`<article class="card need">
    <div class="need-body">
      <div><${Badge} tone=${UNDOABLE.includes(need.kind) ? "accent" : "warn"}>${kindInWords(need.kind)}<//></div>
      <h3>${need.summary}</h3>
      ${need.detail && html`<${isDiff(need.detail) ? Diff : Output} text=${need.detail} />`}
      ${children}
    </div>
    <footer>
      <div class="buttons">
        <${Button} kind="primary" ...${answer("once")}>Allow once<//>
        <${Button} ...${answer("always")}>Always allow<//>
        <${Button} kind="danger" ...${answer("no")}>Deny<//>
      </div>
      <span class="muted small">“Always” covers <code>${need.scope}</code></span>
    </footer>
  </article>`;
}
