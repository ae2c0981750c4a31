// Runs one call of an AnythingLLM skill, and talks to toolcrib in lines of JSON.
// Nothing here is a guard: the skill shares this process, and Deno's permissions confine both.
import { createRequire } from "node:module";
import process from "node:process";
import { createInterface } from "node:readline";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const receive = async () => JSON.parse((await lines.next()).value);
const { mark, handler, config, runtimeArgs, args } = await receive();

function send(kind, value) {
  let rest = new TextEncoder().encode(`\n${mark}${JSON.stringify({ kind, value })}\n`);
  while (rest.length) rest = rest.subarray(Deno.stdout.writeSync(rest));
}

// Answers come in the order of the questions.
function ask(kind, value) {
  send(kind, value);
  return receive();
}

const introspect = (text) => send("progress", String(text));
const logger = console.error;

try {
  const { runtime } = createRequire(handler)(handler);
  if (typeof runtime?.handler !== "function") {
    throw new Error("handler.js does not export runtime.handler");
  }
  const skill = {
    name: config.hubId,
    description: config.description,
    examples: config.examples ?? [],
    parameters: { type: "object", properties: config.entrypoint?.params ?? {} },
    caller: "toolcrib",
    runtime: "docker",
    config,
    runtimeArgs,
    introspect,
    logger,
    super: { introspect, handlerProps: { log: logger } },
    webScraper: { getLinkContent: (url) => ask("page", String(url)) },
    ...runtime,
    requestToolApproval: (request) => ask("approval", request ?? {}),
  };
  send("result", await skill.handler(args));
} catch (error) {
  send("error", String(error?.message ?? error));
}
Deno.exit();
