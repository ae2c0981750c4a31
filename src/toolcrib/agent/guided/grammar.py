"""The little English that the guided loop relies on."""

import re
from functools import cache

from toolcrib.core.wordings import QUOTED, wordings
from toolcrib.text.ranking import FILLER, words


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COURTESY = re.compile(
    r"(?:\W*(?:hey|hi|hello|ok|okay|oh|so|now|also|then|and|just|first|finally|next|afterwards"
    r"|after that|please|pls|kindly|quickly|lastly|quick question|go ahead and|let's|help me"
    r"|actually|ugh|hm+|um+|er|ah|oops|sorry|well|right|btw|wait|argh"
    r"|(?:can|could|would|will) (?:you|u)(?: possibly| be (?:able|so kind as|kind enough) to)?"
    r"|(?:do you|would you happen to) know|may i ask(?: you to)?|is it possible to"
    r"|(?:i(?:'d| would| should) (?:be \w+|(?:\w+ )?appreciate it)|it(?:'d| would) be \w+"
    r"|i(?: was)? wonder(?:ing|ed)?) (?:if|whether) you (?:could|would|might)"
    r"|(?:i am |i'm )?sorry to \w+ you,?(?: but)?"
    r"|i(?:'d| would| should)? (?:like|want|need)(?: you)? to)\b(?![\w'./-])[\s,:!]*)+",
    re.IGNORECASE,
)
_THANKS = re.compile(
    r"(?<![\s,.])(?:[\s,.]+(?:please|pls|for me|thanks|thank you|thx|will you"
    r"|would you|if you (?:can|could|would|don't mind\b[\w ]*)))+[\s.!?]*$",
    re.IGNORECASE,
)
_MINDING = re.compile(r"^(?:do you )?mind (\w+)ing\b", re.IGNORECASE)
_ALSO_MINDING = re.compile(r"(?:(?<=, )|(?<= and )|(?<= then ))(\w+)ing\b")
_QUESTION_WORDS = word_set(
    "what whats which who whos whom whose when whens where wheres why how hows is are was were do "
    "does did has have am should any anything"
)
_WANTING_TO_KNOW = re.compile(
    r"(?:(?:tell|telling|remind|show) (?:me|us)(?: of| again)?|let (?:me|us) know|know|check|see"
    r"|(?:find|work|figure) out|look up|i(?:'ve| have| had)? forg[eo]t(?:ten)?"
    r"|i (?:can't|cannot|don't) (?:remember|recall)|i(?: was|'m| am)? wonder(?:ing)?"
    r"|[\w ]{1,30}(?:(?:'s| is| was) asking| wants to know)),? "
    r"(?:(?:in|from|on) (?:\S+ ){1,4}?)?"
    r"(?=(?:wh(?:at|ich|o|om|ose|en|ere|y)s?|how|whether|if)\b)",
    re.IGNORECASE,
)
_HAVING_A_LOOK = re.compile(r"have an? (?:quick )?look\b", re.IGNORECASE)
_NO_QUESTION = re.compile(r"should be\b|do \w+ (?:it|them)\b", re.IGNORECASE)
_POLITE_QUESTION = re.compile(r"\b(?:can|could|would|will) (?:you|u)\b|\bmind\b", re.IGNORECASE)
_NOT_VERBS = word_set(
    "not no don top new just one every all everything somewhere somebody someone bulk good nice "
    "sorry thanks thank hello hi hey heya yo cheers morning lol goodbye oops total average mean "
    "square address files tl also according using if after before since while until going via "
    "over into under inside without got"
)
_NEGATION = re.compile(r"(?:don't|dont|do not|never|no need to)\b(?! forget| let| need)", re.I)
_HEDGE = re.compile(
    r"\b(?:if(?! you| possible| needed| necessary| that's)|unless|actually,? (?:no|don't)"
    r"|never ?mind|changed my mind|second thoughts?|scratch that|no,? wait|wait,? no"
    r"|not yet(?: though)?(?=[.!]|$)|but first|before (?:that|you do)"
    r"|(?<!tell me )(?<!me know )when i|once i|don't save)\b|\? no\b",
    re.IGNORECASE,
)
_PART_END = re.compile(r"[.?!;,:]\s+|\s+(?:and|then|so|but|-)\s+")

