"""The user's work on one manifest: the figure with its history, and what is not yet saved.

The favourites are whatever the manifest holds now, with the unsaved changes laid over it. Both live
on disk alone, so every tab, every other studio and every later run sees the same.
"""

import json
import secrets
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from ...base.errors import InputError, LimitError, locate_errors
from ...base.files import read_text, require_version
from ...base.writing import atomic_write, explain_errors
from ..exploring import Written, apply_changes
from ..recipes import digest
from .controls import STARTS, provide_sample_picture
from .figures import Library, map_values, parse_figure, spell_as_path
from .manifests import MAX_FAVOURITES, Favourite, ManifestFile, choose_stem

_FORMAT, _VERSION = "tilerender/studio-work", 2
_MOST_UNDONE = 200
_USUAL_MANIFEST = Path("favourites.toml")

Changes = dict[str, Favourite | None]  # By key. None is a favourite that is not there.


@dataclass
class Step:
    figure: Written
    opened: str = ""  # The key of the favourite that changes with the figure.
    original: Written = field(default_factory=dict)  # That favourite, when it was opened or saved.
    replaced: Changes = field(default_factory=dict)  # What to put back, to undo or redo this step.
    typed: str = ""  # The option that this step changed.
    lent: list[str] = field(default_factory=list)  # A theme left these options, until the next.

    def change(self, changes: Written) -> "Step":
        returned = dict.fromkeys(self.lent if "theme" in changes else ())
        figure = parse_figure(apply_changes(self.figure, returned | changes))
        lent = [name for name in self.lent if name in figure and name not in changes]
        if "theme" in self.figure.keys() - figure.keys():
            lent = sorted(figure.keys() & {"shape", "background"} - self.figure.keys())
        return replace(self, figure=figure, lent=lent)


@dataclass
class Work:
    saved: dict[str, Favourite]  # What the manifest holds. This alone is not stored.
    history: list[Step]
    position: int = 0  # Of the present step in the history.
    changes: Changes = field(default_factory=dict)
    files: list[str] = field(default_factory=list)  # All it has named, as the history may use them.
    manifest_seen: str = ""  # Its digest.
    revision: int = 0

    @property
    def step(self) -> Step:
        return self.history[self.position]

    @property
    def figure(self) -> Written:
        return self.step.figure

    @property
    def favourites(self) -> dict[str, Favourite]:
        return {key: each for key, each in (self.saved | self.changes).items() if each}

    @property
    def opened(self) -> str:
        return self.step.opened if self.step.opened in self.favourites else ""

    def list_unsaved(self) -> Iterator[tuple[str, str]]:
        for key, favourite in self.changes.items():
            if key in self.saved:
                yield key, "changed" if favourite else "removed"
            elif favourite:
                yield key, "new"

    def show(self, figure: Written) -> None:
        self._take(Step(figure), {})

    def open(self, key: str) -> None:
        figure = self.favourites[key].figure
        if figure == self.figure and not self.opened:  # Nothing to undo, and redo is not lost.
            self.step.opened, self.step.original = key, figure
        elif key != self.opened:
            self._take(Step(figure, key, figure), {})

    def change(self, changes: Written, amend: bool = False) -> None:
        """To `amend` is to take the last step again. So a typed word is undone as a whole, and a
        field that was emptied on the way takes no other option with it."""
        typed = " ".join(changes)
        if amend and self.step.typed == typed:
            self.undo()
        if (step := self.step.change(changes)).figure != self.figure:
            self._take(step, self._give_to_opened(step.figure), typed)

    def keep(self, figure: Written) -> None:
        """Undo leaves it kept. An opened favourite goes back to what it was, beside the new one."""
        if self.opened and figure == self.figure:
            self._take(Step(figure), self._give_to_opened(self.step.original))
        self.add(Favourite(figure))

    def add(self, favourite: Favourite) -> None:
        if all(each.figure != favourite.figure for each in self.favourites.values()):
            if len(self.favourites) >= MAX_FAVOURITES:
                raise LimitError(f"the limit is {MAX_FAVOURITES:,} favourites; remove some")
            self.changes[secrets.token_hex(8)] = favourite

    def drop(self, key: str) -> None:
        self._take(Step(self.figure) if key == self.opened else self.step, {key: None})

    def rename(self, key: str, name: str) -> None:
        self._take(self.step, {key: replace(self.favourites[key], name=choose_stem({}, name))})

    def revert(self, keys: Collection[str]) -> None:
        step = self.step
        if step.opened in keys and (saved := self.saved.get(step.opened)):
            step = Step(saved.figure, step.opened, saved.figure)
        self._take(step, {key: self.saved.get(key) for key in keys})

    def undo(self) -> None:
        if self.position:
            self.step.replaced = self._apply(self.step.replaced)
            self.position -= 1

    def redo(self) -> None:
        if self.position < len(self.history) - 1:
            self.position += 1
            self.step.replaced = self._apply(self.step.replaced)

    def mark_saved(self, saved: dict[str, Favourite], new_keys: dict[str, str]) -> None:
        """The history follows each favourite to its new key, so undo reaches past a save."""
        for key, favourite in self.favourites.items():
            if favourite.figure == self.figure:  # Its uploads now go by the names of their copies.
                self.step.figure = self.step.original = saved[new_keys[key]].figure
        for step in self.history:
            for key in {step.opened, *step.replaced} - {""}:  # A removed one gives up its key.
                new_keys.setdefault(key, secrets.token_hex(8))
            step.opened = new_keys.get(step.opened, "")
            step.replaced = {new_keys[key]: each for key, each in step.replaced.items()}
        self.saved, self.changes = saved, {}

    def _give_to_opened(self, figure: Written) -> Changes:
        key = self.opened
        return {key: replace(self.favourites[key], figure=figure)} if key else {}

    def _take(self, step: Step, changes: Changes, typed: str = "") -> None:
        if changes or (step.figure, step.opened) != (self.figure, self.step.opened):
            taken = replace(step, replaced=self._apply(changes), typed=typed)
            self.history = [*self.history[: self.position + 1], taken][-_MOST_UNDONE - 1 :]
            self.position = len(self.history) - 1

    def _apply(self, changes: Changes) -> Changes:
        """Returns the changes that would take these back."""
        before = self.favourites
        merged = (self.changes | changes).items()
        self.changes = {k: x for k, x in merged if k not in self.saved or x != self.saved[k]}
        return {key: before.get(key) for key in changes}


