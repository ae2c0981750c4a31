import { attempt, useLoad } from "../lib/api.js";
import { html, useState } from "../lib/ui.js";
import { clock, counted, duration } from "../lib/words.js";
import { Badge, Button, Loaded } from "../parts/basics.js";
import { Arguments, Output, Status, undo } from "../parts/calls.js";
import { Diff } from "../parts/diff.js";

function Spill({ name }) {
  const [shown, setShown] = useState(null);
  async function loadMore() {
    const part = await attempt("spill", { name, start: shown?.next ?? 0 });
    if (part) setShown({ text: (shown?.text ?? "") + part.text, next: part.next });
  }
  return html`
    ${shown && html`<h4>Full output</h4><${Output} text=${shown.text} />`}
    ${shown?.next !== 0 && html`<div><${Button} onClick=${loadMore}>${shown ? "Show more" : "Show the full output"}<//></div>`}`;
}

const Step = ({ verb, path, diff, note }) => html`
  <div class="step">
    <div class="step-head"><span class="muted">${verb}</span> <code>${path}</code> <span class="muted">${note}</span></div>
    ${diff && html`<${Diff} text=${diff} />`}
  </div>`;

function Detail({ call }) {
  const loaded = useLoad("call_detail", { call: call.id });
  return html`<div class="detail"><${Loaded} from=${loaded}>${(detail) => html`
    ${detail.steps.map((step) => html`<${Step} ...${step} />`)}
    ${detail.more_steps > 0 && html`<p class="muted small">And ${counted(detail.more_steps, "more step")}.</p>`}
    ${call.change === "expired" && html`<p class="muted small">The journal no longer holds this change.</p>`}
    <div class="pair">
      <div><h4>Arguments</h4><${Arguments} values=${detail.arguments} /></div>
      <div>
        <h4>What the model saw <span class="narrow-only">· ${counted(call.tokens, "token")} · ${duration(call.milliseconds)}</span></h4>
        <${Output} text=${detail.result} />
      </div>
    </div>
    ${detail.spills.map((name) => html`<${Spill} name=${name} />`)}`}
  <//></div>`;
}

export function Call({ call }) {
  const [isOpen, setOpen] = useState(false);
  const verb = { stands: "Undo", undo: "Redo" }[call.change];
  return html`<li class="call ${call.change}">
    <div class="call-head">
      <button class="call-line" aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>
        <${Status} status=${call.status} />
        <span class="tool">${call.tool}</span>
        <span class="brief">${call.brief}</span>
        <span class="figure wide-only">${counted(call.tokens, "token")}</span>
        <span class="figure short wide-only">${duration(call.milliseconds)}</span>
        <time class="figure short wide-only">${clock(call.at)}</time>
      </button>
      <span class="call-action">
        ${verb && html`<${Button} kind="small" icon="undo" onClick=${() => undo("undo_call", { call: call.id })}>${verb}<//>`}
        ${call.change === "undone" && html`<${Badge}>Undone<//>`}
      </span>
    </div>
    ${isOpen && html`<${Detail} call=${call} />`}
  </li>`;
}
