import { attempt, succeeds, useLoad } from "../lib/api.js";
import { confirmed, toast } from "../lib/state.js";
import { html } from "../lib/ui.js";
import { Badge, Button, Empty, Field, Form, Loaded, Note, Row } from "../parts/basics.js";

const KINDS = { python: "Python", skill: "AnythingLLM skill", mcp: "MCP server", api: "API" };
const REACH = { hosts: "Reaches", readable: "Reads", writable: "Changes" };

function Extension({ extension, onRemoved }) {
  const { name, kind, source, tools, trusted, problem } = extension;
  async function remove() {
    const text = "Its tools, its data and its remembered approvals go with it.";
    const agreed = await confirmed({ title: `Remove ${name}?`, text, verb: "Remove" });
    if (agreed && (await succeeds("remove_extension", { name }))) onRemoved();
  }
  const title = html`${name} <${Badge} tone=${problem ? "bad" : ""}>${KINDS[kind] ?? kind}<//> ${trusted && html`<${Badge} tone="warn">Never asks<//>`}`;
  const about =
    problem ||
    html`
    <div>${source}</div>
    ${Object.entries(REACH).map(([key, verb]) => extension[key].length > 0 && html`<div>${verb} ${extension[key].join(", ")}</div>`)}
    <div class="buttons">${tools.map((tool) => html`<a href="#/tools/${tool}"><code>${tool}</code></a>`)}</div>`;
  return html`<${Row} title=${title} about=${about}><${Button} kind="small" onClick=${remove}>Remove<//><//>`;
}

export function Extensions() {
  const loaded = useLoad("extensions");
  async function add({ is_mcp, ...fields }) {
    const result = await attempt("add_extension", { ...fields, is_mcp: Boolean(is_mcp) });
    if (result?.added.length) toast(`Added ${result.added.join(", ")}.`);
    result?.problems.forEach((problem) => toast(problem, { kind: "error" }));
    loaded.reload();
    return result?.added.length;
  }
  return html`
    <${Loaded} from=${loaded}>${(extensions) =>
      extensions.length
        ? html`<ul class="card">${extensions.map((each) => html`<${Extension} key=${each.name} extension=${each} onRemoved=${loaded.reload} />`)}</ul>`
        : html`<${Empty} icon="plug" title="No extensions yet">Added tools get the same budget, approvals and log as the built-in ones.<//>`}
    <//>
    <${Form} class="card padded stack" onSubmit=${add}>
      <${Field} label="Source" hint="A Python file or package, an AnythingLLM skill's folder, an mcp.json, an MCP server's URL or an OpenAPI spec.">
        <input name="source" required placeholder="~/tools/weather.py" />
      <//>
      <div class="fields">
        <${Field} label="Name"><input name="name" placeholder="As the source has it" /><//>
        <${Field} label="Hosts that it may reach"><input name="hosts" placeholder="None" /><//>
      </div>
      <${Note} tone="warn">Python, and the commands in an mcp.json, run with all of your rights.<//>
      <div class="buttons">
        <button class="button primary">Add</button>
        <label class="check"><input type="checkbox" name="is_mcp" />The URL is an MCP server's</label>
      </div>
    <//>`;
}
