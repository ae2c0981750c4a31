import { succeeds, useLoad } from "../lib/api.js";
import { confirmed, toast } from "../lib/state.js";
import { html } from "../lib/ui.js";
import { number } from "../lib/words.js";
import {
  Button,
  Field,
  Form,
  Loaded,
  Note,
  Row,
  Section,
  Select,
  Sentence,
} from "../parts/basics.js";
import { Icon } from "../parts/icons.js";

export const MODES = {
  "read-only": ["Read-only", "Looks, and changes nothing."],
  ask: ["Ask", "Asks before every change and command."],
  workspace: ["Workspace", "Works freely in your folders, and asks before what can't be undone."],
  full: ["Full", "Reads anywhere, and acts outside without asking."],
};

function Folders({ roots, change }) {
  const without = (root) => change({ roots: roots.filter((each) => each !== root) });
  return html`<${Section} title="Folders" about="Tools can use these and nothing else. New files go to the first.">
    <ul class="card">
      ${roots.map(
        (
          root,
        ) => html`<${Row} key=${root} lead=${html`<${Icon} name="folder" />`} title=${html`<code>${root}</code>`}>
        ${roots.length > 1 && html`<${Button} kind="quiet" icon="close" label="Remove ${root}" onClick=${() => without(root)} />`}
      <//>`,
      )}
      <li class="row"><${Form} class="toolbar grow" onSubmit=${({ root }) => change({ roots: [...roots, root.trim()] })}>
        <input class="grow" name="root" required aria-label="Another folder" placeholder="Another folder, such as ~/Documents" />
        <button class="button">Add</button>
      <//></li>
    </ul>
  <//>`;
}

function Modes({ mode, change }) {
  async function pick(wanted) {
    const text =
      "A model could then read any of your files and send them anywhere, without a question.";
    if (
      wanted !== "full" ||
      (await confirmed({ title: "Switch to full mode?", text, verb: "Switch" }))
    )
      await change({ mode: wanted });
  }
  return html`<${Section} title="Mode" about="What tools may do without asking.">
    <div class="modes">
      ${Object.entries(MODES).map(
        ([name, [title, about]]) => html`
        <button class="card mode" aria-pressed=${name === mode} onClick=${() => name !== mode && pick(name)}>
          <b>${title}</b><span class="muted small">${about}</span>
        </button>`,
      )}
    </div>
  <//>`;
}

function ModelState({ problem, download, name, server, context, is_context_assumed }) {
  if (problem) return html`<${Note}><${Sentence} text=${problem} /><//>`;
  if (download)
    return html`<${Note} tone="warn">No model server is running. The first chat downloads <code>${download}</code>.<//>`;
  const size = is_context_assumed
    ? `, which doesn't say how much context it has. ${number(context)} tokens are assumed.`
    : `, with ${number(context)} tokens of context.`;
  return html`<${Note} tone="good"><b>${name}</b> on ${server}${size}<//>`;
}

function Model({ settings, change }) {
  const models = useLoad("models", {}, settings);
  // The address is shown without its login, so it is sent only if it was edited.
  const save = (fields) =>
    void change(
      Object.fromEntries(
        Object.entries(fields)
          .map(([name, value]) => [name, value.trim()])
          .filter(([name, value]) => value !== (name === "model_api_key" ? "" : settings[name])),
      ),
    );
  return html`<${Section} title="Model" about="For chats here, and for the chat API once the server restarts. With no server named, LM Studio, Ollama and llama-server are looked for.">
    <${Form} class="card padded stack" key=${settings.model + settings.model_url} onSubmit=${save}>
      <${Loaded} from=${models}>${(data) => html`<${ModelState} ...${data} />
        <datalist id="models">${data.choices.map(({ value, label }) => html`<option value=${value}>${label}</option>`)}</datalist>`}
      <//>
      <div class="fields">
        <${Field} label="Server"><input name="model_url" placeholder="http://127.0.0.1:1234/v1" defaultValue=${settings.model_url} /><//>
        <${Field} label="Model"><input name="model" list="models" placeholder="Automatic" defaultValue=${settings.model} /><//>
        <${Field} label="API key"><input name="model_api_key" type="password" autocomplete="new-password" placeholder=${settings.model_api_key ? "Saved" : "None"} /><//>
      </div>
      <div><button class="button primary">Save</button></div>
    <//>
  <//>`;
}

function Profile({ profile, change }) {
  const options = (useLoad("profiles").data ?? [profile]).map((name) => [name, name]);
  const picker = html`<${Select} label="Profile" value=${profile} options=${options} onPick=${(name) => change({ profile: name })} />`;
  return html`<${Section} title="Profile" actions=${picker} about=${html`Which tools are listed to the model. <a href="#/tools">See what each costs.</a>`} />`;
}

export function General() {
  const loaded = useLoad("settings");
  async function change(values) {
    const isSaved = await succeeds("change_settings", { values });
    if (isSaved) toast("Saved.");
    loaded.reload();
    return isSaved;
  }
  return html`<${Loaded} from=${loaded}>${(settings) => html`
    <${Folders} roots=${settings.roots} change=${change} />
    <${Modes} mode=${settings.mode} change=${change} />
    <${Model} settings=${settings} change=${change} />
    <${Profile} profile=${settings.profile} change=${change} />
    <${Note} tone="warn">A host that runs its own <code>toolcrib mcp</code> takes up a new mode or profile when it restarts. After a restart, saved folders hold only where toolcrib starts in <code>/</code> or your home folder, with no <code>--root</code>.<//>`}
  <//>`;
}
