import { api, useLoad } from "../lib/api.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { counted, number } from "../lib/words.js";
import { Badge, Loaded, Page, Search, Section } from "../parts/basics.js";
import { Effect, ToolForm } from "./tool.js";

/** All bars share one scale, on which a mark stands at the end of the model's context. */
function Costs({ profiles, inUse, chosen, context = 0, onChoose }) {
  const scale = Math.max(context, ...profiles.map((each) => each.tokens));
  const part = (tokens) => ({ width: `${(tokens / scale) * 100}%` });
  return html`<div class="card costs">
    ${profiles.map(({ name, tools, tokens }) => {
      const fit = tokens >= context ? "doesn't fit" : `${Math.round((tokens / context) * 100)}%`;
      return html`<button class="cost" aria-pressed=${name === chosen} onClick=${() => onChoose(name)}>
        <span class="clipped"><b>${name}</b> <span class="muted small">${counted(tools.length, "tool")}</span> ${name === inUse && html`<${Badge} tone="accent">In use<//>`}</span>
        <span class="figure">${number(tokens)}${context > 0 && ` · ${fit}`}</span>
        <span class="track">
          <span class="bar beyond" style=${part(tokens)} />
          <span class="bar" style=${part(Math.min(tokens, context))} />
          <span class="mark" style=${part(context)} />
        </span>
      </button>`;
    })}
  </div>`;
}

/** By name at once, then also by meaning, as `tool_find` would. */
function useFound(goal, tools) {
  const [meant, setMeant] = useState({});
  useEffect(() => {
    if (goal)
      api("find_tools", { goal }).then(
        (names) => setMeant((old) => ({ ...old, [goal]: names })),
        () => {},
      );
  }, [goal]);
  const named = tools.map((tool) => tool.name).filter((name) => name.includes(goal.toLowerCase()));
  return [...new Set([...named, ...(Object.hasOwn(meant, goal) ? meant[goal] : [])])];
}

function Browser({ tools, profiles, profile, named }) {
  const [chosen, choose] = useState(profile);
  const [goal, setGoal] = useState("");
  const model = useLoad("models").data;
  const found = useFound(goal, tools);
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const names = goal ? found : (profiles.find((each) => each.name === chosen)?.tools ?? []);
  const listed = names.map((name) => byName.get(name)).filter(Boolean);
  const tool = byName.get(named) ?? listed[0];
  const context =
    model &&
    `The mark is ${model.name && !model.is_context_assumed ? `${model.name}'s` : "an assumed"} context of ${number(model.context)}.`;
  return html`
    <${Section} title="Profiles" about=${`The estimated tokens that a host's model reads before any work. ${context ?? ""}`}>
      <${Costs} profiles=${profiles} inUse=${profile} chosen=${chosen} context=${model?.context} onChoose=${choose} />
    <//>
    <div class="card browser">
      <div class="tool-list">
        <${Search} label="Search all ${tools.length} tools" onSearch=${setGoal} />
        <nav aria-label="Tools">
          ${listed.map(
            ({ name, summary, effect }) => html`
            <a key=${name} href="#/tools/${name}" aria-current=${name === tool.name ? "true" : undefined}>
              <span class="buttons"><span class="tool grow clipped">${name}</span><${Effect} effect=${effect} /></span>
              <span class="muted small clipped">${summary}</span>
            </a>`,
          )}
          ${!listed.length && html`<p class="loading muted">No tool matches.</p>`}
        </nav>
      </div>
      ${tool && html`<${ToolForm} key=${tool.name} tool=${tool} />`}
    </div>`;
}

export function Tools({ parts: [named] }) {
  const loaded = useLoad("tools");
  return html`<${Page} title="Tools" about="A profile decides what is listed. Every other tool is still one search away for the model.">
    <${Loaded} from=${loaded}>${(data) => html`<${Browser} ...${data} named=${named} />`}<//>
  <//>`;
}
