export const number = (value) => Math.round(value).toLocaleString();

export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

export function duration(milliseconds) {
  if (milliseconds < 1) return "<1 ms";
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

const CLOCK = new Intl.DateTimeFormat([], { timeStyle: "medium", hourCycle: "h23" });
const DAY = new Intl.DateTimeFormat([], { dateStyle: "medium" });

export const clock = (seconds) => CLOCK.format(seconds * 1000);

export function day(seconds) {
  const text = DAY.format(seconds * 1000);
  return text === DAY.format(Date.now()) ? "Today" : text;
}

export const lastPart = (path) => path.split(/[/\\]/).filter(Boolean).at(-1) ?? path;

export const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
