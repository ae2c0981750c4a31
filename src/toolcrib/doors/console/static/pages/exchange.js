import { attempt } from "../lib/api.js";
import { html } from "../lib/ui.js";
import { counted } from "../lib/words.js";
import { Badge, CopyButton, Note, Sentence, Spinner } from "../parts/basics.js";
import { Arguments, Output, Pictures, Status, UndoButton } from "../parts/calls.js";
import { Markdown } from "../parts/markdown.js";
import { Need } from "../parts/need.js";

/** Folds a chat's events into exchanges: a question, and the blocks that answer it. */
export function exchangesOf(events) {
  const exchanges = [];
  for (const event of events) {
    if (event.type === "question") exchanges.push({ question: event.text, blocks: [] });
    const exchange = exchanges.at(-1);
    const { blocks } = exchange;
    const last = (type) => blocks.findLast((block) => block.type === type);
    if (event.type === "text" && blocks.at(-1)?.type === "text") last("text").text += event.text;
    else if (["text", "call", "need"].includes(event.type)) blocks.push({ ...event });
    else if (event.type === "result") last("call").outcome = event;
    else if (event.type === "answered") last("need").answer = event.answer;
    else if (event.type === "end") exchange.end = event;
    exchange.notice = event.type === "notice" ? event.text : "";
  }
  return exchanges;
}

function CallBlock({ tool, arguments: values, outcome, hasEnded }) {
  const status = outcome ? (outcome.ok ? "ok" : "failed") : hasEnded && "failed";
  return html`
    <details class="card chat-call">
      <summary class="call-line">
        <${Status} status=${status} /><span class="tool">${tool}</span>
        <span class="brief">${Object.values(values).join(" · ").slice(0, 200)}</span>
        ${outcome && html`<span class="figure wide-only">${counted(outcome.tokens, "token")}</span>`}
      </summary>
      <div class="detail"><${Arguments} values=${values} />${outcome && html`<${Output} text=${outcome.result} />`}</div>
    </details>
    <${Pictures} images=${outcome?.images} />`;
}

function NeedBlock({ chat, ...need }) {
  const verdict = { once: "Allowed once", always: "Always allowed", no: "Denied" }[need.answer];
  if (verdict) {
    return html`<p class="muted small"><${Badge} tone=${need.answer === "no" ? "bad" : "good"}>${verdict}<//> ${need.summary}</p>`;
  }
  const answer = (given) => attempt("chat_answer", { chat, event: need.event, answer: given });
  return html`<${Need} need=${need} onAnswer=${answer} />`;
}

/** An answer that is a tool's own result is no Markdown: `__init__.py` must keep its underscores. */
function TextBlock({ text, results }) {
  const isResult = results.some(
    (result) => text.trim() === result || (result.includes("\n") && text.includes(result)),
  );
  return isResult
    ? html`<div class="markdown"><p class="raw">${text.trim()}</p></div>`
    : html`<${Markdown} text=${text} />`;
}

const BLOCKS = { text: TextBlock, call: CallBlock, need: NeedBlock };

function Ending({ end, answer, chat }) {
  const facts = [
    end.remark,
    end.cut_off && "Cut off by the token limit",
    end.model,
    end.tokens && counted(end.tokens, "token"),
  ];
  return html`
    ${end.error && html`<${Note}><${Sentence} text=${end.error} /> <a href="#/setup">Check the model.</a><//>`}
    <footer class="muted small">
      ${answer && html`<${CopyButton} text=${answer} />`}
      <span class="grow">${facts.filter(Boolean).join(" · ")}</span>
      ${end.change && html`<a href="#/activity/${chat}">See the changes</a>`}
      ${end.change && html`<${UndoButton} change=${end.change} />`}
    </footer>`;
}

export function Exchange({ chat, question, blocks, notice, end }) {
  const answer = blocks
    .filter((block) => block.type === "text")
    .map((block) => block.text)
    .join("");
  const results = blocks
    .filter((block) => block.outcome)
    .map((block) => block.outcome.result.trim());
  const isAsking = blocks.at(-1)?.type === "need" && !blocks.at(-1).answer;
  return html`<div class="exchange">
    <div class="question">${question}</div>
    ${blocks.map((block) => html`<${BLOCKS[block.type]} ...${block} chat=${chat} results=${results} hasEnded=${Boolean(end)} />`)}
    ${end && html`<${Ending} end=${end} answer=${answer} chat=${chat} />`}
    ${!end && !isAsking && html`<div class="working muted small" role="status"><${Spinner} />${notice || "Working…"}</div>`}
  </div>`;
}
