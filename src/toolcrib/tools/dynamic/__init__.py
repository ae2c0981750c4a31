"""Tools that a model writes. They are kept for one workspace, and run in the sandbox."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from toolcrib.core.arguments import coerce
from toolcrib.core.context import Context
from toolcrib.core.described import DescribedTool
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.steps import Replace, SetScript
from toolcrib.tools.dynamic.scripts import Language, Script, Scripts

_NAME = re.compile(r"[a-z][a-z0-9_]{0,47}")
_LONGEST_DESCRIPTION = 1000
_DOUBLE = "def run(n: float):\n    return n * 2"


@tool(
    Effect.CHANGES,
    keywords="define author custom reusable own tool function scaffold template",
    examples=[
        (
            "Make a tool called double that doubles a number",
            {"name": "double", "description": "Double a number.", "code": _DOUBLE},
        )
    ],
    verbatim=True,
)
def dynamic_create(
    context: Context,
    name: str,
    description: str = "",
    code: str = "",
    language: Language = "python",
) -> Result:
    """Write a reusable tool. code defines run(...), which returns the result.

    Without code, this gives a template. A tool of the same name is replaced.

    Args:
        name: Lower-case letters, digits and underscores.
        description: What it does.
        code: Python's `def run(a: int, b: str = "")`, or JavaScript's `function run({a, b = ""})`.
        language: Its language.
    """
    from toolcrib.tools.dynamic.languages import TEMPLATES, schema_of

    name = _plain(name)
    if not code.strip():
        return Result(f"Nothing is saved yet. Call again with code such as:\n{TEMPLATES[language]}")
    if not 0 < len(description.strip()) <= _LONGEST_DESCRIPTION:
        raise ToolError(f"Give a description, of at most {_LONGEST_DESCRIPTION:,} characters.")
    scripts = _scripts(context)
    if name not in scripts.names() and (other := context.catalogue.lookup(name)):
        raise ToolError(f"There is a tool {other.name} already. Choose another name.")
    script = Script(name, description, language, code, schema_of(code, language))
    with _changing(context, "Keep", name, code):
        scripts.save(script)
    return Result(f"Saved {as_tool(script).usage}. dynamic_call runs it.", {"name": name})


@tool(Effect.READS, keywords="validate custom own tool syntax", verbatim=True)
def dynamic_check(
    context: Context, name: str = "", code: str = "", language: Language = "python"
) -> Result:
    """Check the code of a custom tool without running it.

    Args:
        name: A saved tool.
        code: Code that isn't saved yet, in place of name.
        language: The language of code.
    """
    from toolcrib.tools.dynamic.languages import schema_of

    if not (name or code):
        raise ToolError("Give name or code.")
    if not code:
        script = _scripts(context).get(_plain(name))
        code, language = script.code, script.language
    schema = schema_of(code, language)
    return Result(f"Valid. Arguments: {', '.join(schema['properties']) or 'none'}.", schema)


@tool(Effect.READS, keywords="custom own saved tools source", verbatim=True)
def dynamic_list(context: Context, name: str = "") -> Result:
    """List the custom tools that were written here, or show the code of one.

    Args:
        name: The tool to show.
    """
    context.files.conversation.read_private_data = True
    scripts = _scripts(context)
    if name:
        script = scripts.get(_plain(name))
        return Result(f"{_line(script)}\n{script.code}", {"code": script.code})
    found = scripts.all()
    text = "\n".join(map(_line, found)) or "There are none. dynamic_create writes one."
    return Result(text, {"tools": [script.name for script in found]})


@tool(Effect.RUNS, keywords="use custom own saved tool", verbatim=True)
def dynamic_call(context: Context, name: str, arguments: dict[str, Any] | None = None) -> Result:
    """Run a custom tool in the sandbox. What it changes can be undone.

    Args:
        name: The tool.
        arguments: Its arguments, as an object or as JSON text.
    """
    script = _scripts(context).get(_plain(name))
    return _run(context, script.name, coerce(as_tool(script), arguments or {}))


@tool(Effect.CHANGES, keywords="remove custom own saved tool", verbatim=True)
def dynamic_delete(context: Context, name: str, *, restore: bool = False) -> Result:
    """Delete a custom tool.

    Args:
        name: The tool.
        restore: Instead, bring back what was last deleted or replaced under this name.
    """
    name, scripts = _plain(name), _scripts(context)
    if restore:
        script = scripts.previous(name)
        with _changing(context, "Bring back", name, script.code):
            scripts.save(script)
        return Result(f"Brought back {name}.")
    with _changing(context, "Delete", name, scripts.get(name).code):
        scripts.retire(name)
    return Result(f"Deleted {name}. The same call with restore=true brings it back.")


def as_tool(script: Script) -> DescribedTool:
    return DescribedTool(
        lambda context, /, **arguments: _run(context, script.name, arguments),
        Effect.RUNS,
        title=script.name,
        description=script.description,
        input_schema=script.schema,
    )


def _run(context: Context, name: str, arguments: dict[str, Any]) -> Result:
    from toolcrib.tools.dynamic.languages import program_for
    from toolcrib.tools.shell.run import script_run

    script = _scripts(context).get(name)
    program = program_for(script, arguments)
    result = script_run.function(context, program, script.language, access="sandbox")
    assert isinstance(result, Result)
    return result


def _scripts(context: Context) -> Scripts:
    return Scripts(context.settings)


def _plain(name: str) -> str:
    plain = re.sub(r"[ -]", "_", name.strip().lower())
    if not _NAME.fullmatch(plain):
        raise ToolError("A name is up to 48 letters, digits and underscores, such as word_count.")
    return plain


def _line(script: Script) -> str:
    described = as_tool(script)
    return f"{described.usage}: {described.summary}"


@contextmanager
def _changing(context: Context, verb: str, name: str, code: str) -> Iterator[None]:
    """Asks first where the mode says so, and journals what the block does to the tool."""
    root, summary = context.settings.roots[0], f"{verb} the model's own tool {name}"
    context.require(Need(Kind.CHANGE, root, summary, code))
    file, blobs = _scripts(context).file(name), context.changes.journal.blobs
    before = blobs.keep_file(file) if file.exists() else None
    yield
    after = blobs.keep_file(file) if file.exists() else None
    step = SetScript(root, Replace(str(file), before, after, 0o600))
    context.changes.note(summary.lower(), [step])


TOOLS = (dynamic_create, dynamic_check, dynamic_list, dynamic_call, dynamic_delete)
