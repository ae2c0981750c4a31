"""An AnythingLLM skill's `plugin.json`, read as loosely as AnythingLLM reads it."""

from contextlib import suppress
from typing import Any

import msgspec

from toolcrib.core.described import DescribedTool
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect
from toolcrib.errors import SetupError
from toolcrib.extensions.records import Offer
from toolcrib.text.wording import did_you_mean, listed
from toolcrib.values import parse_json


class _Entrypoint(msgspec.Struct):
    params: dict[str, Any] | None = None


class Manifest(msgspec.Struct, rename={"hub_id": "hubId"}):
    hub_id: str = ""
    name: str = ""
    description: str = ""
    entrypoint: _Entrypoint | None = None
    setup_args: dict[str, dict[str, Any]] | None = None
    examples: list[dict[str, Any]] | None = None

    @classmethod
    def of(cls, config: Any) -> "Manifest":
        try:
            return msgspec.convert(config, cls)
        except msgspec.ValidationError as error:
            raise SetupError(f"plugin.json is not a skill's: {error}.") from None

    def offer(self, name: str) -> Offer:
        examples = {}
        for example in self.examples or ():
            with suppress(KeyError, TypeError, ValueError):
                call = example["call"]
                examples[str(example["prompt"])] = dict(
                    parse_json(call) if isinstance(call, str) else call
                )
        schema = {"properties": (self.entrypoint and self.entrypoint.params) or {}}
        description = self.description or self.name or name
        # The guided loop runs a tool only for one of its own words, so the verbs must be there.
        openings = dict.fromkeys(word for each in examples for word in each.lower().split()[:1])
        keywords = " ".join([self.name, *openings]).strip()
        return Offer(name, self.hub_id, description, schema, Effect.RUNS, keywords, examples)

    def runtime_args(self, given: dict[str, str]) -> dict[str, Any]:
        declared = self.setup_args or {}
        values = {
            name: next((each[key] for key in ("value", "default") if _is_set(each.get(key))), None)
            for name, each in declared.items()
        }
        typed = DescribedTool(
            Result, Effect.READS, title="", description="", input_schema={"properties": declared}
        ).parameters
        for name, text in given.items():
            if name not in declared:
                raise SetupError(f"The skill has no setting {name}.{did_you_mean(name, declared)}")
            try:
                values[name] = typed[name].type.convert(text)
            except ValueError:
                raise SetupError(f"{name} must be {typed[name].type.description}.") from None
        required = (name for name, each in declared.items() if each.get("required"))
        if lacking := [name for name in required if not _is_set(values[name])]:
            raise SetupError(f"The skill needs {listed(lacking)}. Give each with --set NAME.")
        return values


def _is_set(value: Any) -> bool:
    return value is not None and value != ""
