"""A batch from rows of data: a file for each row, or a print run with a page for each."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from heapq import nlargest
from itertools import islice
from operator import le
from pathlib import Path
from statistics import median
from typing import Any, Unpack

from zlib_ng import zlib_ng

from ...base.errors import InputError, TilerenderError, collect_warnings, warn
from ...base.files import collect_inputs, note_input
from ...base.reuse import Results, reusing
from ...base.running import track
from ...base.vocabulary import count_of, list_some
from ...base.writing import find_destination, require_unread, save_files
from ...draw.items import Text
from ...draw.scene import Page
from ...figure.options import values
from ...figure.options.keywords import FigureOptions, File
from ...figure.options.table import canonical
from ...figure.saving import format_for, impose, prepare, to_bytes
from ...renderers.registry import Renderer, find_renderer
from ..recipes import Recipe, digest, find_pictures, is_pattern
from . import workers
from .rows import has_fields, list_entries, require_distinct, require_sound, split_off_recipes
from .workers import Job, Outcome

_ROWS_TO_A_JOB = 25  # The pages of one job share their fonts and logos as they travel.
_LONG = 1.6  # A title of this many times the usual length does not settle the others' size.
_MOST_REASONS = 8

LabelledRows = Sequence[tuple[str, Recipe]]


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
    runs = {name: formats.pop(name) for name in [*formats] if not has_fields(name)}
    for name, its_format in runs.items():
        _require_pages(find_renderer(its_format))
        find_destination(Path(name))
    given = {canonical(key): v for key, v in {**options, "data": data}.items() if v is not None}
    rows, files_of, outcomes = [], {}, {}
    with collect_inputs() as inputs:
        layers = split_off_recipes(given, Path())
        require_sound(table := layers[0] | layers[1])
        has_pattern = is_pattern(table.get("image"), Path()) and not has_fields(table["image"])
        pictures = find_pictures(table["image"], Path()) if has_pattern else []
        for entry in list_entries(table | {"name": [*formats]}, pictures, Path()):
            try:
                recipe = Recipe.written_in(Path(), entry.fill_options(layers))
                recipe.with_files(note_input)
                files_of[entry.label] = {entry.fill_name(name): formats[name] for name in formats}
                rows.append((entry.label, recipe))
            except InputError as error:
                outcomes[entry.label] = Outcome(error=str(error))
    named = [(name, label) for label, files in files_of.items() for name in files]
    require_distinct(named)
    require_unread(paths := [*map(Path, runs), *(Path(name) for name, _ in named)], inputs)

    for name, its_format in runs.items():
        _report(outcomes, f"{name} is not written")
        save_files({name: draw_run(rows, Path(name).stem, its_format, jobs, executor)})
    work = [
        Job(label, recipe, partial(_draw, files_of[label])) for label, recipe in rows if formats
    ]
    for label, outcome in track(workers.run(work, jobs, executor), len(work)):
        save_files(outcome.made or {})
        outcomes[label] = outcome._replace(made=None)
    _report(outcomes, "the other rows are written")
    return paths


def _draw(formats: dict[str, str], recipe: Recipe) -> dict[str, bytes]:
    document = recipe.document(formats.values())
    return {name: to_bytes(document, format) for name, format in formats.items()}


def _require_pages(renderer: Renderer) -> None:
    if renderer.traits.steps != "pages" or not renderer.traits.draws:
        raise InputError(
            f"this {renderer.name} can hold only one figure; put a column in its name, as in "
            f"'{{id}}.{renderer.name}', or write a PDF with no --engine"
        )


def join_messages(told: Iterable[tuple[str, str]], total: int = 0) -> Iterator[str]:
    """Takes labels with their messages, and yields each message once. Its labels come first,
    unless they are the `total`."""
    about: dict[str, list[str]] = {}
    for label, message in told:
        about.setdefault(message, []).append(label)
    for message, labels in about.items():
        yield message if len(labels) == total else f"{list_some(labels, 5)}: {message}"


def _report(outcomes: dict[str, Outcome], consequence: str) -> None:
    """Gives the rows' warnings, and then raises if any row is bad."""
    errors = [(label, each.error) for label, each in outcomes.items() if each.error]
    warnings = ((label, message) for label, each in outcomes.items() for message in each.warnings)
    for message in join_messages(warnings, len(outcomes) - len(errors)):
        warn(message)
    if errors:
        heading = f"{count_of(len(errors), 'bad row')}; {consequence}"
        raise InputError("\n  ".join([heading, *islice(join_messages(errors), _MOST_REASONS)]))


def draw_run(
    rows: LabelledRows, title: str, format: str, processes: int | None, executor: Executor | None
) -> bytes:
    """Workers lay the pages out, and one renderer writes them, so that it stores each font once."""
    shared = _share_title_size([recipe for _, recipe in rows], format)
    figures = [shared | recipe.options for _, recipe in rows]
    work = [
        Job(at, Recipe({"figures": figures[at : at + _ROWS_TO_A_JOB]}), partial(_lay_out, format))
        for at in range(0, len(rows), _ROWS_TO_A_JOB)
    ]
    outcomes, packs = list[Outcome](), []
    for _, outcome in sorted(track(workers.run(work, processes, executor), len(work))):
        of_rows, pack = outcome.made or ([outcome] * _ROWS_TO_A_JOB, b"")  # The job was lost.
        outcomes += of_rows
        packs.append(pack)
    labels = (label for label, _ in rows)
    _report(dict(zip(labels, outcomes, strict=False)), "the print run is not written")
    if any(outcome.made != outcomes[0].made for outcome in outcomes):
        raise InputError("the rows of a print run must agree in their dpi and inks")
    with collect_warnings():  # Its worker has given them.
        renderer, scene = prepare(first := rows[0][1].document([format]), format)
    pages = _PackedPages(packs)
    scene = replace(scene, title=title, description=title, subtitle="", caption="", pages=pages)
    return renderer.to_bytes(replace(scene, sheets=impose(first, renderer, pages.frames, title)))


def _lay_out(format: str, part: Recipe) -> tuple[list[Outcome], bytes]:
    """Returns an outcome for each of its figures, and all their pages packed."""
    outcomes, pages, results = [], list[Page](), Results()

    def lay_out_row(recipe: Recipe) -> object:
        """Returns the settings that a whole file shares."""
        renderer, scene = prepare(recipe.document([format]).with_options(print_on=None), format)
        _require_pages(renderer)
        pages.extend(scene.pages)
        return scene.dpi, scene.pdfx, scene.press and digest(scene.press.profile or b"")

    for options in part.options["figures"]:
        with reusing(results) as results:
            outcomes.append(workers.attempt(lay_out_row, Recipe(options)))
    return outcomes, zlib_ng.compress(pickle.dumps(pages))


class _PackedPages(Sequence[Page]):
    """Only one job's pages are unpacked at a time, so a long run takes little memory."""

    def __init__(self, packs: list[bytes]) -> None:
        self._packs = packs
        self.frames = [replace(page, items=()) for page in self]

    def __iter__(self) -> Iterator[Page]:
        for pack in self._packs:
            yield from pickle.loads(zlib_ng.decompress(pack))

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]


def _share_title_size(recipes: list[Recipe], format: str) -> dict[str, Any]:
    """Returns an option for the size that the longest titles get, leaving out the very longest."""
    titles = [str(recipe.options.get("title", "")) for recipe in recipes]
    lengths = (  # Of each title, of its longest word, and of the words under it.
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
