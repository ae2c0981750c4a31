import { useEffect, useState } from "./ui.js";

/** A value that any component can follow with `use()`. */
export function shared(value) {
  const followers = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      followers.forEach((follow) => follow(value));
    },
    use() {
      const [, follow] = useState(value);
      useEffect(() => {
        followers.add(follow);
        follow(value);
        return () => followers.delete(follow);
      }, []);
      return value;
    },
  };
}

/** The address after `#/`, as its parts. */
const partsOfAddress = () => location.hash.split("/").slice(1);
export const route = shared(partsOfAddress());
addEventListener("hashchange", () => route.set(partsOfAddress()));

export function go(...parts) {
  location.hash = `#/${parts.join("/")}`;
}

export const toasts = shared([]);
const TOAST_SECONDS = { done: 6, error: 15 };
let toastCount = 0;

/** `action` is a label and what its button does. */
export function toast(text, { kind = "done", action } = {}) {
  const id = ++toastCount;
  const close = () => toasts.set(toasts.get().filter((each) => each.id !== id));
  toasts.set([...toasts.get().slice(-2), { id, text, kind, action, close }]);
  setTimeout(close, TOAST_SECONDS[kind] * 1000);
}

export const question = shared(null);

/** Resolves to whether the owner agreed. */
export function confirmed({ title, text, verb }) {
  return new Promise((answer) => question.set({ title, text, verb, answer }));
}
