import { confirmed } from "../lib/state.js";
import { html, useState } from "../lib/ui.js";
import { clock, counted, day } from "../lib/words.js";
import { Button, Empty, Note, Page, Search, Select, Spinner } from "../parts/basics.js";
import { undo } from "../parts/calls.js";
import { Icon } from "../parts/icons.js";
import { Call } from "./call.js";
import { useTimeline } from "./timeline.js";

const DOORS = {
  mcp: ["MCP host", "plug"],
  ask: ["toolcrib ask", "terminal"],
  cli: ["toolcrib call", "terminal"],
  chat: ["Chat API", "chat"],
  rest: ["REST", "plug"],
  bridge: ["Bridge", "plug"],
  "console-chat": ["Console chat", "chat"],
  console: ["You, in the console", "tools"],
  approve: ["Approved by you", "approvals"],
};
const SOURCES = [
  ["", "Every source"],
  ...Object.entries(DOORS).map(([door, [title]]) => [door, title]),
];
const KINDS = [
  ["", "All calls"],
  ["changes", "Changes"],
  ["failures", "Failed or refused"],
];
const CALLS_IN_BRIEF = 8;

function Conversation({ calls, isAlone }) {
  const { conversation, title, at } = calls[0];
  const { door } = calls.find((call) => call.door !== "approve") ?? calls[0];
  const [source, icon] = DOORS[door] ?? [door, "plug"];
  const shown = isAlone ? calls : calls.slice(0, CALLS_IN_BRIEF);
  async function undoAll() {
    const text =
      "Every file change of this conversation is taken back, newest first, also those that you approved and those that are not on show.";
    if (await confirmed({ title: "Undo the whole conversation?", text, verb: "Undo all" })) {
      await undo("undo_conversation", { conversation });
    }
  }
  return html`<section class="card conversation">
    <header>
      <span class="emblem"><${Icon} name=${icon} /></span>
      <div class="grow">
        <h2 class="clipped"><a href="#/activity/${conversation}">${title || source}</a></h2>
        <div class="muted small clipped">${title && `${source} · `}${day(at)}, ${clock(at)} · <code>${conversation.slice(0, 6)}</code></div>
      </div>
      ${calls.some((call) => call.change === "stands") && html`<${Button} kind="small" icon="undo" onClick=${undoAll}>Undo all<//>`}
    </header>
    <ul>${shown.map((call) => html`<${Call} key=${call.id} call=${call} />`)}</ul>
    ${shown.length < calls.length && html`<a class="more" href="#/activity/${conversation}">Show earlier calls</a>`}
  </section>`;
}

export function Activity({ parts: [conversation = ""] }) {
  const [filter, setFilter] = useState({ words: "", only: "", door: "" });
  const { calls, before, isSearching, error, timeline } = useTimeline({ ...filter, conversation });
  const set = (name) => (value) => setFilter((old) => ({ ...old, [name]: value }));
  const isFiltered = conversation || Object.values(filter).some(Boolean);
  const back = conversation && html`<a class="button" href="#/activity">All conversations</a>`;
  return html`<${Page} title="Activity" about="Every tool call, from every host, as it happens." actions=${back}>
    <div class="toolbar">
      <${Search} label="Search tools, arguments and results" onSearch=${set("words")} />
      <${Select} label="Kind" options=${KINDS} onPick=${set("only")} />
      <${Select} label="Source" options=${SOURCES} onPick=${set("door")} />
    </div>
    ${error && html`<${Note}>${error}<//>`}
    ${[...Map.groupBy(calls, (call) => call.conversation)].map(
      ([id, own]) => html`
      <${Conversation} key=${id} calls=${own} isAlone=${Boolean(conversation)} />`,
    )}
    ${isSearching && html`<div class="loading"><${Spinner} /></div>`}
    ${
      !isSearching &&
      before > 0 &&
      html`<div class="loading">
      <span class="muted small">The latest ${counted(calls.length, "call")}</span>
      <${Button} onClick=${() => timeline.loadOlder()}>Load older<//>
    </div>`
    }
    ${
      !isSearching &&
      !error &&
      !calls.length &&
      (isFiltered
        ? html`<${Empty} icon="search" title="No call matches">Try fewer words, or another filter.<//>`
        : html`<${Empty} icon="activity" title="No calls yet">
          <a href="#/chat">Ask something</a> or <a href="#/setup/hosts">connect a host</a>. What the model does shows here, with a way to undo it.
        <//>`)
    }
  <//>`;
}