DICTATION = re.compile(
    r"(?:\b(?:saying|(?:that|which|to|should) (?:just )?(?:says?|reads?|contains?)|containing"
    r"|with (?:just )?the (?:text|words?|contents?|lines?|message|note)|remember that)\b:?"
    r"|, reading |(?:^|\.\w{1,4}|\b(?:line|text|this|following|entry|note|with|list)) ?:(?=\s))\s*",
    re.IGNORECASE,
)
"""What follows this is text to be taken down, not a further order."""
REMEMBERING = re.compile(
    r"(?:remember(?! wh| how)|memori[sz]e|(?:keep|bear) (?:that |this )?in mind"
    r"|don't (?:let me )?forget"
    r"|for future reference|make a mental note|note (?:to self|for later)|fyi"
    r"|(?:so )?you know(?: for \w+(?: time)?)?)\b",
    re.IGNORECASE,
)
ATTRIBUTES = "number|code|password|address|pin|email|id|date|price|fee|rate|version"
THAT_FILE = r"(?:it|there|(?:the|that) (?:copy|original|same file|new (?:one|file|copy))|that file)"
THEIR_FILE = re.compile(
    r"\b(?:of|to|on|in|update) (?:his|her|their) (?:file|card|order|ticket|record|page|notes)\b",
    re.I,
)
"""The file that is about whomever the request is about."""
_WHERE_FIRST = re.compile(
    rf"^(?:in|on|at|inside) (?:{THAT_FILE}|(?:\w+ ){{0,4}}\S+\.\w+"
    r"|(?:the|my) \w+ (?:file|list))(?: |$)",
    re.IGNORECASE,
)
POINTING_BACK = re.compile(
    rf"\b(?:{THAT_FILE}|its|them|their|that|those|this|these|the (?:result|answer|output))\b",
    re.IGNORECASE,
)
OPENING = re.compile(
    r"(?:(?:(?:have|take) a (?:quick )?)?look (?:at|in|through|on)|check(?: in)?|open(?: up)?|read"
    r"|go (?:through|to)|consult)\b(?! (?:wh|how|if))",
    re.IGNORECASE,
)
"""It leads to where the answer is, if a question follows."""
RECKONING = re.compile(
    r"\b(?:total|sum|add up|altogether|average|avg|mean|how many|count|most|least|per|highest"
    r"|(?:low|larg|bigg|small|cheap|dear|heavi|light|long|short|few|earli|soon)est)\b",
    re.IGNORECASE,
)
"""These say what to do with the figures, and seldom stand in the files."""
LOOKING_WORDS = FILLER | word_set(
    "find look up check search open read get give fetch visit go know remind file files notes "
    "documents somewhere according need want out text contents content page list print display "
    "view cat whole entire full everything let pull bring written inside through take again got "
    "much many ve m d ll re currently right now just grab going moment whats dump am im ive whos "
    "wheres whens pls his her him he she but if been being far dig quick quickly asap exactly "
    "roughly kindly"
)
"""These say that something is to be looked at, and nothing of what is sought."""


def plain(clause: str) -> str:
    """Without the courtesies around it, unless it is nothing else."""
    start = _COURTESY.match(clause)
    rest = clause[start.end() if start else 0 :]
    thanks = _THANKS.search(rest)
    # In "a sign that says: quiet please", the please is part of the sign.
    if thanks and (thanks[0][0] != " " or not DICTATION.search(rest)):
        rest = rest[: thanks.start()]
    rest = rest.strip()
    if _MINDING.match(rest):
        rest = _ALSO_MINDING.sub(_as_order, _MINDING.sub(_as_order, rest))
    if start and _POLITE_QUESTION.search(start[0]):
        rest = rest.removesuffix("?")
    return rest or clause.strip()


def as_question(text: str) -> str:
    """A small model takes "find the date" as something to promise, not to answer."""
    text = plain(text).strip(" ,.:;")
    order = _WANTING_TO_KNOW.match(text) or re.match(
        r"(?:find(?: out)?|look up|get|grab|take|pull|fetch|give|tell|show|check|remind|see)"
        r"(?: me)?(?: of)? ",
        text,
        re.IGNORECASE,
    )
    if not order and not text.lower().startswith("the "):
        return text
    rest = text[order.end() if order else 0 :].rstrip("?")
    return f"{rest}?" if is_question(rest) else f"What is {rest}?"


def _as_order(minding: re.Match[str]) -> str:
    """ "Mind moving" is "move"."""
    stem = minding[1].lower()
    return next((each for each in (stem, f"{stem}e", stem[:-1]) if each in _verbs()), minding[0])


