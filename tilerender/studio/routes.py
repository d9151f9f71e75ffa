"""The page and the requests that it makes."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, current_app, g, request

from ..adapters.commands import write_command, write_python
from ..adapters.embedding import BOARD_OPTIONS
from ..adapters.exploring import describe_change
from ..adapters.recipe import Recipe
from ..adapters.variations import SPREAD, Written, apply_changes, suggest_neighbours
from ..model.errors import InputError, TilerenderError, choice_parser, quote
from ..options import values
from ..options.table import SPECS
from ..renderers.registry import formats
from ..renderers.web.templates import fill_template
from ..scene.paths import Box
from . import jobs, pointing
from .controls import describe_controls, describe_formats, describe_roles
from .figures import name_culprits, parse_changes, parse_figure
from .manifests import choose_stem
from .session import Studio
from .starts import STARTS
from .work import Work
from .workers import Job, Messages, Worker

MAX_UPLOAD_MEGABYTES = 1000  # Only a picture may be so large. Other files have their own limits.
_MAX_REQUEST_BYTES = 2**20
_MAX_PREVIEW_SIDE = 4096
_MAX_ZOOMED_SIDE = 2**20
_MAX_THUMBNAIL_SIDE = 1024
_EARLIER_STEPS = 8

routes = Blueprint("studio", __name__)


@routes.get("/")
def show_page() -> str:
    setup = {
        "controls": describe_controls(),
        "formats": describe_formats(),
        "roles": describe_roles(),
        "starts": list(STARTS.items()),
        "spread": SPREAD,
        "mostMegabytes": MAX_UPLOAD_MEGABYTES,
        "notice": _studio().manifest.notice,
    }
    return "".join(fill_template(Path(__file__).parent / "page", setup=setup, nonce=g.nonce))


@routes.get("/work")
def read_work() -> dict[str, Any]:
    """Each tab asks often, to follow the others and to learn whether the server still runs."""
    work = _studio().work.read()
    return {} if work.revision == request.args.get("seen", type=int) else _describe(work)


@routes.post("/work")
def edit_work() -> dict[str, Any]:
    """A change names only what changes, so that one tab does not undo what another did."""
    if _field("action") == "keep":  # One broken favourite would stop a whole gallery.
        _require_success(partial(jobs.vet_figure, _recipe()))
    with _studio().work.edit() as work:
        match _field("action"):
            case "change":
                changes, amend = parse_changes(_field("changes")), _field("amend") is True
                # A field that is emptied on the way to a new value takes no other option with it.
                passing = amend or (_field("gradual") and None in changes.values())
                plainly = parse_figure(work.figure | changes)
                work.show(plainly if passing else apply_changes(work.figure, changes), amend)
            case "show":
                work.show(_figure())
            case "undo":
                work.step(-1)
            case "redo":
                work.step(1)
            case "keep":
                work.keep(_figure())
            case "drop":
                work.drop(_figure())
            case other:
                raise InputError(f"unknown action {quote(other)}")
    return _describe(work)


@routes.post("/upload")
def upload() -> dict[str, Any]:
    taking_files = [name for name, spec in SPECS.items() if spec.names_a_file]
    option = choice_parser("option", taking_files)(request.args.get("option"))
    studio = _studio()
    with studio.library.receive(request.args.get("name", ""), request.stream) as file:
        board = {} if option in BOARD_OPTIONS else {"region": "ell:2"}
        try:
            _require_success(partial(jobs.vet_file, Recipe(board | {option: file})))
        except InputError as error:
            raise InputError(str(error).replace(str(file), file.name)) from None
        return {"name": studio.library.add(file)}


@routes.post("/preview")
def preview() -> Response:
    sides = (_number(name, 1, _MAX_PREVIEW_SIDE) for name in ("width", "height"))
    return _stream(_studio().previews.run, jobs.draw_preview, *sides)


@routes.post("/part")
def part() -> Response:
    page_width, x, y = (_number(name, 0, _MAX_ZOOMED_SIDE) for name in ("pageWidth", "x", "y"))
    width, height = (_number(name, 1, _MAX_PREVIEW_SIDE) for name in ("width", "height"))
    return _stream(_studio().previews.run, jobs.draw_part, page_width, Box(x, y, width, height))


@routes.post("/point")
def point() -> Response:
    option = choice_parser("option", pointing.OPTIONS)(_field("option"))
    drag = [values.point(_field(name)) for name in ("start", "end")]  # They are percentages.
    return _stream(_studio().previews.run, jobs.find_point, option, drag)


@routes.post("/thumbnail")
def thumbnail() -> Response:
    pixels = round(_number("pixels", 1, _MAX_THUMBNAIL_SIDE))
    return _send(_studio().thumbnails.draw(_recipe(), pixels, _abandonment()))


@routes.post("/download")
def download() -> Response:
    folder = _studio().library.uploads

    def run_alone(job: Job, is_abandoned: Callable[[], bool]) -> Messages:
        with closing(Worker(folder)) as worker:  # Its memory goes when it does.
            yield from worker.run(job, is_abandoned)

    return _stream(run_alone, jobs.write_file, _format(_field("format")))


@routes.post("/variations")
def variations() -> list[dict[str, Any]]:
    figure = _figure()
    neighbours = suggest_neighbours(figure, values.integer(_field("round")))
    return [{"figure": each, "caption": describe_change(figure, each)} for each in neighbours]


@routes.post("/recipe")
def recipe() -> dict[str, str]:
    stem, format = choose_stem(_figure()), _format(_field("format"))
    typed = _recipe().as_typed()
    return {
        "file": f"{stem}.{format}",
        "command": write_command(stem, typed, [format]),
        "python": write_python(f"{stem}.{format}", typed),
    }


@routes.get("/manifest")
def describe_manifest() -> dict[str, Any]:
    manifest, work = _studio().manifest, _studio().work.read()
    return {
        "path": str(manifest.path),
        "foreign": manifest.is_foreign(work),
        "neighbour": manifest.choose_neighbour(work).name,
        "formats": work.formats,
    }


@routes.post("/manifest")
def save_manifest() -> dict[str, str]:
    if not (isinstance(chosen := _field("formats"), list) and chosen):
        raise InputError("choose at least one format")
    with _studio().work.edit() as work:
        work.formats = list(map(_format, chosen))
        path = _studio().manifest.save(work, _studio().library, _field("ifForeign"))
    return {"path": str(path)}


@routes.errorhandler(TilerenderError)
def report_error(error: TilerenderError) -> tuple[dict[str, Any], int]:
    return {"error": _explain(str(error), {})}, 400


def _require_success(job: Job) -> None:
    messages = list(_studio().previews.run(job, _abandonment()))
    if messages[-1:] != [jobs.PASSED]:
        last = messages[-1] if messages and isinstance(messages[-1], dict) else {}
        raise InputError(last.get("error", "it was cancelled"))


def _stream(
    run: Callable[[Job, Callable[[], bool]], Messages], job: Any, *arguments: Any
) -> Response:
    return _send(run(partial(job, _recipe(), *arguments), _abandonment()))


def _send(messages: Messages) -> Response:
    """Sends lines of JSON that tell of progress, one of facts or an error, and then a file.

    The page cancels the job by closing the connection.
    """
    figure, library = _figure(), _studio().library

    def explain(text: str) -> dict[str, Any]:
        return _explain(text.replace(str(library.uploads / "_")[:-1], ""), figure)

    def encode() -> Iterator[bytes]:
        with closing(messages):
            for message in messages:
                if isinstance(message, dict):
                    if "error" in message:
                        message["error"] = explain(message["error"])
                    message["warnings"] = list(map(explain, message.get("warnings", ())))
                    message = f"{json.dumps(message)}\n".encode()
                yield message

    return Response(encode(), mimetype="application/octet-stream")


def _explain(text: str, figure: Written) -> dict[str, Any]:
    return {"text": text, "about": name_culprits(text, figure)}


def _describe(work: Work) -> dict[str, Any]:
    return {
        "revision": work.revision,
        "figure": work.figure,
        "canUndo": work.position > 0,
        "canRedo": work.position < len(work.history) - 1,
        "earlier": work.history[: work.position][: -_EARLIER_STEPS - 1 : -1],
        "favourites": [each.figure for each in work.favourites],
        "names": [each.name for each in work.favourites],
    }


def _studio() -> Studio:
    studio: Studio = current_app.extensions["studio"]
    return studio


def _abandonment() -> Callable[[], bool]:
    has_left: Callable[[], bool] = request.environ["waitress.client_disconnected"]
    return has_left


def _field(name: str) -> Any:
    request.max_content_length = _MAX_REQUEST_BYTES
    if not isinstance(body := request.get_json(), dict):
        raise InputError("expected a JSON object")
    return body.get(name)


def _figure() -> Written:
    return parse_figure(_field("figure"))


def _recipe() -> Recipe:
    return _studio().library.locate(_figure())


def _number(name: str, least: float, most: float) -> float:
    return values.between(least, most)(_field(name))


def _format(name: object) -> str:
    return choice_parser("format", formats())(name)
