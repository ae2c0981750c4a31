"""Checking JSON, YAML and TOML files."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.structured.keys import written
from toolcrib.formats.structured.syntax import syntax_name
from toolcrib.text.decoding import decode
from toolcrib.text.display import one_line
from toolcrib.tools.data.documents import read_document
from toolcrib.values import parse_json

MAX_PROBLEMS = 50
_PATTERN_SECONDS = 1


@tool(
    Effect.READS,
    keywords="json yaml toml check valid syntax schema lint well-formed",
    examples=[("Is compose.yaml valid?", {"path": "compose.yaml"})],
    verbatim=True,
)
def data_validate(context: Context, path: str, schema: str = "") -> Result:
    """Check a JSON, YAML or TOML file's syntax, and that it fits a JSON Schema.

    Args:
        path: The file.
        schema: A schema's file, or the schema itself as JSON.
    """
    file = context.files.locate(path)
    document = read_document(context, file)
    syntax = syntax_name(file.path).upper()
    if syntax == "JSON":
        with context.files.open(file) as stream:
            syntax += _leniency(decode(stream.read()))
    problems = _problems(document, _schema(context, schema)) if schema else []
    data = {"path": file.name, "valid": not problems, "problems": problems}
    if problems:
        return Result("\n".join([f"{file.name} does not fit the schema:", *problems]), data)
    return Result(f"{file.name} is valid {syntax}{', and fits the schema' * bool(schema)}.", data)


def _leniency(text: str) -> str:
    import msgspec

    try:
        msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        return f" only to readers that allow comments and trailing commas ({error})"
    return ""


def _schema(context: Context, schema: str) -> Any:
    if not schema.lstrip().startswith("{"):
        return read_document(context, context.files.locate(schema))
    try:
        return parse_json(schema)
    except ValueError as error:
        raise ToolError(f"The schema is not valid JSON: {error}.") from None


def _problems(document: Any, schema: Any) -> list[str]:
    import jsonschema
    import regex
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    def timed_pattern(_: Any, pattern: str, value: Any, __: Any) -> Iterator[Any]:
        if isinstance(value, str) and not regex.search(pattern, value, timeout=_PATTERN_SECONDS):
            yield jsonschema.ValidationError(f"{value!r} does not match {pattern!r}")

    draft: Any = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    extend: Any = jsonschema.validators.extend
    try:
        draft.check_schema(schema)
        # An empty registry: by default, a $ref would be fetched from any URL or file.
        validator = extend(draft, {"pattern": timed_pattern})(
            schema, registry=Registry(), format_checker=draft.FORMAT_CHECKER
        )
        errors = list(islice(validator.iter_errors(document), MAX_PROBLEMS))
    except jsonschema.SchemaError as error:
        raise ToolError(f"The schema is not valid: {one_line(error.message, 200)}.") from None
    except Unresolvable as error:
        raise ToolError(f"The schema refers to {error.ref}, which is not in it.") from None
    except (RecursionError, TimeoutError):
        raise ToolError("The schema loops, or has a pattern that takes too long.") from None
    return [
        f"{written(tuple(error.absolute_path)) or 'top level'}: {one_line(error.message, 200)}"
        for error in errors
    ]
