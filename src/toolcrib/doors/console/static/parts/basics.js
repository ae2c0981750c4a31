import { toast } from "../lib/state.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { Icon } from "./icons.js";

/** Ignores clicks until what the last one began has ended. */
export function Button({ icon, kind = "", label, onClick, children, ...rest }) {
  const [isBusy, setBusy] = useState(false);
  async function click(event) {
    if (isBusy) return;
    setBusy(true);
    try {
      await onClick?.(event);
    } finally {
      setBusy(false);
    }
  }
  return html`<button type="button" class="button ${kind} ${children ? "" : "square"}"
    aria-label=${label} title=${label} aria-busy=${isBusy} onClick=${click} ...${rest}>
    ${icon && html`<${Icon} name=${icon} />`}${children}
  </button>`;
}

export function CopyButton({ text }) {
  const copy = () => navigator.clipboard.writeText(text).then(() => toast("Copied."));
  return (
    navigator.clipboard && html`<${Button} kind="quiet" icon="copy" label="Copy" onClick=${copy} />`
  );
}

export const Badge = ({ tone = "", children }) =>
  html`<span class="badge ${tone}">${children}</span>`;

export const Spinner = () => html`<span class="spinner" role="img" aria-label="Working" />`;

export const Page = ({ title, about, actions, children }) => html`
  <div class="page">
    <header class="page-head">
      <div><h1>${title}</h1><p class="muted">${about}</p></div>
      ${actions}
    </header>
    ${children}
  </div>`;

export const Section = ({ title, about, actions, children }) => html`
  <section class="section">
    <header>
      <div><h2>${title}</h2>${about && html`<p class="muted">${about}</p>`}</div>
      ${actions}
    </header>
    ${children}
  </section>`;

export const Empty = ({ icon, title, children }) => html`
  <div class="empty">
    <span class="emblem"><${Icon} name=${icon} /></span>
    <h3>${title}</h3>
    <p class="muted">${children}</p>
  </div>`;

export const Note = ({ tone = "bad", children }) => html`
  <div class="note ${tone}" role=${tone === "bad" ? "alert" : "status"}>
    <${Icon} name=${tone === "good" ? "ok" : "warning"} /><div>${children}</div>
  </div>`;

/** Gives what `useLoad` loaded to `children`, a function. */
export function Loaded({ from, children }) {
  if (from.error) return html`<${Note}>${from.error}<//>`;
  return from.data === undefined
    ? html`<div class="loading"><${Spinner} /></div>`
    : children(from.data);
}

/** One row of a list in a card. */
export const Row = ({ lead, title, about, children }) => html`
  <li class="row">
    ${lead}
    <div class="grow"><div class="row-title">${title}</div>${about && html`<div class="muted small">${about}</div>`}</div>
    <div class="buttons">${children}</div>
  </li>`;

export const Field = ({ label, hint, children }) => html`
  <label class="field">
    <span class="label">${label}</span>${children}${hint && html`<span class="muted small">${hint}</span>`}
  </label>`;

/** `onSubmit` gets the fields by name. If it returns true, they are cleared. */
export function Form({ onSubmit, children, ...rest }) {
  const [isBusy, setBusy] = useState(false);
  async function submit(event) {
    event.preventDefault();
    if (isBusy) return;
    const form = event.currentTarget;
    setBusy(true);
    if (await onSubmit(Object.fromEntries(new FormData(form)))) form.reset();
    setBusy(false);
  }
  return html`<form autocomplete="off" aria-busy=${isBusy} onSubmit=${submit} ...${rest}>${children}</form>`;
}

const TYPING_MILLISECONDS = 150;

export function Search({ label, onSearch }) {
  const [text, setText] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => onSearch(text.trim()), TYPING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [text]);
  return html`<div class="search">
    <${Icon} name="search" />
    <input type="search" maxlength="200" aria-label=${label} placeholder=${label} value=${text}
      onInput=${(event) => setText(event.target.value)} />
  </div>`;
}

/** `options` are pairs of a value and its label. */
export const Select = ({ options, label, onPick, ...rest }) => html`
  <select aria-label=${label} onChange=${(event) => onPick?.(event.target.value)} ...${rest}>
    ${options.map(([value, text]) => html`<option key=${value} value=${value}>${text}</option>`)}
  </select>`;

/** `tabs` maps each address under `page` to a title and a component. */
export function Tabs({ page, tabs, current }) {
  const name = Object.hasOwn(tabs, current) ? current : Object.keys(tabs)[0];
  return html`
    <nav class="tabs" aria-label="Sections">
      ${Object.entries(tabs).map(
        ([each, [title]]) => html`
        <a href="#/${page}/${each}" aria-current=${each === name ? "page" : undefined}>${title}</a>`,
      )}
    </nav>
    <${tabs[name][1]} key=${name} />`;
}

/** Text in which the server has put commands between backticks. */
export const Sentence = ({ text }) =>
  text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));
