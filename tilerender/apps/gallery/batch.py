"""Builds a gallery: renders what is missing or out of date, then the page and the sheets."""

import io
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from ...base.errors import (
    ContentError,
    InputError,
    LimitError,
    NoTilingError,
    OutputError,
    TilerenderError,
    collect_warnings,
    locate_errors,
    warn,
)
from ...base.files import collect_inputs
from ...base.reuse import Results, reusing
from ...base.running import track
from ...base.writing import find_destination, is_read_only, require_unread
from ...figure.options.values import at_least, path
from ...figure.previews import thumbnail
from ...figure.saving import to_bytes
from ...renderers.registry import find_renderer
from ..recipes import Recipe, digest
from . import workers
from .dressing import PREVIEW, convert, draw_link_preview
from .index import Shown, index_page, read_if_short, write_script
from .inputs import PublishedInputs
from .manifest import (
    PREVIEW_ENDING,
    PREVIEW_PIXELS,
    Item,
    Manifest,
    is_text,
    load_manifest,
    parse_sheet_format,
    script_of,
)
from .runs import write_run
from .state import STATE_FILE, Entry, State, gather_facts
from .workers import Job, Outcome

_INDEX = "index.html"
_LONGEST_CAPTION = 30
_THUMBNAIL_PIXELS = 360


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

    wanted = {_INDEX, PREVIEW, *sheets, *(file for item in listed.items for file in item.files)}
    stale = state.stale(wanted | {script_of(item.name) for item in _of_text(listed.items)})
    spared = {row.name for row in listed.bad_rows}  # They keep their files until they are mended.
    stale = [file for file in stale if Path(file).stem.removesuffix(".large") not in spared]
    result.failed = {
        name: f"{at}: {why}".removeprefix(f"{name}: ") for name, at, why in listed.bad_rows
    }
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
    # A row's mistake costs only that row, so only a dry run need look for it beforehand.
    foreseen = dict(_foresee_failures(listed, (x for x in due.values() if dry_run or not x.label)))
    if dry_run:
        possible = (item for name, item in due.items() if name not in foreseen)
        result.made = [file for item in possible for file in _missing(item, state)]
        sound = (item for item in listed.items if item.name not in foreseen)
        thumbnails = [state.current(item.thumbnail, item.fingerprint) for item in sound]
        source = _digest_sheet(listed.title, thumbnails)
        for file in sheets if thumbnails else ():
            (result.kept if state.current(file, source) else result.made).append(file)
        result.failed |= foreseen
        return result

    try:
        (target / "thumbs").mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise OutputError(f"cannot make the folder {str(target)!r}: {reason}") from None
    for file in (STATE_FILE, _INDEX, *sheets) if due else ():
        find_destination(target / file)  # Refused before the work.
    state.save()
    work = (_make_job(listed, item, _missing(item, state)) for item in due.values())
    for job, outcome in track(workers.run(work, processes, executor), len(due)):
        item, file = due[job.name], f"{job.name}.pdf"
        if item.run and file in _missing(item, state):
            printed = workers.attempt(partial(_print_run, item, processes, executor))
            outcome = replace(
                printed,
                files=printed.files and outcome.files | printed.files,
                alt=outcome.alt,
                facts=outcome.facts,
            )
        _store(item, outcome, state, result)
    _write_overviews(listed, sheets, target, state, result)
    for file in result.pruned:
        state.delete(file)
    state.save()
    return result


def _make_job(listed: Manifest, item: Item, files: tuple[str, ...]) -> Job:
    own = tuple(file for file in files if not item.run or file.startswith("thumbs/"))
    return Job(item.name, Recipe.written_in(listed.folder, item.written), partial(_draw, own))


def _draw(files: tuple[str, ...], recipe: Recipe) -> Outcome:
    suffixes = {file: file.rpartition(".")[2] for file in files if not file.startswith("thumbs/")}
    document = recipe.document(suffixes.values())
    drawn = {file: to_bytes(document, suffix) for file, suffix in suffixes.items()}
    for file in (file for file in files if file not in suffixes):
        pixels = PREVIEW_PIXELS if file.endswith(PREVIEW_ENDING) else _THUMBNAIL_PIXELS
        png = thumbnail(document, pixels)
        drawn[file] = convert(png, "webp") if file.endswith(".webp") else png
    return Outcome(drawn, document.description, facts=gather_facts(document))


def _print_run(item: Item, processes: int | None, executor: Executor | None) -> Outcome:
    write_run(item.run, item.name, "pdf", stream := io.BytesIO(), processes, executor)
    return Outcome({f"{item.name}.pdf": stream.getvalue()})


def _foresee_failures(listed: Manifest, items: Iterable[Item]) -> Iterator[tuple[str, str]]:
    """Yields each item that will fail, with the reason. A mistake in the manifest is raised."""
    results: Results = {}
    for item in items:
        # Its warnings are dropped, since it gives them when it is drawn.
        where = f"{listed.where}: item {item.number}"
        with locate_errors(where), collect_warnings(), reusing(results) as results:
            reason = _foresee_failure(Recipe.written_in(listed.folder, item.written), item)
        if reason:
            yield item.name, f"{item.label}: {reason}".removeprefix(": ")


def _foresee_failure(recipe: Recipe, item: Item) -> str | None:
    own_faults = (TilerenderError,) if item.label or item.run else ()
    try:
        recipe.foresee()
    except (NoTilingError, ContentError, LimitError, *own_faults) as error:
        return str(error)
    try:
        recipe.foresee(item.formats)
    except InputError as error:
        return str(error)
    return None


def _missing(item: Item, state: State) -> tuple[str, ...]:
    return tuple(file for file in item.files if not state.current(file, item.fingerprint))


def _of_text(items: Iterable[Item]) -> Iterator[Item]:
    return (item for item in items if is_text(item.written, item.formats))


def _store(item: Item, outcome: Outcome, state: State, result: GalleryResult) -> None:
    for message in outcome.warnings:
        warn(f"{item.name}: {message}")
    if outcome.error:
        result.failed[item.name] = f"{item.label}: {outcome.error}".removeprefix(": ")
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
    if shown and not state.current(PREVIEW, source):
        thumbnails = [target / each.item.thumbnail for each in shown]
        state.write({PREVIEW: draw_link_preview(thumbnails)}, source)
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
            png = png if item.thumbnail.endswith(".png") else convert(png, "png")
            cards.append(Card(png, caption, entry.facts.backing or None))
    format = file.rpartition(".")[2]
    return find_renderer(format).to_bytes(draw_contact_sheet(title, cards, format == "pdf"))
