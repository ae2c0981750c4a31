import { html } from "../lib/ui.js";

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const KINDS = { "+": "added", "-": "removed", " ": "same" };

export const isDiff = (text) => /^--- .*\n\+\+\+ .*\n@@ /.test(text);

/** Every line is shown, whatever it is: an approval may hide nothing. */
function* numbered(text) {
  let [before, after] = [0, 0];
  const lines = text.split("\n");
  for (const [at, line] of lines.entries()) {
    const hunk = HUNK.exec(line);
    const isName = [1, 2].some(
      (ahead) =>
        HUNK.test(lines[at + ahead] ?? "") &&
        lines[at + ahead - 2]?.startsWith("--- ") &&
        lines[at + ahead - 1].startsWith("+++ "),
    );
    const kind = !hunk && !isName && KINDS[line[0]];
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    if (!kind) {
      yield { kind: "heading", text: line };
      continue;
    }
    const numbers = [kind === "added" ? "" : before++, kind === "removed" ? "" : after++];
    yield { kind, numbers, sign: line[0], text: line.slice(1) };
  }
}

export const Diff = ({ text }) => html`
  <div class="diff" tabindex="0" role="group" aria-label="Differences">
    ${[...numbered(text)].map(
      ({ kind, numbers = [], sign, text: line }) => html`
      <div class=${kind}>
        <span class="number">${numbers[0]}</span><span class="number">${numbers[1]}</span>
        <span class="sign">${sign}</span><span class="line">${line}</span>
      </div>`,
    )}
  </div>`;
