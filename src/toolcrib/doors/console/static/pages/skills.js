import { attempt, pulse, useLoad } from "../lib/api.js";
import { confirmed, toast } from "../lib/state.js";
import { html, useState } from "../lib/ui.js";
import { Badge, Button, Field, Form, Loaded, Note, Row, Search } from "../parts/basics.js";
import { Markdown } from "../parts/markdown.js";
import { Dialog } from "../parts/overlays.js";

/** Through the model's own tools, so that the change is journaled. Returns whether it was made. */
async function change(tool, values) {
  const outcome = await attempt("try_tool", { tool, arguments: values });
  if (outcome?.approval) toast("That waits under Approvals.");
  else if (outcome) toast(outcome.result, { kind: outcome.ok ? "done" : "error" });
  return outcome?.ok || outcome?.approval;
}

function Editor({ skill, onClose }) {
  const overwrite = Boolean(skill.name);
  const save = async (fields) =>
    void ((await change("skill_create", { ...fields, overwrite })) && onClose());
  return html`<${Form} class="stack" onSubmit=${save}>
    <${Field} label="Name"><input name="name" required readonly=${overwrite} placeholder="weekly-report" defaultValue=${skill.name} /><//>
    <${Field} label="Description" hint="What it does and when to use it. Models find it by this.">
      <input name="description" required defaultValue=${skill.description} />
    <//>
    <${Field} label="Instructions"><textarea class="mono" name="instructions" rows="12" defaultValue=${skill.body} /><//>
    <div class="buttons end"><button class="button primary">Save</button></div>
  <//>`;
}

function Opened({ skill, onClose }) {
  const loaded = useLoad("skill_text", { name: skill.name });
  return html`<${Loaded} from=${loaded}>${(body) =>
    skill.source === "workspace"
      ? html`<${Editor} skill=${{ ...skill, body }} onClose=${onClose} />`
      : html`<p class="muted">${skill.description}</p><${Markdown} text=${body} />`}
  <//>`;
}

export function Skills() {
  const [words, setWords] = useState("");
  const [opened, open] = useState(null);
  const { call, journal } = pulse.use();
  const loaded = useLoad("skills", {}, [call, journal]);
  const close = () => open(null);
  const matches = (skill) =>
    `${skill.name} ${skill.description}`.toLowerCase().includes(words.toLowerCase());
  async function remove({ name }) {
    const text = "Its folder is deleted. That can be undone under Activity.";
    if (await confirmed({ title: `Delete ${name}?`, text, verb: "Delete" }))
      await change("skill_delete", { name });
  }
  return html`
    <div class="toolbar"><${Search} label="Search skills" onSearch=${setWords} /><${Button} kind="primary" icon="plus" onClick=${() => open({})}>New skill<//></div>
    <${Loaded} from=${loaded}>${({ skills, broken }) => html`
      ${broken.map((text) => html`<${Note} tone="warn">${text}<//>`)}
      <ul class="card">
        ${skills.filter(matches).map(
          (skill) => html`
          <${Row} key=${skill.name} about=${skill.description}
            title=${html`${skill.name} <${Badge} tone=${skill.source === "built-in" ? "" : "accent"}>${skill.source}<//>`}>
            ${skill.source === "workspace" && html`<${Button} kind="quiet" icon="trash" label="Delete" onClick=${() => remove(skill)} />`}
            <${Button} kind="small" onClick=${() => open(skill)}>${skill.source === "workspace" ? "Edit" : "Read"}<//>
          <//>`,
        )}
        ${!skills.some(matches) && html`<li class="row muted">Nothing matches.</li>`}
      </ul>`}
    <//>
    ${
      opened &&
      html`<${Dialog} wide title=${opened.name ?? "New skill"} onClose=${close}>
      <${opened.name ? Opened : Editor} skill=${opened} onClose=${close} />
    <//>`
    }`;
}
