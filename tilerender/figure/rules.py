"""The one table of options that contradict each other, or that mean nothing without another.

Each kind of board adds its own rows. The errors, the studio and `explore` all go by them.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ..base.errors import ConflictError, needs_recursion
from .options.table import Options, split_term


class Rule(NamedTuple):
    """It refuses each of the `options`. All but the message are terms for `Options.find`."""

    options: str
    message: str  # With {} for the option.
    beside: str = ""  # If it names any, the rule holds only beside one of them.
    unless: str = ""
    during: str = ""  # Like `beside`, for a rule between three options.


class Conflict(NamedTuple):
    option: str
    beside: str
    message: str


def _excludes(given: str, others: str, reason: str) -> Rule:
    return Rule(others, reason + "; leave {} out", beside=given)


RULES = (
    Rule("keep crop detail tones contrast", "{} needs an image", unless="image"),
    Rule("invert surround edge", "{} needs a region or a word", unless="region word"),
    Rule("line_spacing letter_spacing", "{} needs a word", unless="word"),
    Rule("align", "{} needs a word or a title", unless="word title subtitle caption legend logo"),
    Rule("surround=image", "{} needs --image FILE", unless="image"),
    Rule("sizes=detail", "{} follow a picture; give one to render with --image", unless="image"),
    Rule("landscape fill_page", "{} needs a paper size, such as A3", unless="paper"),
    Rule("pdfx", "{} needs the press's profile; add --icc FILE", unless="icc"),
    Rule("board", "{} chooses among the boards of an input file", unless="input"),
    Rule("empty", "{} needs --pieces any", unless="pieces=any"),
    Rule("shade_colours", "{} needs a pattern; add --shade three, say", unless="shade"),
    _excludes(
        "blank",
        "placed step steps animate explode legend image cut clearance tray keys",
        "a blank board has no tiles",
    ),
    _excludes("placed", "step steps animate", "placed shows one state"),
    _excludes("step", "steps animate", "step shows one state"),
    _excludes("explode", "window fill_page animate=split", "explode shows the whole board"),
    Rule("region", "give either a region or a word", beside="word"),
    _excludes("blank", "edge=smooth", "a blank board shows whole cells"),
    Rule(
        "edge=smooth",
        "animate 'split' cannot cut tiles between a shape and its surround; use --edge cells",
        beside="surround",
        during="animate=split",
    ),
    Rule(
        "fill_page",
        "{} would crop the region; add --surround to fill the rest",
        beside="region word",
        unless="surround invert",
    ),
    Rule("surround", "exact tones leave no room for a {}", beside="tones=exact"),
    Rule("shuffle", "{} is for tiles of one size", beside="sizes!=one"),
    _excludes("detail", "sizes!=detail", "detail says where a mosaic's tiles are smallest"),
    _excludes("editable", "dark_theme", "an editable SVG holds one theme"),
    _excludes("image", "colouring", "the image gives the colours"),
    Rule(
        "palette",
        "natural tones use no palette; leave one out",
        beside="tones=natural",
        unless="surround=image",
    ),
    Rule("legend", "a mosaic's legend needs --tones exact", beside="image", unless="tones=exact"),
    Rule("keys", "a mosaic's keys need --tones exact", beside="image", unless="tones=exact"),
    Rule("keys", "a tile has room for its key or its number; give one", beside="labels"),
    _excludes("tray", "steps animate explode fill_page", "a tray holds one whole puzzle"),
    Rule("coordinates steps width", "fill-page leaves no room for {}", beside="fill_page"),
    Rule("cell", "give one of width and cell", beside="width"),
    _excludes(
        "fills",
        "colouring palette legend image surround blank",
        "fills gives every tile its colour",
    ),
    Rule(
        "window fill_page",
        "with fills, animate 'split' needs the whole board; leave {} out",
        beside="fills",
        during="animate=split",
    ),
)

# These hold on every board but Golomb's.
WITHOUT_RECURSION = (
    Rule("step", needs_recursion("{}", "leave it out")),
    Rule("colouring=level", needs_recursion("the {}", "choose 'spread', say"), unless="blank"),
    Rule(
        "steps animate=level",
        needs_recursion("{}", "use --animate split or tile"),
        unless="animate!=level",
    ),
    Rule(
        "quadrants explode supertiles!=0.0 order!=centre-first",
        needs_recursion("{}", "leave it out"),
        unless="blank",
    ),
)


def find_conflict(options: Options, rules: Iterable[Rule]) -> Conflict | None:
    for rule in rules:
        if not (term := options.find(rule.options)) or options.find(rule.unless):
            continue
        if rule.during and not options.find(rule.during):
            continue
        if (other := options.find(rule.beside)) or not rule.beside:
            name, test, value = split_term(term)
            typed = name.replace("_", "-") + (f" '{value}'" if test == "=" else "")
            return Conflict(name, split_term(other or "")[0], rule.message.format(typed))
    return None


def refuse_conflicts(options: Options, rules: Iterable[Rule]) -> None:
    if conflict := find_conflict(options, rules):
        raise ConflictError(conflict.message)
