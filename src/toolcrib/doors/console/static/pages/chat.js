import {
  api,
  attempt,
  pause,
  pulse,
  succeeds,
  Unreachable,
  untilVisible,
  useLoad,
  visibilityChange,
} from "../lib/api.js";
import { go, toast } from "../lib/state.js";
import { html, useEffect, useLayoutEffect, useMemo, useRef, useState } from "../lib/ui.js";
import { lastPart } from "../lib/words.js";
import { Button, Note, Select, Sentence } from "../parts/basics.js";
import { Exchange, exchangesOf } from "./exchange.js";

const STARTERS = [
  "What is in this folder?",
  "Show my todo list",
  "Create notes.md saying hello",
  "What have you changed so far?",
];
const NEAR_THE_END_PIXELS = 120;
let lastChat = "";

function useEvents(chat) {
  const [events, setEvents] = useState([]);
  useEffect(() => {
    const stop = new AbortController();
    async function follow(seen = []) {
      while (!stop.signal.aborted) {
        try {
          await untilVisible();
          const signal = AbortSignal.any([stop.signal, visibilityChange()]);
          const news = await api("chat_events", { chat, after: seen.length }, { signal });
          setEvents((seen = [...seen, ...news]));
        } catch (error) {
          if (!(error instanceof Unreachable)) throw error;
          await pause(1000);
        }
      }
    }
    if (chat)
      follow().catch((error) => (toast(error.message, { kind: "error" }), go("chat", "new")));
    return () => stop.abort();
  }, [chat]);
  return events;
}

function Composer({ isBusy, onSend, onStop }) {
  const [text, setText] = useState("");
  const box = useRef();
  useEffect(() => box.current.focus(), []);
  async function send() {
    if (isBusy || !text.trim()) return;
    setText("");
    if (!(await onSend(text))) setText(text);
  }
  function onKeyDown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  }
  return html`<div class="composer">
    <textarea ref=${box} rows=${Math.min(text.split("\n").length, 8)} aria-label="Message" value=${text}
      placeholder="Ask, or say what to do" onKeyDown=${onKeyDown} onInput=${(event) => setText(event.target.value)} />
    ${
      isBusy
        ? html`<${Button} icon="stop" label="Stop" onClick=${onStop} />`
        : html`<${Button} kind="primary" icon="send" label="Send" disabled=${!text.trim()} onClick=${send} />`
    }
  </div>`;
}

function Welcome({ models, onSend }) {
  const folders = pulse.use().roots.map(lastPart).join(", ");
  return html`<div class="welcome">
    <img src="/console/icon.svg" alt="" />
    <h2>What shall we do in ${folders}?</h2>
    <p class="muted">You see each step. Changes to files can be undone.</p>
    ${models?.problem && html`<${Note}><${Sentence} text=${models.problem} /> <a href="#/setup">Choose a model.</a><//>`}
    ${
      models?.download &&
      html`<${Note} tone="warn">
      No model server is running, so your first message downloads <code>${models.download}</code>. <a href="#/setup">Or name a server.</a>
    <//>`
    }
    <div class="starters">${STARTERS.map((text) => html`<${Button} onClick=${() => onSend(text)}>${text}<//>`)}</div>
  </div>`;
}

function ModelPicker({ models: { data, reload } }) {
  if (!data) return null;
  const options = data.choices.map(({ value, label }) => [value, label]);
  if (data.chosen && !options.some(([value]) => value === data.chosen))
    options.unshift([data.chosen, lastPart(data.chosen)]);
  const automatic = data.name && !data.chosen ? `Automatic: ${data.name}` : "Automatic";
  const pick = async (model) => (
    await succeeds("change_settings", { values: { model } }),
    reload()
  );
  return html`<${Select} label="Model" value=${data.chosen} options=${[["", automatic], ...options]} onPick=${pick} />`;
}

function Thread({ chat, models }) {
  const events = useEvents(chat);
  const exchanges = useMemo(() => exchangesOf(events), [events]);
  const scroller = useRef();
  const follows = useRef(true);
  useLayoutEffect(() => {
    const element = scroller.current;
    const observer = new ResizeObserver(
      () => follows.current && element.scrollTo(0, element.scrollHeight),
    );
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, []);
  function onScroll({ target }) {
    follows.current =
      target.scrollHeight - target.scrollTop - target.clientHeight < NEAR_THE_END_PIXELS;
  }
  async function send(text) {
    follows.current = true;
    const started = await attempt("chat_send", { text, chat });
    if (started) go("chat", started);
    return started;
  }
  return html`
    <div class="thread" ref=${scroller} onScroll=${onScroll}><div>
      ${exchanges.map((exchange) => html`<${Exchange} chat=${chat} ...${exchange} />`)}
      ${!chat && html`<${Welcome} models=${models} onSend=${send} />`}
    </div></div>
    <${Composer} isBusy=${exchanges.length > 0 && !exchanges.at(-1).end} onSend=${send} onStop=${() => attempt("chat_stop", { chat })} />`;
}

export function Chat({ parts: [named] }) {
  const chat = named === "new" ? "" : (named ?? pulse.get().asking[0] ?? lastChat);
  lastChat = chat;
  const models = useLoad("models");
  const chats = (useLoad("chats", {}, chat).data ?? []).map(({ id, title }) => [id, title]);
  return html`<div class="chat">
    <header>
      <h1>Chat</h1>
      ${chats.length > 0 && html`<${Select} label="Chat" value=${chat || "new"} options=${[["new", "New chat"], ...chats]} onPick=${(id) => go("chat", id)} />`}
      <span class="grow" />
      <${ModelPicker} models=${models} />
      <${Button} icon="plus" label="New chat" onClick=${() => go("chat", "new")} />
    </header>
    <${Thread} key=${chat} chat=${chat} models=${models.data} />
  </div>`;
}
