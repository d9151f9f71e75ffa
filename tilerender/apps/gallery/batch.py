"""Builds a gallery: renders what is missing or out of date, then the page and the sheets."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from ...base.errors import (
    ContentError,
    InputError,
    LimitError,
    NoTilingError,
    OutputError,
    collect_warnings,
    locate_errors,
    warn,
)
from ...base.files import collect_inputs
from ...base.reuse import Results, reusing
from ...base.running import track
from ...base.writing import find_destination, is_read_only, require_unread
from ...figure.options.values import at_least, path
from ...renderers.registry import find_renderer
from ..recipes import Recipe, digest
from . import workers
from .index import Shown, index_page, read_if_short, write_script
from .inputs import PublishedInputs
from .manifest import Item, Manifest, is_text, load_manifest, parse_sheet_format, script_of
from .state import STATE_FILE, Entry, State

_INDEX = "index.html"
_LONGEST_CAPTION = 30


@dataclass
class GalleryResult:
    """Paths are relative to the gallery's folder. In a dry run they say what would happen."""

    made: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    pruned: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)  # No longer in the manifest, and left in place.
    failed: dict[str, str] = field(default_factory=dict)  # The reason, by item name.
    dry_run: bool = False

    def __str__(self) -> str:
        made, pruned = ("to make", "to delete") if self.dry_run else ("made", "deleted")
        counts = [f"{len(self.made):,} files {made}", f"{len(self.kept):,} up to date"]
        for names, what in (
            (self.pruned, pruned),
            (self.stale, "stale (--prune deletes them)"),
            (self.failed, "failed: " + ", ".join(sorted(self.failed)[:20])),
        ):
            if names:
                counts.append(f"{len(names):,} {what}")
        return ", ".join(counts)


def build_gallery(
    manifest: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    contact_sheet: str | None = None,
    dry_run: bool = False,
    prune: bool = False,
) -> GalleryResult:
    """Render a TOML manifest into a folder, on `jobs` processes or on your own `executor`.

    A mistake in the manifest raises before any work. An item that fails is named in the result.
    """
    state = State(target := path(folder))
    with collect_inputs() as inputs:  # Taking the items' fingerprints reads all their files.
        listed = load_manifest(path(manifest), state.paths)
    processes = None if jobs is None else at_least(1)(jobs)
    formats = list(listed.contact_sheets)
    if contact_sheet:
        formats.append(parse_sheet_format(contact_sheet))
    sheets = [f"contact-sheet.{suffix}" for suffix in dict.fromkeys(formats)]
    result = GalleryResult(dry_run=dry_run)
    for file in (_INDEX, *sheets):
        state.require_free(file)

    wanted = {_INDEX, *sheets, *(file for item in listed.items for file in item.files)}
    stale = state.stale(wanted | {script_of(item.name) for item in _of_text(listed.items)})
    still_read = set(inputs.find_among(target / file for file in stale))
    for file in (file for file in stale if target / file not in still_read):
        if protected := prune and is_read_only(target / file):
            warn(f"{file} is read-only, so it is not deleted")
        (result.pruned if prune and not protected else result.stale).append(file)
    due = {item.name: item for item in listed.items if _missing(item, state)}
    to_write = [_INDEX, *sheets, *(file for item in due.values() for file in _missing(item, state))]
    require_unread((target / file for file in to_write), inputs)
    for item in listed.items:
        result.kept += [file for file in item.files if state.current(file, item.fingerprint)]
    foreseen = dict(_foresee_failures(listed, due.values()))
    if dry_run:
        possible = (item for name, item in due.items() if name not in foreseen)
        result.made = [file for item in possible for file in _missing(item, state)]
        spared = (item for item in listed.items if item.name not in foreseen)
        thumbnails = [state.current(item.thumbnail, item.fingerprint) for item in spared]
        source = _digest_sheet(listed.title, thumbnails)
        for file in sheets if thumbnails else ():
            (result.kept if state.current(file, source) else result.made).append(file)
        result.failed = foreseen
        return result

    try:
        (target / "thumbs").mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise OutputError(f"cannot make the folder {str(target)!r}: {reason}") from None
    for file in (STATE_FILE, _INDEX, *sheets) if due else ():
        find_destination(target / file)  # Refused before the work.
    state.save()
    work = (
        workers.Job(name, Recipe.written_in(listed.folder, item.written), _missing(item, state))
        for name, item in due.items()
    )
    for job, outcome in track(workers.run(work, processes, executor), len(due)):
        _store(due[job.name], outcome, state, result)
    _write_overviews(listed, sheets, target, state, result)
    for file in result.pruned:
        state.delete(file)
    state.save()
    return result


