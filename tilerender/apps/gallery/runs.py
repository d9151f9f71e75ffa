"""A batch from rows of data: a file for each row, or a print run with a page for each."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from heapq import nlargest
from operator import le
from pathlib import Path
from statistics import median
from typing import Any, BinaryIO, Unpack

from zlib_ng import zlib_ng

from ...base.errors import InputError, TilerenderError, collect_warnings, warn
from ...base.files import collect_inputs, note_input
from ...base.reuse import Results, reusing
from ...base.running import track
from ...base.vocabulary import count_of, list_some
from ...base.writing import atomic_write, explain_errors, find_destination, require_unread
from ...draw.items import Text
from ...draw.scene import Page, Scene
from ...figure.options import values
from ...figure.options.keywords import FigureOptions, File
from ...figure.options.table import canonical
from ...figure.saving import format_for, impose, prepare, to_bytes
from ...renderers.registry import Renderer, find_renderer
from ..recipes import Recipe, find_pictures, is_pattern
from . import workers
from .rows import (
    Table,
    has_fields,
    list_entries,
    require_distinct,
    require_sound,
    split_off_recipes,
)
from .workers import Job, Outcome

_ROWS_TO_A_JOB = 25  # The pages of one job share their fonts and logos as they travel.
_LONG = 1.6  # A title of this many times the usual length does not settle the others' size.
_MOST_REASONS = 8


def render_rows(
    data: File | Iterable[Any] | None,
    output: File | Sequence[File],
    *,
    format: str | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    **options: Unpack[FigureOptions],
) -> list[Path]:
    """Make a figure for each row of a CSV or XLSX file, of dicts, or of a data frame.

    `{column}` stands for the row's cell, in any option of `render` and in `output`. An output
    with no column in it is one PDF, with a page for each row. It returns the files that it wrote.
    """
    outputs = output if isinstance(output, list | tuple) else [output]
    formats = {str(path): format_for(path, format) for path in map(values.path, outputs)}
    runs = {Path(name): formats.pop(name) for name in [*formats] if not has_fields(name)}
    for path, its_format in runs.items():
        _require_pages(find_renderer(its_format))
        find_destination(path)
    given = {canonical(key): v for key, v in {**options, "data": data}.items() if v is not None}
    problems = Problems()
    with collect_inputs() as inputs:
        figures = list(_list_figures(given, formats, problems))
    named = [(name, label) for label, _, files in figures for name in files]
    require_distinct(named)
    require_unread(paths := [*runs, *(Path(name) for name, _ in named)], inputs)

    for path, its_format in runs.items():
        problems.raise_any(f"{path} is not written")
        with atomic_write(path) as stream:
            write_run([row[:2] for row in figures], path.stem, its_format, stream, jobs, executor)
    work = [Job(label, x, partial(_draw, files)) for label, x, files in figures if files]
    for job, outcome in track(workers.run(work, jobs, executor), len(work)):
        problems.note(job.name, outcome)
        for name, content in outcome.files.items():
            with explain_errors(path := Path(name)):
                path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as stream:
                stream.write(content)
    problems.give_warnings(len(figures))
    problems.raise_any("the other rows are written")
    return paths


def _require_pages(renderer: Renderer) -> None:
    if renderer.traits.steps != "pages" or not renderer.traits.draws:
        raise InputError(
            f"this {renderer.name} can hold only one figure; put a column in its name, as in "
            f"'{{id}}.{renderer.name}', or write a PDF with no --engine"
        )


def _list_figures(
    given: Table, formats: dict[str, str], problems: "Problems"
) -> Iterator[tuple[str, Recipe, dict[str, str]]]:
    """Yields each row's label, its figure, and its files with their formats."""
    layers = split_off_recipes(given, Path())
    require_sound(table := layers[0] | layers[1])
    has_pattern = is_pattern(table.get("image"), Path()) and not has_fields(table["image"])
    pictures = find_pictures(table["image"], Path()) if has_pattern else []
    for entry in list_entries(table | {"name": [*formats]}, pictures, Path()):
        try:
            recipe = Recipe.written_in(Path(), entry.fill_options(layers))
            recipe.with_files(note_input)
            yield entry.label, recipe, {entry.fill_name(name): formats[name] for name in formats}
        except InputError as error:
            problems.note(entry.label, Outcome(error=str(error)))


@dataclass
class Problems:
    """Gathers the rows that each message is about, so that it is given once."""

    errors: dict[str, list[str]] = field(default_factory=dict)
    warnings: dict[str, list[str]] = field(default_factory=dict)

    def note(self, label: str, outcome: Outcome) -> None:
        for message in outcome.warnings:
            self.warnings.setdefault(message, []).append(label)
        if outcome.error:
            self.errors.setdefault(outcome.error, []).append(label)

    def give_warnings(self, total: int) -> None:
        for message, labels in self.warnings.items():
            warn(message if len(labels) == total else f"{list_some(labels, 5)}: {message}")

    def raise_any(self, result: str) -> None:
        reasons = [f"{list_some(labels, 5)}: {message}" for message, labels in self.errors.items()]
        if reasons:
            count = count_of(sum(map(len, self.errors.values())), "bad row")
            raise InputError("\n  ".join([f"{count}; {result}", *reasons[:_MOST_REASONS]]))


