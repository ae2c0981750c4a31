import { question, toasts } from "../lib/state.js";
import { html, useEffect, useId, useRef } from "../lib/ui.js";
import { Button, Sentence } from "./basics.js";
import { Icon } from "./icons.js";

export function Dialog({ title, onClose, wide, children }) {
  const dialog = useRef();
  const heading = useId();
  useEffect(() => dialog.current.showModal(), []);
  return html`<dialog ref=${dialog} class=${wide ? "wide" : ""} aria-labelledby=${heading} onClose=${onClose}>
    <header>
      <h2 id=${heading}>${title}</h2>
      <${Button} kind="quiet" icon="close" label="Close" onClick=${() => dialog.current.close()} />
    </header>
    ${children}
  </dialog>`;
}

export function Question() {
  const asked = question.use();
  if (!asked) return null;
  function answer(agreed) {
    question.set(null);
    asked.answer(agreed);
  }
  return html`<${Dialog} key=${asked.title} title=${asked.title} onClose=${() => answer(false)}>
    <p>${asked.text}</p>
    <div class="buttons end">
      <${Button} onClick=${() => answer(false)}>Cancel<//>
      <${Button} kind="primary" onClick=${() => answer(true)}>${asked.verb}<//>
    </div>
  <//>`;
}

export const Toasts = () => html`
  <div class="toasts" role="status">
    ${toasts.use().map(
      ({ id, text, kind, action, close }) => html`
      <div class="toast ${kind}" key=${id}>
        <${Icon} name=${kind === "error" ? "warning" : "ok"} />
        <span class="grow"><${Sentence} text=${text} /></span>
        ${action && html`<${Button} onClick=${() => (close(), action[1]())}>${action[0]}<//>`}
        <${Button} kind="quiet" icon="close" label="Dismiss" onClick=${close} />
      </div>`,
    )}
  </div>`;
