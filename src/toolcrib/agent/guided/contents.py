"""What goes into a file: what was dictated, what a look-up gave, or what the model composes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from toolcrib.agent.guided.carrying import (
    has_a_finding,
    part_of_finding,
    refers_to_finding,
    with_finding,
)
from toolcrib.agent.guided.checking import unfounded
from toolcrib.agent.guided.copying import copied
from toolcrib.agent.guided.grammar import (
    DICTATION,
    POINTING_BACK,
    RECKONING,
    as_question,
    leans_on_context,
    main_verb,
    topic,
    word_set,
)
from toolcrib.agent.guided.grounding import Subject
from toolcrib.agent.guided.intent import QUESTION
from toolcrib.agent.guided.routing import route
from toolcrib.agent.guided.sentences import without_remarks
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.turn import GiveUp
from toolcrib.core.wordings import QUOTED

LookUp = Callable[[Step], Finding]

_LONGEST_COMPOSITION = 800
_TAKE_DOWN = "Give the exact text that is to go into the file."
_TAKE_DOWN_EXAMPLES = (
    ("Add call Sam about the van to todo.md", "call Sam about the van"),
    ("Make a file hi.txt with Good morning in it", "Good morning"),
    ("We are out of rice, put that on list.txt", "rice"),
    ("Append the line backup done at 6 to log.txt", "backup done at 6"),
)
_COMPOSE = "Write what is asked for. Give only the text itself, with no introduction."
_WRITING_VERB = re.compile(
    r"(?:save|write|put|store|add(?! up)|append|note|record|copy|create|make|extract|keep|log"
    r"|list|stick|jot|dump|pop|tack|paste|new)\b(?: down| just| only| with| containing)*\s*",
    re.IGNORECASE,
)
_AND_SAVE_IT = re.compile(
    r",? (?:and )?(?:save|put|store|write) (?:it|them)\W*$|, saved?$|,? \w+ goes\W*$"
)
_REFERENCE = re.compile(
    r"(?:it|him|them|that|this|those|these|its|their|his|her|the|what|who|which|how|when|where)\b",
    re.IGNORECASE,
)
_A_DESCRIPTION = re.compile(
    r"(?:the|today's|my|our|how|what|who) (?!words?\b|text|line|phrase|sentence|message|note"
    r"|number \d)"
    r"(?:(?!\b(?:is|are|was|were|has|have|will)\b).)*",
    re.IGNORECASE,
)
_RESULTS = word_set(
    "git_log git_status git_list math_calculate unit_convert date_calculate file_list file_find"
)
_A_PIECE_OF_WRITING = re.compile(
    r"(?:write|draft|compose)(?: me| us)? (?:an?|some|two|three|five) (?!line\b|note (?:saying"
    r"|that))\S+ ?",
    re.IGNORECASE,
)
_TO_BE_FOUND_OUT = re.compile(
    r"(?:what|who|when|where|which|how (?:much|many)) (?!(?:is|are|was|a|an|do|did|does)\b)", re.I
)
_BESIDE_A_QUOTE = re.compile(
    r"\b(?:just|only|the|a|single|sentence|phrase|line|text|words?)\b|[ .,:?]"
)
_A_LINE_WITH = re.compile(r"^an? (?:new )?(?:line|note|entry) (?:with|of|about|giving) ")
_NEXT_THING = re.compile(r",? and (?=(?:the|my|our) )")
_ONE_A_LINE = re.compile(
    r",? ?\(?\b(?:(?:each )?on (?:separate|(?:its|their) own|a (?:new|separate)) lines?"
    r"|one (?:\w+ )?(?:per|a|on each) line)\)?",
    re.IGNORECASE,
)
_ALL_OF_IT = word_set("result down copy")
_NOTHING_TO_SAY = word_set("empty blank new called named touch clear wipe")


@dataclass
class Contents:
    step: Step
    use: str
    target: Subject
    stretches: list[str]
    """The request, around the words that name the target."""
    look_up: LookUp

    def found(self) -> Finding:
        """Its value is the text. What it says is for the user."""
        step, before = self.step, self.step.before
        is_composed = self.use == "file_write/compose" or _A_PIECE_OF_WRITING.match(self._rest)
        if not step.pasted and refers_to_finding(step, self._rest):
            is_own_text = is_composed and not step.grounding.quotes
            text = self._composed() if is_own_text else with_finding(step, self._rest)
            return Finding("", value=text)
        if (dictated := self._dictated()) is not None:
            if _TO_BE_FOUND_OUT.match(dictated) and not (step.pasted or step.grounding.quotes):
                return self.look_up(step.reworded(dictated))
            return Finding("", value=self._laid_out(dictated))
        if (
            before.value
            and not self._sources
            and (not self._wanted or _REFERENCE.match(_A_LINE_WITH.sub("", self._wanted)))
        ):
            if before.is_whole and set(topic(self._wanted)) - _ALL_OF_IT:
                return self.look_up(self.step.reworded(f"{self._wanted} in it"))
            return Finding("", value=part_of_finding(step, self._wanted), is_cut=before.is_cut)
        if self._sources or self.use == "file_write/derived" or self._describes_a_result:
            return self._looked_up()
        if is_composed:
            return Finding("", value=self._composed())
        if set(topic(self._wanted)) - _NOTHING_TO_SAY:
            return Finding("", value=self._laid_out(self._taken_down()))
        return Finding("")

    def _taken_down(self) -> str:
        if _ONE_A_LINE.search(self._rest) and (
            items := re.search(r"(?:with|of) (.+,.+)", self._rest)
        ):
            return items[1]
        text, stretches = self.step.text, self.stretches
        request = without_remarks(text).request
        if request in text and not (POINTING_BACK.search(request) or leans_on_context(request)):
            from_request = self.step.reworded(text[text.index(request) :])
            stretches = from_request.grounding.without_phrase_of(self.target)
        taken = copied(self.step.turn, _TAKE_DOWN, _TAKE_DOWN_EXAMPLES, text, stretches)
        if taken.lower() == main_verb(text) or _REFERENCE.fullmatch(taken):
            raise GiveUp("Nothing was written: put the text in quotes.")
        return taken

    def _looked_up(self) -> Finding:
        """Of "my number and the date", a small model would give only one."""
        is_of_one_source = self._sources or RECKONING.search(self._wanted)
        things = [self._wanted] if is_of_one_source else _NEXT_THING.split(self._wanted)
        found = [self.look_up(self.step.reworded(thing)) for thing in things]
        return replace(Finding.joined(found), value="\n".join(each.value for each in found))

    def _laid_out(self, text: str) -> str:
        if "\n" in text or not _ONE_A_LINE.search(self.step.text):
            return text
        items = re.split(r",? and |[,;] ", _ONE_A_LINE.sub("", text).strip(" ,.:"))
        return "\n".join(items)

    @cached_property
    def _rest(self) -> str:
        return _AND_SAVE_IT.sub("", " ".join(filter(None, self.stretches)).strip(" ,"))

    @cached_property
    def _wanted(self) -> str:
        verb = _WRITING_VERB.match(self._rest)
        return self._rest[verb.end() if verb else 0 :].strip(" ,.?").removesuffix(" down")

    @cached_property
    def _sources(self) -> list[str]:
        """Other files and pages that the request draws on."""
        ground = self.step.grounding
        files = [each.typed for each in ground.certain if each.is_file and each != self.target]
        names = [name for name in files if "." in name or f"from the {name}" in self._rest]
        urls = [url for url in ground.urls if url != self._wanted]
        return [name for name in (*names, *urls) if name in self._rest]

    @property
    def _describes_a_result(self) -> bool:
        """As "the latest commit" and "divide 90 by 4" do, and "the door is open" does not."""
        if re.match(RECKONING.pattern + r" (?:up |of )?(?:my|the|our|all)\b", self._wanted, re.I):
            return True
        is_order = not _WRITING_VERB.match(self._rest) and bool(main_verb(self._rest))
        if not (is_order or _A_DESCRIPTION.fullmatch(self._wanted)):
            return False
        use = route(self.step.reworded(self._wanted), looking_only=True)
        return use in _RESULTS or (use == QUESTION and self.use == "file_write")

    def _dictated(self) -> str | None:
        if pasted := self.step.pasted:
            return (
                pasted[1:-1]
                if QUOTED.fullmatch(pasted) and pasted.count(pasted[0]) <= 2
                else pasted
            )
        quotes = self.step.grounding.quotes
        marker = DICTATION.search(self.step.text)
        if (
            marker
            and quotes
            and _BESIDE_A_QUOTE.sub("", QUOTED.sub("", self.stretches[-1].rpartition(marker[0])[2]))
        ):
            quotes = []  # They are only a part of what is dictated.
        sources = [name for name in self._sources if not any(name in quote for quote in quotes)]
        if quotes and not sources and self.use not in ("file_write/derived", "file_write/compose"):
            return "\n".join(quotes)
        for stretch in reversed(self.stretches):
            marker = DICTATION.search(f"{stretch} ")
            text = stretch[marker.end() :].lstrip(": ") if marker else ""
            # "Containing" also leads a description, as in "containing the total of a.csv".
            is_described = self._sources or self.use in ("file_write/derived", "file_write/compose")
            if marker and text.strip(" .") and not (is_described and "contain" in marker[0]):
                return "\n".join(quotes) or _without_full_stop(_AND_SAVE_IT.sub("", text))
        return None

    def _composed(self) -> str:
        # A program's language shows only in the file's name.
        is_prose = self.target.name.endswith((".txt", ".md"))
        is_bare = _WRITING_VERB.match(self._rest) and not self._wanted.startswith(("that", "which"))
        wish = f"Write {self._wanted}" if is_bare else self._rest
        wish = wish if is_prose and not wish.startswith("Write that") else self.step.text
        facts = ""
        if has_a_finding(self.step):
            facts = f"{as_question(self.step.earlier_words)} {self.step.before.value}"
        prompt = f"{facts}\n\n{wish}".strip()
        text = self.step.turn.write(
            _COMPOSE, prompt, max_tokens=_LONGEST_COMPOSITION, temperature=0
        )
        if facts and (unfounded(self.step.before.value, text) or _has_new_figures(text, prompt)):
            return facts
        code = re.search(r"```\w*\n(.*?)```", text, re.DOTALL)
        return code[1] if code else text


def _has_new_figures(text: str, prompt: str) -> bool:
    return any(fact.isdigit() for fact in unfounded(text, prompt))


def _without_full_stop(text: str) -> str:
    """A full stop after one phrase ends the request. After several sentences it ends the last."""
    text = re.sub(r" in it\.?$", "", text)
    return text if ". " in text else text.removesuffix(".")
