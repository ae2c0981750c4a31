import { attempt, succeeds, useLoad } from "../lib/api.js";
import { confirmed, toast } from "../lib/state.js";
import { html, useState } from "../lib/ui.js";
import { day } from "../lib/words.js";
import { Button, CopyButton, Field, Form, Loaded, Row, Section, Select } from "../parts/basics.js";
import { Icon } from "../parts/icons.js";
import { Dialog } from "../parts/overlays.js";
import { MODES } from "./general.js";

const LIFETIMES = [
  ["30d", "30 days"],
  ["7d", "7 days"],
  ["12h", "12 hours"],
  ["never", "No limit"],
];
const TOKEN_MODES = [
  ["", "As the server"],
  ...Object.entries(MODES).map(([name, [title]]) => [name, title]),
];
const KEY = () => html`<${Icon} name="key" />`;

function limitsOf({ limits, expires_at: end }) {
  const parts = [
    ...limits.roots,
    limits.mode,
    limits.profile,
    end ? `Ends: ${day(end)}` : "No end",
  ];
  return parts.filter(Boolean).join(" · ");
}

export function Tokens() {
  const loaded = useLoad("tokens");
  const [made, setMade] = useState("");
  async function create({ mode, ...fields }) {
    const secret = await attempt("create_token", { ...fields, mode: mode || null });
    setMade(secret);
    loaded.reload();
    return secret;
  }
  async function revoke({ id, name }) {
    const agreed = await confirmed({
      title: `Revoke ${name}?`,
      text: "Whatever holds it is locked out at once.",
      verb: "Revoke",
    });
    if (agreed && (await succeeds("revoke_token", { token: id }))) loaded.reload();
  }
  return html`<${Section} title="Tokens" about="Keys for this server's clients. None of them opens the console.">
    <${Loaded} from=${loaded}>${(tokens) => html`<ul class="card">
      ${tokens.map(
        (
          token,
        ) => html`<${Row} key=${token.id} lead=${KEY()} title=${token.name} about=${limitsOf(token)}>
        <${Button} kind="small" onClick=${() => revoke(token)}>Revoke<//>
      <//>`,
      )}
      ${!tokens.length && html`<li class="row muted"><span>None yet. <code>toolcrib token show</code> prints the server's own key.</span></li>`}
    </ul>`}<//>
    <${Form} class="card padded stack" onSubmit=${create}>
      <div class="fields">
        <${Field} label="Name"><input name="name" required maxlength="100" placeholder="open-webui" /><//>
        <${Field} label="Folder"><input name="root" placeholder="All of the server's" /><//>
        <${Field} label="Mode"><${Select} name="mode" options=${TOKEN_MODES} /><//>
        <${Field} label="Lasts"><${Select} name="expires" options=${LIFETIMES} /><//>
      </div>
      <div><button class="button primary">Create a token</button></div>
    <//>
    ${
      made &&
      html`<${Dialog} title="Your new token" onClose=${() => setMade("")}>
      <p>Copy it now. It is shown only this once.</p>
      <div class="code"><pre class="output">${made}</pre><${CopyButton} text=${made} /></div>
    <//>`
    }
  <//>`;
}

export function Secrets() {
  const loaded = useLoad("secrets");
  async function save(fields) {
    const isSaved = await succeeds("set_secret", fields);
    if (isSaved) toast("Saved. Its value can't be shown again.");
    loaded.reload();
    return isSaved;
  }
  async function remove({ name }) {
    const text =
      "Its hosts and its saved value are forgotten. A line in a .env file stays until you delete it.";
    const agreed = await confirmed({ title: `Remove ${name}?`, text, verb: "Remove" });
    if (agreed && (await succeeds("remove_secret", { name }))) loaded.reload();
  }
  return html`<${Section} title="Secrets" about="Keys that a model can use by name but never see. Each goes only to its own hosts.">
    <${Loaded} from=${loaded}>${(secrets) => html`<ul class="card">
      ${secrets.map(
        (
          secret,
        ) => html`<${Row} key=${secret.name} lead=${KEY()} title=${html`<code>${secret.name}</code>`}
        about="${secret.hosts.join(", ") || "No host yet: its first use is asked"} · ${secret.place}">
        <${Button} kind="small" onClick=${() => remove(secret)}>Remove<//>
      <//>`,
      )}
      ${!secrets.length && html`<li class="row muted">None yet.</li>`}
    </ul>`}<//>
    <${Form} class="card padded stack" onSubmit=${save}>
      <div class="fields">
        <${Field} label="Name"><input name="name" required placeholder="github_token" /><//>
        <${Field} label="Value"><input name="value" type="password" required autocomplete="new-password" /><//>
        <${Field} label="Hosts"><input name="hosts" placeholder="api.github.com" /><//>
      </div>
      <div><button class="button primary">Save the secret</button></div>
    <//>
  <//>`;
}
