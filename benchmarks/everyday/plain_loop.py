"""A host's plain tool loop, with constrained decoding, over any MCP servers."""

import json
import os
import re

import httpx2

from toolcrib.agent.schemas import portable

_SYSTEM = """You help the user with their files. Paths are relative to their folder, which is
".". You have these tools:
{tools}
To use one, reply {{"name": ..., "arguments": {{...}}}}. Its result follows."""
_MAY_ANSWER = ' When you know the answer, reply {"answer": ...}.'
_ANSWER = {"type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]}
_LONGEST_RESULT_CHARACTERS = 5000
_LONGEST_REPLY = 200


def run_loop(model_url, servers, site, request, calls):
    """With `calls` 1, one call and then an answer. With more, the model may also answer early."""
    tools = {
        tool["name"]: (server, tool)
        for server in servers
        for tool in server.request("tools/list", {})["tools"]
    }
    listing = "\n".join(
        json.dumps(
            {key: tool[key] for key in ("name", "description", "inputSchema")},
            separators=(",", ":"),
        )
        for _, tool in tools.values()
    )
    system = _SYSTEM.format(tools=listing) + _MAY_ANSWER * (calls > 1)
    messages = [{"role": "system", "content": system}, {"role": "user", "content": request}]
    choices = [_call_schema(tool) for _, tool in tools.values()]
    report = {"steps": [], "tokens": 0}
    for number in range(calls):
        reply = _complete(
            model_url, messages, report, {"anyOf": choices + [_ANSWER] * bool(number)}
        )
        try:
            call = json.loads(reply)
        except ValueError:
            break
        if "answer" in call:
            return {**report, "answer": call["answer"]}
        report["steps"].append(call)
        text = _result(tools[call["name"]][0], call, site)
        follow_up = f"Result:\n{text[: _LONGEST_RESULT_CHARACTERS // min(calls, 2)]}"
        messages += [
            {"role": "assistant", "content": reply},
            {"role": "user", "content": follow_up},
        ]
    messages[-1]["content"] += f"\n\nNow answer in plain words: {request}"
    answer = _complete(model_url, messages, report, _ANSWER)
    return {**report, "answer": answer.partition(":")[2].strip(' "}\n')}


def _result(server, call, site):
    """The model makes up addresses, and the benchmark must reach no site but its own."""
    written = json.dumps(call).replace(site, "")
    is_fetch = re.search(r"fetch|web_|browser|http|api_|clone", written)
    if is_fetch and (site not in json.dumps(call) or "://" in written):
        return "That address could not be reached."
    result = server.request("tools/call", call)
    return "".join(part.get("text", "") for part in result["content"])


def _call_schema(tool):
    arguments = {**portable(tool["inputSchema"]), "additionalProperties": False}
    properties = {"name": {"const": tool["name"]}, "arguments": arguments}
    return {"type": "object", "properties": properties, "required": ["name", "arguments"]}


def _complete(model_url, messages, report, schema):
    body = {"messages": messages, "temperature": 0, "max_tokens": _LONGEST_REPLY}
    body["response_format"] = {
        "type": "json_schema",
        "json_schema": {"name": "reply", "schema": schema},
    }
    key = {"Authorization": f"Bearer {os.environ.get('TOOLCRIB_MODEL_API_KEY', 'none')}"}
    reply = httpx2.post(
        f"{model_url}/chat/completions", json=body, headers=key, timeout=900, trust_env=False
    ).json()
    if "error" in reply:
        return ""
    report["tokens"] += reply["usage"]["total_tokens"]
    return reply["choices"][0]["message"]["content"]
