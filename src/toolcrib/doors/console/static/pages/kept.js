import { pulse, succeeds, useLoad } from "../lib/api.js";
import { toast } from "../lib/state.js";
import { html, useState } from "../lib/ui.js";
import { day, lastPart, number } from "../lib/words.js";
import { Badge, Button, Empty, Field, Form, Loaded, Row, Search } from "../parts/basics.js";
import { Output } from "../parts/calls.js";
import { Dialog } from "../parts/overlays.js";

const WORDS = {
  memory: {
    plural: "memories",
    prompt: "A fact for later chats",
    hint: "What a model is told to remember shows here.",
  },
  todo: { plural: "todos", prompt: "Something to do", hint: "You and the model share this list." },
  task: {
    plural: "tasks",
    hint: "A model keeps long work here, with its steps, so that another chat can go on with it.",
  },
};
const TONES = { done: "good", running: "accent", blocked: "warn" };

const TaskDetail = ({ steps, output }) =>
  (steps.length > 0 || output) &&
  html`
  <details>
    <summary>${steps.filter((step) => step.status === "done").length} of ${steps.length} steps done</summary>
    <div class="stack">
      <ol>${steps.map((step) => html`<li>${step.text} <${Badge} tone=${TONES[step.status]}>${step.status}<//></li>`)}</ol>
      ${output && html`<${Output} text=${output} />`}
    </div>
  </details>`;

function Item({ kind, item, act }) {
  const [isEditing, setEditing] = useState(false);
  const which = { kind, item: item.id };
  async function forget() {
    if (await act("forget", which))
      toast("Deleted.", { action: ["Undo", () => act("bring_back", which)] });
  }
  const save = async ({ text }) => setEditing(!(await act("reword", { ...which, text })));
  const tick =
    kind === "todo" &&
    html`<input type="checkbox" aria-label="Done: ${item.text}" checked=${item.done}
    onChange=${(event) => act("mark_todo", { item: item.id, done: event.target.checked })} />`;
  const facts = [
    item.root ? lastPart(item.root) : "Every workspace",
    day(item.at),
    ...(item.tags ?? []).map((tag) => `#${tag}`),
  ];
  const about = html`<span title=${item.root}>${facts.join(" · ")}</span>${kind === "task" && html`<${TaskDetail} ...${item} />`}`;
  return html`<${Row} lead=${tick} title=${item.done ? html`<s class="muted">${item.text}</s>` : item.text} about=${about}>
    ${item.status && html`<${Badge} tone=${TONES[item.status]}>${item.status}<//>`}
    <${Button} kind="quiet" icon="edit" label="Edit" onClick=${() => setEditing(true)} />
    <${Button} kind="quiet" icon="trash" label="Delete" onClick=${forget} />
    ${
      isEditing &&
      html`<${Dialog} title="Edit the ${kind}" onClose=${() => setEditing(false)}>
      <${Form} class="stack" onSubmit=${save}>
        <${Field} label="Text"><textarea name="text" rows="4" maxlength="4000" required autofocus defaultValue=${item.text} /><//>
        <div class="buttons end"><button class="button primary">Save</button></div>
      <//>
    <//>`
    }
  <//>`;
}

export function Kept({ kind }) {
  const [words, setWords] = useState("");
  const loaded = useLoad("kept", { kind, words }, pulse.use().call);
  const { plural, prompt, hint } = WORDS[kind];
  async function act(action, given) {
    const isDone = await succeeds(action, given);
    loaded.reload();
    return isDone;
  }
  const add = ({ text, everywhere }) =>
    act("keep", { kind, text, everywhere: Boolean(everywhere) });
  return html`
    ${
      prompt &&
      html`<${Form} class="toolbar" onSubmit=${add}>
      <input class="grow" name="text" required maxlength="4000" aria-label=${prompt} placeholder=${prompt} />
      <label class="check"><input type="checkbox" name="everywhere" />Every workspace</label>
      <button class="button primary">Add</button>
    <//>`
    }
    <${Loaded} from=${loaded}>${({ items, total }) =>
      total || words
        ? html`<ul class="card">
          <li class="row"><${Search} label="Search ${plural}" onSearch=${setWords} /></li>
          ${items.map((item) => html`<${Item} key=${item.id} kind=${kind} item=${item} act=${act} />`)}
          ${!total && html`<li class="row muted">Nothing matches.</li>`}
          ${total > items.length && html`<li class="row muted">The latest ${items.length} of ${number(total)}. Search to find others.</li>`}
        </ul>`
        : html`<${Empty} icon="library" title="No ${plural} yet">${hint}<//>`}
    <//>`;
}
