import { api, attempt } from "../lib/api.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { asText, counted, duration } from "../lib/words.js";
import { Badge, Button, Field, Form, Select } from "../parts/basics.js";
import { Output, Pictures, Status, UndoButton } from "../parts/calls.js";
import { Need } from "../parts/need.js";

const EFFECTS = {
  reads: ["Reads", ""],
  fetches: ["Fetches", ""],
  changes: ["Changes", "accent"],
  runs: ["Runs", "accent"],
  acts: ["Acts outside", "warn"],
  forwards: ["Forwards", ""],
};

export const Effect = ({ effect }) =>
  html`<${Badge} tone=${EFFECTS[effect][1]}>${EFFECTS[effect][0]}<//>`;

function Input({ parameter: { schema, required, default: usual }, value = "", onInput }) {
  const hint = usual === null || usual === "" ? "" : asText(usual);
  const choices = schema.enum ?? (schema.type === "boolean" && ["true", "false"]);
  if (choices) {
    const options = [
      ["", hint ? `Default (${hint})` : ""],
      ...choices.map((choice) => [choice, choice]),
    ];
    return html`<${Select} required=${required} value=${value} options=${options} onPick=${onInput} />`;
  }
  const common = { value, onInput: (event) => onInput(event.target.value) };
  if (["integer", "number"].includes(schema.type)) {
    const step = schema.type === "integer" ? 1 : "any";
    return html`<input type="number" required=${required} step=${step} min=${schema.minimum} max=${schema.maximum} placeholder=${hint} ...${common} />`;
  }
  const placeholder = { array: "One to a line", object: "A JSON object" }[schema.type] ?? hint;
  return html`<textarea class="mono" spellcheck=${false} rows=${Math.min(value.split("\n").length, 10)} placeholder=${placeholder} ...${common} />`;
}

/** Values go as text, which the call path converts as it does a model's. */
function argumentsFrom(texts, parameters) {
  const given = parameters.filter(({ name, required }) => texts[name] || required);
  return Object.fromEntries(
    given.map(({ name, schema }) => {
      const text = texts[name] ?? "";
      return [name, schema.type === "array" ? text.split("\n").filter(Boolean) : text];
    }),
  );
}

function textsFrom(example) {
  const text = (value) => (Array.isArray(value) ? value.map(asText).join("\n") : asText(value));
  return Object.fromEntries(Object.entries(example).map(([name, value]) => [name, text(value)]));
}

function Result({ outcome }) {
  const facts = [
    counted(outcome.tokens, "token"),
    outcome.milliseconds && duration(outcome.milliseconds),
  ];
  return html`<div class="stack" role="status">
    <div class="buttons">
      <${Status} status=${outcome.ok ? "ok" : "failed"} />
      <span class="muted small grow">${facts.filter(Boolean).join(" · ")}</span>
      ${outcome.change && html`<${UndoButton} change=${outcome.change} />`}
    </div>
    <${Output} text=${outcome.result} /><${Pictures} images=${outcome.images} />
  </div>`;
}

export function ToolForm({ tool }) {
  const [texts, setTexts] = useState({});
  const [shown, setShown] = useState({});
  async function show(outcome, values) {
    const pending = outcome?.approval ? (await api("approvals")).pending : [];
    setShown({
      outcome,
      values,
      at: Date.now(),
      need: pending.find((each) => each.id === outcome.approval),
    });
  }
  const run = async (values) =>
    show(await attempt("try_tool", { tool: tool.name, arguments: values }), values);
  async function answer(given) {
    const outcome = await attempt("answer_approval", { approval: shown.need.id, answer: given });
    // An approved change has run. Anything else runs when it is repeated.
    await (outcome === null && given !== "no" ? run(shown.values) : show(outcome, shown.values));
  }
  const field = (parameter) => html`
    <${Field} key=${parameter.name} hint=${parameter.description}
      label=${html`<code>${parameter.name}</code>${!parameter.required && html` <span class="muted small">optional</span>`}`}>
      <${Input} parameter=${parameter} value=${texts[parameter.name]} onInput=${(text) => setTexts({ ...texts, [parameter.name]: text })} />
    <//>`;
  const answerBox = useRef();
  useEffect(
    () => void (shown.at && answerBox.current.scrollIntoView({ block: "nearest" })),
    [shown.at],
  );
  const rare = tool.parameters.filter((each) => !each.listed);
  return html`<div class="stack tool-form">
    <div class="buttons"><h2 class="mono grow">${tool.name}</h2><${Effect} effect=${tool.effect} /><${Badge}>${counted(tool.tokens, "token")}<//></div>
    <p>${tool.summary} <span class="muted">${tool.details}</span></p>
    ${
      tool.examples.length > 0 &&
      html`<div class="buttons">
      <span class="muted small">Examples</span>
      ${tool.examples.slice(0, 3).map(([request, example]) => html`<${Button} kind="small chip" onClick=${() => setTexts(textsFrom(example))}>${request}<//>`)}
    </div>`
    }
    <${Form} class="stack" onSubmit=${() => run(argumentsFrom(texts, tool.parameters))}>
      <div class="fields">${tool.parameters.filter((each) => each.listed).map(field)}</div>
      ${
        rare.length > 0 &&
        html`<details open=${rare.some(({ name }) => texts[name]) || undefined}>
        <summary class="muted small">${counted(rare.length, "more option")}</summary><div class="fields">${rare.map(field)}</div>
      </details>`
      }
      <div><button class="button primary">Run</button></div>
    <//>
    <div ref=${answerBox}>${
      shown.need
        ? html`<${Need} key=${shown.need.id} need=${shown.need} onAnswer=${answer} />`
        : shown.outcome && html`<${Result} key=${shown.at} outcome=${shown.outcome} />`
    }</div>
  </div>`;
}