def topic(text: str) -> list[str]:
    return [word for word in words(text) if word not in LOOKING_WORDS]


def leans_on_context(question: str) -> bool:
    pronoun = r"\b(?:its?|he|she|they|him|his|her|their|them|(?<!is )(?<!are )there|that one)\b"
    return re.search(pronoun, question, re.IGNORECASE) is not None or len(topic(question)) < 2


def first_word(clause: str) -> str:
    """Empty where the clause starts with a file's name."""
    start = re.match(r"[^\w%]*([^\W_]+)(?![\w/-]|\.\w|://)", plain(clause))
    return start[1].lower() if start else ""


def is_question(clause: str) -> bool:
    asks_leave = re.match(r"(?:can|could|may|shall|would|will) (?:i|we|it)\b", plain(clause), re.I)
    if asks_leave or _WANTING_TO_KNOW.match(plain(clause)):
        return True
    is_other = _HAVING_A_LOOK.match(plain(clause)) or _NO_QUESTION.match(plain(clause))
    return first_word(clause) in _QUESTION_WORDS and not (is_negated(clause) or is_other)


def is_order(clause: str) -> bool:
    word = first_word(clause)
    # An unknown word is a verb too, if what it acts on follows.
    has_object = re.match(r"[a-z]+ (?:it|them|that|the|all)\b", plain(clause), re.IGNORECASE)
    is_other = word in FILLER | _QUESTION_WORDS | _NOT_VERBS or word.endswith(("s", "ed", "ing"))
    is_a_look = _HAVING_A_LOOK.match(plain(clause))
    return word in _verbs() or bool(is_a_look or (has_object and not is_other))


def is_negated(clause: str) -> bool:
    return _NEGATION.match(plain(clause).replace("\u2019", "'")) is not None


def is_hedged(request: str) -> bool:
    """Whether it sets a condition, or takes an order back."""
    marker = DICTATION.search(request)
    return _HEDGE.search(QUOTED.sub("", request[: marker.start() if marker else None])) is not None


def only_spares(clause: str) -> bool:
    """As "don't delete it" and "leave b.txt alone" do."""
    sparing = (
        r"(?:keep|leave) (?:the )?\S+(?:(?:,| and) \S+\.\w+)*"
        r"(?: alone| as it is| where it is| though)?\.?"
    )
    return is_negated(clause) or re.fullmatch(sparing, plain(clause), re.IGNORECASE) is not None


def only_says_it_stays(clause: str) -> bool:
    return re.fullmatch(r"(?:keep|leave) (?:it|them) in [\w/ -]+\.?", clause, re.I) is not None


def parts(clause: str) -> list[str]:
    stripped = (_WHERE_FIRST.sub("", part) for part in _PART_END.split(clause))
    return [part for part in stripped if part] or [""]


def main_verb(clause: str) -> str:
    """The word that the clause's order starts with, after any remarks. Empty if it has none."""
    order = next(filter(is_order, parts(clause)), "")
    particle = re.match(r"\w+ (?:it |them )?(out|away|up|off)\b", plain(order))
    return first_word(order) + (f" {particle[1]}" if particle else "")


def states_a_wish(clause: str) -> bool:
    """As "the port should be 80" does, with no verb of command."""
    cue = (
        r"\b(?:should|needs?|ought|wants?|like|too|also|now|instead|goes|go|belongs|must|missing"
        r"|wrong|new|called|named|junk|no longer)\b|\d ->|\w to \S+ in \S+$"
    )
    return not only_asks(clause) and re.search(cue, clause, re.IGNORECASE) is not None


def only_asks(clause: str) -> bool:
    if is_question(clause) or is_question(clause.rpartition(", ")[2]):
        return True
    others = [part for part in parts(clause) if not is_question(part)]
    has_question = others != parts(clause) or plain(clause).endswith("?")
    orders = [plain(part) for part in others if is_order(part)]
    return has_question and all(OPENING.match(order) or not topic(order) for order in orders)


@cache
def _verbs() -> frozenset[str]:
    """The words that known orders start with."""
    openings = {first_word(text) for texts in wordings().values() for text in texts}
    others = (FILLER - {"show", "tell", "see"}) | _QUESTION_WORDS | _NOT_VERBS | _names()
    return frozenset(word for word in openings - others if word.isalpha())


def _names() -> set[str]:
    starts = (text.split()[0] for texts in wordings().values() for text in texts)
    return {words(start)[0] for start in starts if start[0].isupper()}
