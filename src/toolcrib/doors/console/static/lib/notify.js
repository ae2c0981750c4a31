import { api } from "./api.js";
import { go, shared } from "./state.js";

export const permission = shared(globalThis.Notification?.permission ?? "denied");

export async function askToNotify() {
  permission.set(await Notification.requestPermission());
}

let announced = null;

/** Tells an owner who is working in another window. What waited at the start is not news. */
export async function announce(waiting) {
  const fresh = announced ? waiting.filter((id) => !announced.includes(id)) : [];
  announced = waiting;
  if (!fresh.length || permission.get() !== "granted" || document.hasFocus()) return;
  const { pending } = await api("approvals");
  const body = pending.find((each) => each.id === fresh.at(-1))?.summary;
  // A click only opens the page: the answer is given where the whole request shows.
  const notice = new Notification("toolcrib is waiting for you", { body, tag: "approval" });
  notice.onclick = () => {
    focus();
    go("approvals");
  };
}
