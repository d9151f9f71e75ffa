"""One kind of registry, for layouts, tile shapes and colourings.

Each has built-in records, and takes more from installed plug-ins and from Python. It comes in two
parts, since the command line and themes need the `Names` without the weight of the records.
"""

import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, TypeVar

from .errors import ContentError, InputError, TilerenderError, choice_parser, spell_british
from .reuse import reusable

# Within it, whatever goes wrong becomes an error that names the plug-in or the function.
Blame = Callable[[], AbstractContextManager[None]]


class Record:
    """The base of the records that users may make, and give in place of a name."""


_R = TypeVar("_R")


class Names(Collection[str]):
    """The built-in names, and those that are installed in a `group` of entry points."""

    def __init__(self, what: str, group: str, built_in: tuple[str, ...]) -> None:
        self.what, self.group, self.built_in = what, group, built_in

    def __contains__(self, name: object) -> bool:
        return name in self.built_in or name in self._plugins()

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self.built_in, *sorted(self._plugins())]))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def parse(self, value: Any) -> Any:
        """Returns a known name, or the user's function or record as it is."""
        own = callable(value) or isinstance(value, Record)
        return value if own else choice_parser(self.what, self)(value)

    def target(self, name: str) -> str:
        """Returns where a plug-in's object is, as in "module:attribute"."""
        first, *others = self._plugins()[name]
        if others:
            raise ContentError(
                f"the {self.what} '{name}' is installed as both {first} and {others[0]}; "
                "uninstall one"
            )
        return first

    def source_of(self, name: object) -> bytes:
        """Returns a plug-in's module, so that a gallery can tell when it has changed."""
        if not isinstance(name, str) or (name := self.parse(name)) in self.built_in:
            return b""
        return b"".join(map(read_source, self._plugins()[name]))

    def _plugins(self) -> dict[str, list[str]]:
        return {
            spell_british(name): targets for name, targets in find_entry_points(self.group).items()
        }


class Registry(Generic[_R]):
    """`adapt` makes a record of a user's function or record, and guards its calls."""

    def __init__(
        self, names: Names, built_in: Mapping[str, _R], adapt: Callable[[Any, Blame], _R]
    ) -> None:
        self._names, self._built_in, self._adapt = names, built_in, adapt

    def find(self, chosen: Any) -> _R:
        """Takes what `Names.parse` returns."""
        if not isinstance(chosen, str):
            return self._adopt(chosen)
        return self._built_in.get(chosen) or self._load(chosen, self._names.target(chosen))

    @reusable
    def _adopt(self, given: Any) -> _R:
        return self._adapt(given, partial(_blame, f"the {self._names.what} '{name_of(given)}'"))

    @reusable
    def _load(self, name: str, target: str) -> _R:
        from importlib.metadata import EntryPoint

        blame = partial(_blame, f"the {self._names.what} '{name}' (plug-in {target})")
        with blame():
            given = EntryPoint(name, target, self._names.group).load()
        return self._adapt(given, blame)


def read_source(target: str) -> bytes:
    """Returns the code of a plug-in's "module:attribute": all of its package, or else its module
    and those beside it that it imports."""
    try:
        spec = find_spec(target.partition(":")[0].strip().partition(".")[0])
        files = [Path(spec.origin)] if spec and spec.origin else []
        for folder in (spec and spec.submodule_search_locations) or ():
            files = sorted(Path(folder).rglob("*.py"))
        for file in files:
            names = re.findall(r"(?m)^\s*(?:from|import) (\w+)", file.read_text(errors="replace"))
            beside = (file.with_name(f"{name}.py") for name in dict.fromkeys(names))
            files += [each for each in beside if each.is_file() and each not in files]
        return b"".join(file.read_bytes() for file in files)
    except Exception:  # A faulty plug-in is reported when it is used.
        return b""


def name_of(chosen: Any) -> str:
    return chosen if isinstance(chosen, str) else getattr(chosen, "__name__", type(chosen).__name__)


def require_function(given: Any) -> None:
    if isinstance(given, type) or not callable(given):
        found = "a class" if isinstance(given, type) else f"a {type(given).__name__}"
        raise InputError(f"expected a function or an object that can be called, not {found}")


@cache
def find_entry_points(group: str) -> dict[str, list[str]]:
    """Returns the targets of a group's entry points, by name. None of them is imported."""
    found: dict[str, list[str]] = {}
    # Most installs have no plug-in, and `importlib.metadata` would add a sixth to a short run.
    lists = (file for folder in sys.path for file in Path(folder).glob("*-info/entry_points.txt"))
    if not any(group.encode() in file.read_bytes() for file in lists):
        return found
    from importlib.metadata import entry_points

    for entry in entry_points(group=group):
        if entry.value not in (targets := found.setdefault(entry.name.lower(), [])):
            targets.append(entry.value)
    return found


@contextmanager
def _blame(culprit: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        from traceback import extract_tb

        reason = str(error)
        if not isinstance(error, TilerenderError):
            file, line, *_ = extract_tb(error.__traceback__)[-1]
            reason = f"{type(error).__name__}: {error} ({Path(file).name}, line {line})"
        raise ContentError(f"{culprit} failed: {reason}") from error
