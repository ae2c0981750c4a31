import { html } from "../lib/ui.js";

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const PATHS = {
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  activity: "M3 12h4l3-7 4 14 3-7h4",
  approvals: "M12 3l8 3v6c0 4-3 8-8 9-5-1-8-5-8-9V6zM9 12l2 2 4-4",
  tools: "M3 9h18v11H3zM9 9V5h6v4M3 14h18M9 12v4M15 12v4",
  library: "M5 19V6a3 3 0 0 1 3-3h11v14H7a2 2 0 0 0 0 4h12M9 8h6",
  setup: "M4 7h9M17 7h3M4 17h3M11 17h9M13 4h4v6h-4zM7 14h4v6H7z",
  ok: "M5 13l4 4L19 7",
  close: "M6 6l12 12M18 6L6 18",
  refused: `${CIRCLE}M6 6l12 12`,
  asked: `${CIRCLE}M12 7v5l3 2`,
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
  undo: "M8 5L4 9l4 4M4 9h11a5 5 0 0 1 0 10h-5",
  open: "M9 6l6 6-6 6",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7 7h10v10H7z",
  plus: "M12 5v14M5 12h14",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5",
  folder: "M3 5h6l2 3h10v11H3z",
  edit: "M4 20l1-4L17 4l3 3L8 19zM14 7l3 3",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  bell: "M5 17l1-2v-5a6 6 0 0 1 12 0v5l1 2zM10 20h4",
  theme: `${CIRCLE}M12 3v18M12 8h8M12 12h9M12 16h8`,
  out: "M10 4H4v16h6M9 12h12M17 8l4 4-4 4",
  key: "M8 11a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 12l9-8M17 7l3 3",
  plug: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  terminal: "M3 5h18v14H3zM7 10l3 2-3 2M13 15h4",
};

export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
