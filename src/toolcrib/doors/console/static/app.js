import { connection, followPulse, pulse, signIn, signOut } from "./lib/api.js";
import { announce } from "./lib/notify.js";
import { route, toast } from "./lib/state.js";
import { html, render, useEffect, useErrorBoundary } from "./lib/ui.js";
import { lastPart } from "./lib/words.js";
import { Activity } from "./pages/activity.js";
import { Approvals } from "./pages/approvals.js";
import { Chat } from "./pages/chat.js";
import { Library } from "./pages/library.js";
import { Setup } from "./pages/setup.js";
import { Tools } from "./pages/tools.js";
import { Badge, Button, CopyButton, Note } from "./parts/basics.js";
import { Icon } from "./parts/icons.js";
import { Question, Toasts } from "./parts/overlays.js";

const PAGES = {
  chat: ["Chat", Chat],
  activity: ["Activity", Activity],
  approvals: ["Approvals", Approvals],
  tools: ["Tools", Tools],
  library: ["Library", Library],
  setup: ["Set-up", Setup],
};
const THEME = "toolcrib.theme";
const NEW_LINK = "toolcrib console --open";

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem(THEME, dataset.theme);
}

const Brand = () => html`<span class="brand"><img src="/console/icon.svg" alt="" />toolcrib</span>`;

function Sidebar({ page, state }) {
  const counts = { approvals: state.approvals.length, chat: state.asking.length };
  return html`<aside class="sidebar">
    <${Brand} />
    <nav aria-label="Pages">
      ${Object.entries(PAGES).map(
        ([name, [title]]) => html`
        <a href="#/${name}" aria-current=${name === page ? "page" : undefined}>
          <${Icon} name=${name} /><span>${title}</span>
          ${counts[name] > 0 && html`<span class="count" aria-label="${counts[name]} waiting">${counts[name]}</span>`}
        </a>`,
      )}
    </nav>
    <a class="workspace" href="#/setup" title=${state.roots.join("\n")}>
      <${Icon} name="folder" /><span class="grow clipped">${state.roots.map(lastPart).join(", ")}</span>
    </a>
    <div class="buttons">
      <span class="grow"><${Badge} tone=${state.mode === "full" ? "warn" : ""}>${state.mode}<span class="wide-only"> mode</span><//></span>
      <${Button} kind="quiet" icon="theme" label="Switch between light and dark" onClick=${switchTheme} />
      <${Button} kind="quiet" icon="out" label="Sign out" onClick=${signOut} />
    </div>
  </aside>`;
}

function Contained({ children }) {
  const [error] = useErrorBoundary(reportError);
  return error
    ? html`<div class="page"><${Note}>This page failed: ${error.message}<//></div>`
    : children;
}

function Shell({ state, isOffline }) {
  const [page, ...rest] = route.use();
  const [title, View] = Object.hasOwn(PAGES, page) ? PAGES[page] : [];
  const waiting = state.approvals.length + state.asking.length;
  useEffect(() => {
    const first = state.approvals.length ? "approvals" : state.call ? "activity" : "chat";
    if (!View) location.replace(`#/${first}`);
    // Desktop tools know this page by the title's first word, and keep their input out of it.
    document.title = `toolcrib${waiting ? ` (${waiting})` : ""} · ${title ?? "Console"}`;
  }, [page, waiting]);
  useEffect(() => void announce(state.approvals), [state.approvals.join()]);
  return html`<div class="shell">
    <${Sidebar} page=${page} state=${state} />
    <main key=${page}>
      ${isOffline && html`<div class="offline" role="alert">The server has stopped answering. Trying again…</div>`}
      ${View && html`<${Contained}><${View} parts=${rest} /><//>`}
    </main>
  </div>`;
}

const Outside = ({ title, command, children }) => html`
  <main class="outside"><div class="card">
    <${Brand} />
    <h1>${title}</h1>
    <p class="muted">${children}</p>
    <div class="code"><pre class="output">${command}</pre><${CopyButton} text=${command} /></div>
  </div></main>`;

function Screen() {
  const status = connection.use();
  const state = pulse.use();
  if (status === "out") {
    const command = location.port === "5100" ? NEW_LINK : `${NEW_LINK} --url ${location.origin}`;
    return html`<${Outside} title="Sign in with a link" command=${command}>
      The server prints one when it starts, and it works once. For a new one, run this on the same computer:
    <//>`;
  }
  if (state) return html`<${Shell} state=${state} isOffline=${status === "offline"} />`;
  return (
    status === "offline" &&
    html`<${Outside} title="The server is not running" command="toolcrib serve --open">Start it again:<//>`
  );
}

const codeInAddress = () => /^#code=([\w-]+)/.exec(location.hash)?.[1];

if (localStorage.getItem(THEME))
  document.documentElement.dataset.theme = localStorage.getItem(THEME);
render(html`<${Screen} /><${Question} /><${Toasts} />`, document.body);
// A link that is pasted into an open console changes only the fragment.
addEventListener("hashchange", () => codeInAddress() && location.reload());
const code = codeInAddress();
let refusal = null;
if (code) {
  history.replaceState(null, "", location.pathname);
  await signIn(code).catch((error) => (refusal = error.message));
}
await followPulse();
if (refusal && !pulse.get()) toast(refusal, { kind: "error" });
