import { attempt, useLoad } from "../lib/api.js";
import { toast } from "../lib/state.js";
import { html, useState } from "../lib/ui.js";
import { Badge, Button, Loaded, Page, Row, Section, Sentence, Tabs } from "../parts/basics.js";
import { Output, Status } from "../parts/calls.js";
import { Dialog } from "../parts/overlays.js";
import { General } from "./general.js";
import { Secrets, Tokens } from "./keys.js";

function Host({ host: { name, title, file, connected, problem, steps }, onChanged }) {
  const [showsSteps, showSteps] = useState(false);
  async function change(action) {
    const said = await attempt(action, { host: name });
    if (said) toast(said);
    onChanged();
  }
  return html`<${Row} title=${html`${title} ${connected && html`<${Badge} tone="good">Connected<//>`}`} about=${problem ?? file ?? "Set up in its own settings page"}>
    ${steps && html`<${Button} kind="small" onClick=${() => showSteps(true)}>Show the steps<//>`}
    ${file && html`<${Button} kind="small" onClick=${() => change(connected ? "disconnect_host" : "connect_host")}>${connected ? "Disconnect" : "Connect"}<//>`}
    ${showsSteps && html`<${Dialog} wide title=${title} onClose=${() => showSteps(false)}><${Output} text=${steps} /><//>`}
  <//>`;
}

function Hosts() {
  const loaded = useLoad("hosts");
  return html`<${Section} title="Hosts" about="Connecting adds toolcrib, with your folders, to the host's own settings, and keeps a backup.">
    <${Loaded} from=${loaded}>${(hosts) => html`<ul class="card">
      ${hosts.map((host) => html`<${Host} key=${host.name} host=${host} onChanged=${loaded.reload} />`)}
    </ul>`}<//>
  <//>`;
}

function Findings() {
  return html`<${Loaded} from=${useLoad("doctor")}>${(findings) => html`<ul class="card">
    ${findings.map(
      ({ subject, status, detail, fix }) => html`
      <${Row} lead=${html`<${Status} status=${status} />`} title=${subject}
        about=${html`<${Sentence} text=${detail} />${fix && html`<div><code>${fix}</code></div>`}`} />`,
    )}
  </ul>`}<//>`;
}

function Doctor() {
  const [round, setRound] = useState(0);
  const again = html`<${Button} onClick=${() => setRound(round + 1)}>Check again<//>`;
  return html`<${Section} title="Doctor" about="No check changes or downloads anything." actions=${again}><${Findings} key=${round} /><//>`;
}

const TABS = {
  general: ["General", General],
  hosts: ["Hosts", Hosts],
  tokens: ["Tokens", Tokens],
  secrets: ["Secrets", Secrets],
  doctor: ["Doctor", Doctor],
};

export const Setup = ({ parts: [tab] }) => html`
  <${Page} title="Set-up" about="What toolcrib may touch, and who may use it."><${Tabs} page="setup" tabs=${TABS} current=${tab} /><//>`;
