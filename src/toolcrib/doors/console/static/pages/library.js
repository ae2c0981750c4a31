import { html } from "../lib/ui.js";
import { Page, Tabs } from "../parts/basics.js";
import { Extensions } from "./extensions.js";
import { Kept } from "./kept.js";
import { Skills } from "./skills.js";

const kept = (kind) => () => html`<${Kept} kind=${kind} />`;
const TABS = {
  memory: ["Memory", kept("memory")],
  todos: ["Todos", kept("todo")],
  tasks: ["Tasks", kept("task")],
  skills: ["Skills", Skills],
  extensions: ["Extensions", Extensions],
};

export const Library = ({ parts: [tab] }) => html`
  <${Page} title="Library" about="What outlives a chat."><${Tabs} page="library" tabs=${TABS} current=${tab} /><//>`;
