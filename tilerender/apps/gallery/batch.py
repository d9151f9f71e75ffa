"""Builds a gallery: renders what is missing or out of date, then the page and the sheets."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field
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
    choice_parser,
    collect_warnings,
    locate_errors,
    warn,
)
from ...base.files import collect_inputs
from ...base.reuse import Results, reusing
from ...base.running import track
from ...base.writing import explain_errors, find_destination, is_read_only, require_unread
from ...figure.options.values import at_least, path
from ...figure.previews import thumbnail
from ...figure.saving import to_bytes
from ...renderers.registry import find_renderer
from ..recipes import Recipe, digest
from . import index, workers
from .inputs import PublishedInputs
from .manifest import LARGE_ENDING, Item, Manifest, load_manifest
from .runs import draw_run
from .state import STATE_FILE, Record, State, gather_facts
from .workers import Job

_INDEX = "index.html"
_LONGEST_CAPTION = 30
_THUMBNAIL_PIXELS, _LARGE_PIXELS = 360, 1800

_parse_sheet_format = choice_parser("contact sheet", ("png", "pdf"))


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
        listed = load_manifest(path(manifest), [target / file for file in state.list_files()])
    processes = None if jobs is None else at_least(1)(jobs)
    formats = map(_parse_sheet_format, [*listed.contact_sheets, *filter(None, [contact_sheet])])
    sheets = [f"contact-sheet.{suffix}" for suffix in dict.fromkeys(formats)]
    failed = {item.name: item.explain(item.fault) for item in listed.items if item.fault}
    result = GalleryResult(failed=failed, dry_run=dry_run)
    for file in (_INDEX, *sheets):
        state.require_free(file)

    wanted = {
        _INDEX,
        index.PREVIEW,
        *sheets,
        *(file for item in listed.items for file in item.files),
    }
    wanted |= {item.script for item in listed.items if item.is_text}
    stale = [file for file in state.list_files() if file not in wanted]
    still_read = set(inputs.find_among(target / file for file in stale))
    for file in (file for file in stale if target / file not in still_read):
        if protected := prune and is_read_only(target / file):
            warn(f"{file} is read-only, so it is not deleted")
        (result.pruned if prune and not protected else result.stale).append(file)
    due = []  # Items, with the files that they lack.
    for item in listed.items:
        missing = [file for file in item.files if not state.current(file, item.fingerprint)]
        result.kept += [file for file in item.files if file not in missing]
        if missing and not item.fault:
            due.append((item, missing))
    to_write = [_INDEX, *sheets, *(file for _, missing in due for file in missing)]
    require_unread((target / file for file in to_write), inputs)
    # A row's mistake costs only that row, so only a dry run need look for it beforehand.
    foreseen = _foresee_failures(listed, (item for item, _ in due if dry_run or not item.label))
    if dry_run:
        failed |= foreseen
        sound = [item for item in listed.items if item.name not in failed]
        result.made = [file for item, missing in due if item.name not in failed for file in missing]
        thumbnails = [state.current(item.thumbnail, item.fingerprint) for item in sound]
        source = _digest_sheet(listed.title, thumbnails)
        for file in sheets if thumbnails else ():
            (result.kept if state.current(file, source) else result.made).append(file)
        return result

    with explain_errors(target):
        (target / "thumbs").mkdir(parents=True, exist_ok=True)
    for file in (STATE_FILE, _INDEX, *sheets) if due else ():
        find_destination(target / file)  # Refused before the work.
    state.save()
    work = (
        Job((item, missing), item.recipe, partial(_draw, missing, bool(item.run)))
        for item, missing in due
    )
    for (item, missing), outcome in track(workers.run(work, processes, executor), len(due)):
        files, about = outcome.made or (dict[str, bytes](), ())
        if item.run and (pdf := f"{item.name}.pdf") in missing:
            run = workers.attempt(draw_run, item.run, item.name, "pdf", processes, executor)
            # The run's messages name their rows, so they replace those of its thumbnail.
            files[pdf], outcome = run.made, run._replace(error=run.error or outcome.error)
        for message in outcome.warnings:
            warn(f"{item.name}: {message}")
        if outcome.error:
            failed[item.name] = item.explain(outcome.error)
            continue
        try:
            state.write(files, item.fingerprint, about)
            result.made += files
        except OutputError as error:
            failed[item.name] = str(error)
    _write_overviews(listed, sheets, target, state, result)
    for file in result.pruned:
        state.delete(file)
    state.save()
    return result


def _draw(files: list[str], is_run: bool, recipe: Recipe) -> tuple[dict[str, bytes], object]:
    """Returns the files, with the figure's alt text and facts. A run gets only its thumbnails."""
    thumbnails = [file for file in files if file.startswith("thumbs/")]
    suffixes = {} if is_run else {x: x.rpartition(".")[2] for x in files if x not in thumbnails}
    document = recipe.document(suffixes.values())
    drawn = {file: to_bytes(document, suffix) for file, suffix in suffixes.items()}
    for file in thumbnails:
        pixels = _LARGE_PIXELS if file.endswith(LARGE_ENDING) else _THUMBNAIL_PIXELS
        png = thumbnail(document, pixels)
        drawn[file] = index.convert(png, "webp") if file.endswith(".webp") else png
    return drawn, (document.description, gather_facts(document))