def _draw(formats: dict[str, str], recipe: Recipe) -> Outcome:
    document = recipe.document(formats.values())
    return Outcome({name: to_bytes(document, format) for name, format in formats.items()})


def write_run(
    rows: Sequence[tuple[str, Recipe]],
    title: str,
    format: str,
    stream: BinaryIO,
    processes: int | None,
    executor: Executor | None,
) -> None:
    """Workers lay the pages out, and one renderer writes them, so that it stores each font once."""
    shared, problems = _share_title_size([recipe for _, recipe in rows], format), Problems()
    parts = [rows[at : at + _ROWS_TO_A_JOB] for at in range(0, len(rows), _ROWS_TO_A_JOB)]
    recipes = (Recipe({"figures": [shared | x.options for _, x in part]}) for part in parts)
    work = (Job(str(n), each, partial(_lay_out, format)) for n, each in enumerate(recipes))
    done = {int(j.name): x for j, x in track(workers.run(work, processes, executor), len(parts))}
    outcomes = [done[number] for number in range(len(parts))]
    for part, outcome in zip(parts, outcomes, strict=True):
        for (label, _), own in zip(part, outcome.parts or [outcome] * len(part), strict=True):
            problems.note(label, own)
    problems.raise_any("the print run is not written")
    with collect_warnings():  # Its worker has given them.
        renderer, scene = prepare(first := rows[0][1].document([format]), format)
    pages = _PackedPages([outcome.files["scenes"] for outcome in outcomes], scene)
    problems.give_warnings(len(rows))
    scene = replace(scene, title=title, description=title, subtitle="", caption="", pages=pages)
    renderer.write(replace(scene, sheets=impose(first, renderer, pages.frames, title)), stream)


def _lay_out(format: str, part: Recipe) -> Outcome:
    scenes: list[Scene] = []
    results: Results = {}

    def lay_out_row(recipe: Recipe) -> Outcome:
        document = recipe.document([format])
        unsplit = document.with_options(print_on=None)
        renderer, scene = prepare(unsplit, format)
        _require_pages(renderer)
        scenes.append(scene)
        return Outcome()

    outcomes = []
    for options in part.options["figures"]:
        with reusing(results) as results:
            outcomes.append(workers.attempt(partial(lay_out_row, Recipe(options))))
    packed = [(_list_settings(scene), scene.pages) for scene in scenes]
    return Outcome({"scenes": zlib_ng.compress(pickle.dumps(packed), 1)}, parts=tuple(outcomes))


def _list_settings(scene: Scene) -> tuple[object, ...]:
    return scene.dpi, scene.pdfx, scene.press and scene.press.profile, bool(scene.press)


class _PackedPages(Sequence[Page]):
    """Only one job's pages are unpacked at a time, so a long run takes little memory."""

    def __init__(self, packs: list[bytes], first: Scene) -> None:
        self._packs, self._settings = packs, _list_settings(first)
        self.frames = [replace(page, items=()) for page in self]

    def __iter__(self) -> Iterator[Page]:
        for pack in self._packs:
            for settings, pages in pickle.loads(zlib_ng.decompress(pack)):
                if settings != self._settings:
                    raise InputError("the rows of a print run must agree in their dpi and inks")
                yield from pages

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]


def _share_title_size(recipes: list[Recipe], format: str) -> dict[str, Any]:
    """Returns an option for the size that the longest titles get, leaving out the very longest."""
    titles = [str(recipe.options.get("title", "")) for recipe in recipes]
    lengths = (
        [len(title) for title in titles],
        [max(map(len, title.split()), default=0) for title in titles],
        [sum(len(str(r.options.get(key, ""))) for key in ("subtitle", "caption")) for r in recipes],
    )
    limits = [max(_LONG * median(each), sorted(each)[len(each) * 9 // 10]) for each in lengths]
    rows = enumerate(zip(*lengths, strict=True))
    usual = [number for number, row in rows if titles[number] and all(map(le, row, limits))]
    sizes = []
    for number in {n for each in lengths for n in nlargest(3, usual, key=each.__getitem__)}:
        with collect_warnings(), suppress(TilerenderError):  # Its worker will tell.
            page = prepare(recipes[number].document([format]), format)[1].pages[0]
            lines = (x.size for x in page.items if isinstance(x, Text) and x.role == "words")
            sizes += nlargest(1, lines)
    return {"title_size": values.Preferred(min(sizes), "px")} if sizes else {}
