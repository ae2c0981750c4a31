import { useLoad } from "../lib/api.js";
import { html, useMemo } from "../lib/ui.js";
import { lexer } from "../vendor/marked.js";
import { CopyButton } from "./basics.js";

const LONGEST_PARSED = 100_000;
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };
const WEB_LINK = /^(https?:\/\/|mailto:)/i;
const INLINE_PICTURE = /^data:image\/(png|jpeg|gif|webp);base64,/;

const unescaped = (text) =>
  text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (_, name) => ENTITIES[name]);
const nodes = (tokens) => tokens.map((token) => (NODES[token.type] ?? raw)(token));
const raw = (token) => (token.block ? html`<p class="raw">${token.raw}</p>` : token.raw);
const within = (tag) => (token) => html`<${tag}>${nodes(token.tokens)}<//>`;

function link(href, label) {
  if (!WEB_LINK.test(href)) return label;
  return html`<a href=${href} title=${href} target="_blank" rel="noopener noreferrer">${label}</a>`;
}

function WorkspacePicture({ path, alt }) {
  const { data } = useLoad("picture", { path });
  return data ? html`<img class="picture" src=${data} alt=${alt} />` : `[${alt || path}]`;
}

/** Fetching a remote picture would carry whatever the model put in its address to that host. */
function picture({ href, text }) {
  if (INLINE_PICTURE.test(href)) return html`<img class="picture" src=${href} alt=${text} />`;
  if (WEB_LINK.test(href)) return link(href, `[Remote picture${text && `: ${text}`}]`);
  return html`<${WorkspacePicture} path=${href} alt=${text} />`;
}

function table({ header, rows }) {
  const cells = (tag, row) =>
    row.map((cell) => html`<${tag} class=${cell.align}>${nodes(cell.tokens)}<//>`);
  return html`<div class="scrolls" tabindex="0"><table>
    <thead><tr>${cells("th", header)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${cells("td", row)}</tr>`)}</tbody>
  </table></div>`;
}

/** A token with no entry here, such as HTML, is shown as it was written. */
const NODES = {
  space: () => null,
  def: () => null,
  text: (token) => (token.tokens ? nodes(token.tokens) : unescaped(token.text)),
  escape: (token) => token.text,
  paragraph: within("p"),
  blockquote: within("blockquote"),
  strong: within("strong"),
  em: within("em"),
  del: within("del"),
  list_item: within("li"),
  heading: (token) => within(`h${Math.min(token.depth + 2, 6)}`)(token),
  br: () => html`<br />`,
  hr: () => html`<hr />`,
  checkbox: (token) => (token.checked ? "☑ " : "☐ "),
  codespan: (token) => html`<code>${token.text}</code>`,
  code: ({ text }) =>
    html`<div class="code"><pre class="output">${text}</pre><${CopyButton} text=${text} /></div>`,
  list: (token) =>
    html`<${token.ordered ? "ol" : "ul"} start=${token.start || undefined}>${nodes(token.items)}<//>`,
  link: (token) => link(token.href, nodes(token.tokens)),
  image: picture,
  table,
};

function parsed(text) {
  const plain = html`<p class="raw">${text}</p>`;
  try {
    return text.length > LONGEST_PARSED ? plain : nodes(lexer(text, { gfm: true, breaks: true }));
  } catch {
    return plain; // It is nested too deeply.
  }
}

export const Markdown = ({ text }) =>
  html`<div class="markdown">${useMemo(() => parsed(text), [text])}</div>`;