def _foresee_failures(listed: Manifest, items: Iterable[Item]) -> Iterator[tuple[str, str]]:
    """Yields each item that will fail, with the reason. A mistake in the manifest is raised."""
    results: Results = {}
    for item in items:
        # Its warnings are dropped, since it gives them when it is drawn.
        where = f"{listed.where}: item {item.number}"
        with locate_errors(where), collect_warnings(), reusing(results) as results:
            reason = _foresee_failure(Recipe.written_in(listed.folder, item.written), item.formats)
        if reason:
            yield item.name, reason


def _foresee_failure(recipe: Recipe, formats: Iterable[str]) -> str | None:
    try:
        recipe.foresee()
    except (NoTilingError, ContentError, LimitError) as error:
        return str(error)
    try:
        recipe.foresee(formats)
    except InputError as error:
        return str(error)
    return None


def _missing(item: Item, state: State) -> tuple[str, ...]:
    return tuple(file for file in item.files if not state.current(file, item.fingerprint))


def _of_text(items: Iterable[Item]) -> Iterator[Item]:
    return (item for item in items if is_text(item.written, item.formats))


def _store(item: Item, outcome: workers.Outcome, state: State, result: GalleryResult) -> None:
    for message in outcome.warnings:
        warn(f"{item.name}: {message}")
    if outcome.error:
        result.failed[item.name] = outcome.error
    try:
        state.write(outcome.files, item.fingerprint, {item.thumbnail: (outcome.alt, outcome.facts)})
        result.made += outcome.files
    except OutputError as error:
        result.failed[item.name] = str(error)


def _write_overviews(
    listed: Manifest, sheets: list[str], target: Path, state: State, result: GalleryResult
) -> None:
    inputs = PublishedInputs(listed.folder)
    shown = [
        Shown(item, entry, *inputs.publish(item.written))
        for item in listed.items
        if item.name not in result.failed
        if (entry := state.current(item.thumbnail, item.fingerprint))
    ]
    for item in _of_text(each.item for each in shown):
        text, script = target / f"{item.name}.txt", script_of(item.name)
        if not state.current(script, item.fingerprint) and read_if_short(text) is None:
            state.write({script: write_script(item.name, text)}, item.fingerprint)
    source = _digest_sheet(listed.title, [each.thumbnail for each in shown])
    for file in sheets:
        if state.current(file, source):
            result.kept.append(file)
        elif shown:
            state.write({file: _draw_sheet(listed.title, shown, target, file)}, source)
            result.made.append(file)
    page = index_page(listed, shown, inputs, sheets if shown else [], target)
    state.write({_INDEX: page}, "")


def _digest_sheet(title: str, thumbnails: list[Entry | None]) -> str:
    """A thumbnail that is still to be drawn is None."""
    return digest(repr((title, thumbnails)).encode())


def _draw_sheet(title: str, shown: list[Shown], folder: Path, file: str) -> bytes:
    """Each caption is the item's name. A long one gives way to the values that vary."""
    from ..samples import Card, describe_differences, draw_contact_sheet

    cards = []
    for _, group in groupby(shown, lambda each: each.item.number):
        alike = list(group)
        differences = describe_differences([each.options for each in alike])
        for (item, entry, *_), varying in zip(alike, differences, strict=True):
            cut = varying and len(item.name) > _LONGEST_CAPTION
            caption = f"{item.name[:20]}…{item.name[-8:]}\n{varying}" if cut else item.name
            png = (folder / item.thumbnail).read_bytes()
            cards.append(Card(png, caption, entry.facts.backing or None))
    format = file.rpartition(".")[2]
    return find_renderer(format).to_bytes(draw_contact_sheet(title, cards, format == "pdf"))
