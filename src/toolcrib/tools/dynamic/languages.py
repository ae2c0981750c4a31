"""Reads the parameters of `run` from code without running it, and wraps the code for a call."""

import ast
import json
import re
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.tools.dynamic.scripts import Language, Script

MAX_CODE = 100_000
TEMPLATES = {
    "python": "def run(text: str, times: int = 2):\n    return text * times",
    "javascript": "function run({ text, times = 2 }) {\n  return text.repeat(times);\n}",
}
_JSON_TYPES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "list": "array",
    "dict": "object",
}
_JAVASCRIPT_TYPES = {"string": "string", "number": "number", "true": "boolean", "false": "boolean"}

# Under another __name__, so that a script's own demonstration doesn't run.
_PYTHON = """\
import inspect, json
scope = {{"__name__": "tool"}}
exec(compile({code!a}, {name!a}, "exec", dont_inherit=True), scope)
result = scope["run"](**json.loads({arguments!a}))
if inspect.iscoroutine(result):
    result = __import__("asyncio").run(result)
if result is not None:
    is_text = isinstance(result, str)
    print(result if is_text else json.dumps(result, ensure_ascii=False, default=str))
"""
_JAVASCRIPT = """\
{code}
;Promise.resolve(run({arguments})).then((result) => {{
  if (result != null) console.log(typeof result === "string" ? result : JSON.stringify(result));
}});
"""

_Parameters = dict[str, tuple[str | None, bool]]
"""Each one's JSON type if that is known, and whether it is required."""
_FREE_FORM: _Parameters = {}
"""`run(args)` takes one object, as Agentic Studio's dynamic tools do."""
_FREE_FORM_SCHEMA = {"properties": {"arguments": {"type": "object"}}, "additionalProperties": True}


def schema_of(code: str, language: Language) -> dict[str, Any]:
    if len(code) > MAX_CODE:
        raise ToolError(f"A tool's code is at most {MAX_CODE:,} characters.")
    found = _python_parameters(code) if language == "python" else _javascript_parameters(code)
    if found is None:
        raise ToolError(f"The code must define run, with named parameters:\n{TEMPLATES[language]}")
    if found is _FREE_FORM:
        return _FREE_FORM_SCHEMA
    return {
        "type": "object",
        "properties": {name: {"type": kind} if kind else {} for name, (kind, _) in found.items()},
        "required": [name for name, (_, required) in found.items() if required],
    }


def program_for(script: Script, arguments: dict[str, Any]) -> str:
    wrapper = _PYTHON if script.language == "python" else _JAVASCRIPT
    if script.schema == _FREE_FORM_SCHEMA:
        given = arguments.get("arguments", {})
        arguments = {"args": given} if script.language == "python" else given
    return wrapper.format(code=script.code, name=script.name, arguments=json.dumps(arguments))


def _python_parameters(code: str) -> _Parameters | None:
    try:
        compile(code, "tool", "exec", dont_inherit=True)
        statements = ast.parse(code).body
    except SyntaxError as error:
        raise ToolError(f"Line {error.lineno} is not valid Python: {error.msg}.") from None
    except (ValueError, RecursionError, MemoryError):
        raise ToolError("The code holds a NUL character, or is nested too deeply.") from None
    functions = (s for s in statements if isinstance(s, ast.FunctionDef | ast.AsyncFunctionDef))
    declared = {function.name: function.args for function in functions}.get("run")
    if declared is None or declared.posonlyargs or declared.vararg or declared.kwarg:
        return None
    defaults = [*[None] * (len(declared.args) - len(declared.defaults)), *declared.defaults]
    pairs = zip(declared.args + declared.kwonlyargs, defaults + declared.kw_defaults, strict=True)
    found = {each.arg: (_python_type(each, default), default is None) for each, default in pairs}
    return _FREE_FORM if list(found) == ["args"] and found["args"][0] in (None, "object") else found


def _python_type(parameter: ast.arg, default: ast.expr | None) -> str | None:
    if parameter.annotation:
        written = ast.unparse(parameter.annotation).lower()
        return _JSON_TYPES.get(re.sub(r"\[.*\]| \| none", "", written))
    is_constant = isinstance(default, ast.Constant)
    return _JSON_TYPES.get(type(getattr(default, "value", None)).__name__) if is_constant else None


def _javascript_parameters(code: str) -> _Parameters | None:
    import tree_sitter
    import tree_sitter_javascript

    grammar = tree_sitter.Language(tree_sitter_javascript.language())
    node = tree_sitter.Parser(grammar).parse(code.encode()).root_node
    if node.has_error:
        while faulty := next((child for child in node.children if child.has_error), None):
            node = faulty
        raise ToolError(f"Line {node.start_point.row + 1} is not valid JavaScript.")
    for statement in node.named_children:
        for each in (statement, *statement.named_children):
            function = each.child_by_field_name("value") or each
            name, declared = each.child_by_field_name("name"), function.child_by_field_name
            if name and name.text == b"run" and (parameters := declared("parameters")):
                return _destructured(parameters.named_children)
    return None


def _destructured(parameters: list[Any]) -> _Parameters | None:
    if not parameters:
        return {}
    pattern = parameters[0].child_by_field_name("left") or parameters[0]
    if pattern.text == b"args" and len(parameters) == 1:
        return _FREE_FORM
    if pattern.type != "object_pattern":
        return None
    found: _Parameters = {}
    for each in (child for child in pattern.named_children if child.type != "comment"):
        name = each.child_by_field_name("left") or each.child_by_field_name("key") or each
        default = each.child_by_field_name("right")
        found[name.text.decode()] = (default and _JAVASCRIPT_TYPES.get(default.type), not default)
    return found