def _foresee_failures(listed: Manifest, items: Iterable[Item]) -> dict[str, str]:
    """Returns the reason for each item that will fail. A mistake in the manifest is raised."""
    reasons, results = {}, Results()
    for item in items:
        # Its warnings are dropped, since it gives them when it is drawn.
        where = f"{listed.where}: item {item.number}"
        with locate_errors(where), collect_warnings(), reusing(results) as results:
            if reason := _foresee_failure(item):
                reasons[item.name] = item.explain(reason)
    return reasons


def _foresee_failure(item: Item) -> str | None:
    own_faults = (TilerenderError,) if item.label or item.run else ()
    try:
        item.recipe.foresee()
    except (NoTilingError, ContentError, LimitError, *own_faults) as error:
        return str(error)
    try:
        item.recipe.foresee(item.formats)
    except InputError as error:
        return str(error)
    return None


def _write_overviews(
    listed: Manifest, sheets: list[str], target: Path, state: State, result: GalleryResult
) -> None:
    inputs = PublishedInputs(listed.folder)
    shown = [
        index.Shown(item, record, *inputs.publish(item.written))
        for item in listed.items
        if item.name not in result.failed
        if (record := state.current(item.thumbnail, item.fingerprint))
    ]
    for item in (each.item for each in shown if each.item.is_text):
        text = target / f"{item.name}.txt"
        if not state.current(item.script, item.fingerprint) and index.read_if_short(text) is None:
            state.write({item.script: index.write_script(item.name, text)}, item.fingerprint)
    source = _digest_sheet(listed.title, [each.thumbnail for each in shown])
    for file in sheets:
        if state.current(file, source):
            result.kept.append(file)
        elif shown:
            state.write({file: _draw_sheet(listed.title, shown, target, file)}, source)
            result.made.append(file)
    if shown and not state.current(index.PREVIEW, source):
        thumbnails = [target / each.item.thumbnail for each in shown]
        state.write({index.PREVIEW: index.draw_link_preview(thumbnails)}, source)
    state.write({_INDEX: index.write_page(listed, shown, sheets if shown else [], target)}, "")


def _digest_sheet(title: str, thumbnails: list[Record | None]) -> str:
    """A thumbnail that is still to be drawn is None."""
    return digest(repr((title, thumbnails)).encode())


def _draw_sheet(title: str, shown: list[index.Shown], folder: Path, file: str) -> bytes:
    """Each caption is the item's name. A long one gives way to the values that vary."""
    from ..samples import Card, describe_differences, draw_contact_sheet

    cards = []
    for _, group in groupby(shown, lambda each: each.item.number):
        alike = list(group)
        differences = describe_differences([each.options for each in alike])
        for (item, record, *_), varying in zip(alike, differences, strict=True):
            cut = varying and len(item.name) > _LONGEST_CAPTION
            caption = f"{item.name[:20]}…{item.name[-8:]}\n{varying}" if cut else item.name
            png = (folder / item.thumbnail).read_bytes()
            png = png if item.thumbnail.endswith(".png") else index.convert(png, "png")
            cards.append(Card(png, caption, record.facts.backing or None))
    format = file.rpartition(".")[2]
    return find_renderer(format).to_bytes(draw_contact_sheet(title, cards, format == "pdf"))
