import { shared, toast } from "./state.js";
import { useEffect, useState } from "./ui.js";

const KEY = "toolcrib.key";
const RETRY_MILLISECONDS = 2000;
const HIDDEN_TAB_MILLISECONDS = 2000;

/** "starting", "in", "out" or "offline". */
export const connection = shared("starting");
/** What the server says has happened, which pages reload by. */
export const pulse = shared(null);

export class Unreachable extends Error {}

export async function api(action, given = {}, { signal, key } = {}) {
  const headers = { "X-Console-Key": key ?? localStorage.getItem(KEY) ?? "" };
  const request = { method: "POST", headers, body: JSON.stringify(given), signal };
  const cutOff = () =>
    Promise.reject(new Unreachable("toolcrib can't be reached. Is the server still running?"));
  const response = await fetch(`/console/api/${action}`, request).catch(cutOff);
  if (response.ok) return response.json().catch(cutOff);
  if (response.status === 401 && !key) connection.set("out");
  const reply = await response.json().catch(() => null);
  throw new Error(reply?.error?.message ?? `The server answered ${response.status}.`);
}

/** For buttons. Shows a failure, and returns undefined for it. */
export async function attempt(action, given) {
  try {
    return await api(action, given);
  } catch (error) {
    toast(error.message, { kind: "error" });
  }
}

export const succeeds = async (action, given) => (await attempt(action, given)) !== undefined;
export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** A browser has six connections to a server for all its tabs, so a hidden one holds none open. */
export async function untilVisible() {
  while (document.hidden)
    await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
}

let visibility = new AbortController();
document.addEventListener("visibilitychange", () => {
  visibility.abort();
  visibility = new AbortController();
});

/** A signal that aborts when the tab is hidden or shown. */
export const visibilityChange = () => visibility.signal;

/** Loads again when `given` or `version` changes. The old data stays on show meanwhile. */
export function useLoad(action, given = {}, version = "") {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let isWanted = true;
    api(action, given).then(
      (data) => isWanted && setState({ data }),
      (error) => isWanted && setState({ error: error.message }),
    );
    return () => (isWanted = false);
  }, [action, JSON.stringify([given, version]), round]);
  return { ...state, reload: () => setRound((count) => count + 1) };
}

export async function signIn(code) {
  localStorage.setItem(KEY, await api("sign_in", {}, { key: code }));
}

export async function signOut() {
  await attempt("sign_out");
  localStorage.removeItem(KEY);
  location.reload();
}

/** Returns when the browser is no longer signed in. */
export async function followPulse() {
  connection.set(localStorage.getItem(KEY) ? "starting" : "out");
  while (connection.get() !== "out") {
    const signal = visibilityChange();
    const seen = connection.get() === "in" && !document.hidden ? pulse.get() : null;
    try {
      pulse.set(await api("pulse", { seen }, { signal }));
      connection.set("in");
      if (document.hidden) await pause(HIDDEN_TAB_MILLISECONDS);
    } catch {
      if (connection.get() === "out" || signal.aborted) continue;
      connection.set("offline");
      await pause(RETRY_MILLISECONDS);
    }
  }
}