class WorkFile:
    """Each manifest has work of its own in the `folder`. The uploads there are shared."""

    def __init__(self, folder: Path, named: Path | None) -> None:
        self.manifest = ManifestFile(named or _USUAL_MANIFEST, folder / "backups")
        if named and self.manifest.fault:
            raise self.manifest.fault
        self.library = Library(folder.absolute() / "files", self.manifest.path)
        with explain_errors(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.library.uploads.mkdir(exist_ok=True)
        provide_sample_picture(self.library.uploads)
        self._path = folder / f"work-{digest(bytes(self.manifest.path.resolve()))}.json"
        self._thread_lock, self._file_lock = threading.RLock(), FileLock(folder / "lock")
        shared = folder / "work.json"  # Version 1 had one for all folders. The first takes it over.
        with self.lock():
            is_new, takes_over = not self._path.exists(), not named and shared.exists()
            with self.edit() as work:
                if takes_over:
                    self._load(shared, work)
                # Open the saved favourite that is shown, or the first if that one has gone.
                saved = [key for key in work.favourites if key in work.saved]
                shown = [key for key in saved if work.favourites[key].figure == work.figure]
                keys = saved if (is_new and not takes_over) or work.step.opened else shown
                if keys and not work.opened:
                    work.open(keys[0])
            if takes_over:
                shared.replace(shared.with_suffix(".json.bak"))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Holds off every other thread, and every other studio that uses this folder."""
        with self._thread_lock, explain_errors(self._path), self._file_lock:
            yield

    def read(self, afresh: bool = False) -> Work:
        with self.lock():
            manifest = self.manifest
            manifest.read(afresh)
            work = Work(manifest.content.favourites, [Step(STARTS["Poster"])])
            if self._path.exists():
                self._load(self._path, work)
            self.library.of_manifest = work.files = sorted(manifest.content.files.union(work.files))
            if work.manifest_seen != manifest.digest:
                work.manifest_seen = manifest.digest
                self._write(work)
            return work

    @contextmanager
    def edit(self, afresh: bool = False) -> Iterator[Work]:
        with self.lock():
            yield (work := self.read(afresh))
            self._write(work)

    def _write(self, work: Work) -> None:
        work.revision += 1
        stored = {"format": _FORMAT, "version": _VERSION, **vars(work)}
        del stored["saved"]
        with atomic_write(self._path) as stream:
            stream.write(json.dumps(stored, default=vars).encode())

    def _load(self, path: Path, work: Work) -> None:
        text = read_text(path, "studio's work", megabytes=200)
        try:
            stored = json.loads(text)
            with locate_errors(str(path)):
                require_version(version := stored.pop("version"), _VERSION)
            load = _load_version_1 if version == 1 else _load_version_2
            load(stored, work)
            dict(work.figure)
        except InputError:
            raise
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise InputError(f"{str(path)!r} is damaged; move it away to start afresh") from None


def _load_version_2(stored: dict[str, Any], work: Work) -> None:
    def load(changes: dict[str, Any]) -> Changes:
        return {key: each and Favourite(**each) for key, each in changes.items()}

    history = [Step(**step | {"replaced": load(step["replaced"])}) for step in stored["history"]]
    vars(work).update(stored, history=history, changes=load(stored["changes"]))


def _load_version_1(stored: dict[str, Any], work: Work) -> None:
    """Adds to the work. It held every favourite, and a manifest's files could have bare names."""
    files = {name: spell_as_path(name) for name in stored["manifest_files"]}

    def respell(figure: Written) -> Written:
        return map_values(lambda _option, value: files.get(value, value), figure)

    def name_as_upload(_option: str, value: Any) -> Any:  # Saving had copied the uploads.
        return value.removeprefix("favourites-files/") if isinstance(value, str) else value

    earlier = work.history[: work.position + 1] if work.position else []
    work.history = earlier + [Step(respell(figure)) for figure in stored["history"]]
    work.position, work.files = len(earlier) + stored["position"], [*work.files, *files.values()]
    saved = [map_values(name_as_upload, each.figure) for each in work.saved.values()]
    for each in stored["favourites"]:
        if not (each["saved"] and saved) and each["figure"] not in saved:
            work.add(Favourite(respell(each["figure"]), each["name"], each["formats"]))
