import { api, pause, pulse } from "../lib/api.js";
import { useEffect, useState } from "../lib/ui.js";

const PAGE = 100;
const MOST_ROWS = 1000;
const REFRESH_MILLISECONDS = 200;

/** The calls that match one filter, newest first, kept up to date. */
class Timeline {
  state = { calls: [], before: 0, isSearching: true, error: "" };
  #latest = 0;
  #journal = pulse.get().journal;
  #work = Promise.resolve();
  #isRefreshQueued = false;
  #isClosed = false;

  constructor(filter, onChange) {
    this.filter = filter;
    this.onChange = onChange;
  }

  close() {
    this.#isClosed = true;
  }

  /** The server reads a stretch of the log at a time, so a rare word takes several requests. */
  loadOlder() {
    this.#queue(async () => {
      const wanted = this.state.calls.length + PAGE;
      this.#set({ isSearching: true });
      do {
        const page = await api("calls", { ...this.filter, before: this.state.before });
        this.#latest ||= page.latest;
        this.#set({ calls: [...this.state.calls, ...page.calls], before: page.before });
      } while (this.state.before && this.state.calls.length < wanted && !this.#isClosed);
      this.#set({ isSearching: false });
    });
  }

  refresh() {
    if (this.#isRefreshQueued) return;
    this.#isRefreshQueued = true;
    this.#queue(async () => {
      this.#isRefreshQueued = false;
      const { call, journal } = pulse.get();
      if (call > this.#latest) await this.#loadNewer();
      if (journal !== this.#journal) await this.#loadChangeStates();
      this.#journal = journal;
      await pause(REFRESH_MILLISECONDS);
    });
  }

  async #loadNewer() {
    const page = await api("calls", { ...this.filter, after: this.#latest });
    this.#latest = page.latest;
    // More than a page of news leaves a gap, so the list then starts anew.
    if (page.before) return this.#set({ calls: page.calls, before: page.before });
    const all = [...page.calls, ...this.state.calls];
    const calls = all.slice(0, Math.max(MOST_ROWS, this.state.calls.length));
    this.#set({ calls, before: calls.length < all.length ? calls.at(-1).id : this.state.before });
  }

  async #loadChangeStates() {
    const changing = this.state.calls.filter((call) => call.change).map((call) => call.id);
    const states = await api("change_states", { calls: changing });
    const current = (call) => (call.id in states ? { ...call, change: states[call.id] } : call);
    this.#set({ calls: this.state.calls.map(current) });
  }

  #queue(step) {
    this.#work = this.#work
      .then(step)
      .catch((error) => this.#set({ error: error.message, isSearching: false }));
  }

  #set(changes) {
    this.state = { ...this.state, error: "", ...changes };
    if (!this.#isClosed) this.onChange({ ...this.state, timeline: this });
  }
}

export function useTimeline(filter) {
  const [state, setState] = useState({ calls: [], isSearching: true });
  const { call, journal } = pulse.use();
  useEffect(() => {
    const timeline = new Timeline(filter, setState);
    timeline.loadOlder();
    return () => timeline.close();
  }, [JSON.stringify(filter)]);
  useEffect(() => state.timeline?.refresh(), [state.timeline, call, journal]);
  return state;
}
