import { attempt, pulse, succeeds, useLoad } from "../lib/api.js";
import { askToNotify, permission } from "../lib/notify.js";
import { toast } from "../lib/state.js";
import { html } from "../lib/ui.js";
import { Button, Empty, Loaded, Page, Row, Section } from "../parts/basics.js";
import { Arguments } from "../parts/calls.js";
import { kindInWords, Need } from "../parts/need.js";

function report(answer, outcome) {
  if (answer === "no") toast("Denied.");
  else if (!outcome)
    toast("Allowed. It runs when the model repeats the call, so tell it to go on.");
  else if (outcome.approval) toast("Allowed, but it needs one more answer.");
  else toast(outcome.result.split("\n")[0], { kind: outcome.ok ? "done" : "error" });
}

function Pending({ approval, place, onAnswered }) {
  async function answer(given) {
    const outcome = await attempt("answer_approval", { approval: approval.id, answer: given });
    if (outcome !== undefined) report(given, outcome);
    onAnswered();
  }
  return html`<${Need} need=${approval} place=${place} onAnswer=${answer}>
    <details>
      <summary class="muted small">Request ${approval.id}: <code>${approval.tool}</code> in ${approval.roots.join(", ")}</summary>
      <${Arguments} values=${approval.arguments} />
    </details>
  <//>`;
}

function Grants({ grants, onRevoked }) {
  const revoke = async (grant) => (await succeeds("revoke_grant", { grant })) && onRevoked();
  return html`<${Section} title="Always allowed" about="What you chose to have remembered. Revoke one, and you are asked again.">
    <ul class="card">
      ${grants.map(
        ({ id, kind, scope }) => html`
        <${Row} key=${id} title=${html`<code>${scope}</code>`} about=${kindInWords(kind)}>
          <${Button} kind="small" onClick=${() => revoke(id)}>Revoke<//>
        <//>`,
      )}
      ${!grants.length && html`<li class="row muted">Nothing is remembered.</li>`}
    </ul>
  <//>`;
}

export function Approvals() {
  const loaded = useLoad("approvals", {}, pulse.use().approvals);
  const notify =
    permission.use() === "default" &&
    html`<${Button} icon="bell" onClick=${askToNotify}>Notify me<//>`;
  return html`<${Page} title="Approvals" about="What can't be undone, or could leak, waits for you here." actions=${notify}>
    <${Loaded} from=${loaded}>${({ pending, grants }) => html`
      ${pending.map(
        (approval, place) => html`
        <${Pending} key=${approval.id} approval=${approval} place=${place} onAnswered=${loaded.reload} />`,
      )}
      ${
        !pending.length &&
        html`<${Empty} icon="approvals" title="Nothing is waiting">
        When a model needs your approval, in any host, its request shows here.
      <//>`
      }
      <${Grants} grants=${grants} onRevoked=${loaded.reload} />`}
    <//>
  <//>`;
}
