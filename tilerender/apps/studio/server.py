"""The server, on loopback only: its page, the requests that the page makes, and their guard."""

import json
import logging
import secrets
import socket
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, current_app, g, request
from waitress.server import create_server

from ...base.errors import (
    InputError,
    OutputError,
    TilerenderError,
    choice_parser,
    locate_errors,
    quote,
)
from ...base.writing import explain_errors
from ...figure.options import values
from ...figure.options.table import SPECS
from ...geometry.paths import Box
from ...renderers.registry import formats
from ...renderers.web.templates import fill_template
from ..commands import write_command, write_python
from ..exploring import SPREAD, Written, apply_changes, describe_change, suggest_neighbours
from ..recipes import BOARD_OPTIONS, Recipe
from . import jobs
from .controls import (
    STARTS,
    describe_controls,
    describe_formats,
    describe_roles,
    provide_sample_picture,
)
from .figures import Library, name_culprits, parse_changes, parse_figure
from .manifests import ManifestFile, choose_stem
from .work import Work, WorkFile
from .workers import Job, Messages, Pool, RememberingPool, Worker

_USUAL_MANIFEST = Path("favourites.toml")
_THREADS = 16  # Most of them only wait for a worker.
_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
    "img-src blob: data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
MAX_UPLOAD_MEGABYTES = 1000  # Only a picture may be so large. Other files have their own limits.
_MAX_REQUEST_BYTES = 2**20
_MAX_PREVIEW_SIDE = 4096
_MAX_ZOOMED_SIDE = 2**20
_MAX_THUMBNAIL_SIDE = 1024
_EARLIER_STEPS = 8

routes = Blueprint("studio", __name__)


class Studio:
    """Each manifest has work of its own in the `folder`. The uploads there are shared."""

    def __init__(self, folder: Path, named: Path | None) -> None:
        self.manifest = ManifestFile(named or _USUAL_MANIFEST, folder / "backups")
        if named and self.manifest.fault:
            raise self.manifest.fault
        uploads = folder.absolute() / "files"
        with explain_errors(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            uploads.mkdir(exist_ok=True)
        provide_sample_picture(uploads)
        self.library = Library(uploads, self.manifest.path)
        self.work = WorkFile(folder, self.manifest, self.library)
        self.work.begin(takes_shared_work=named is None)

        # The second worker for previews is ready to take over when a slow one is ended.
        self.previews = Pool(2, partial(Worker, uploads))
        self.thumbnails = RememberingPool(2, partial(Worker, uploads, is_urgent=False))


def serve(folder: Path, manifest: Path | None, port: int, announce: Callable[[str], None]) -> None:
    """Calls `announce` with the page's address, and then runs until the process is ended."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise OutputError(f"cannot use port {port} ({error.strerror}); leave --port out") from None
    app, token = Flask(__name__, static_folder=None), secrets.token_urlsafe(24)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["studio"] = Studio(folder, manifest)
    _guard(app, token)
    app.register_blueprint(routes)
    logging.getLogger("waitress").setLevel(logging.ERROR)
    server = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=MAX_UPLOAD_MEGABYTES * 10**6,
        channel_request_lookahead=1,  # Only so does it notice that a request was given up.
    )
    announce(f"http://127.0.0.1:{listener.getsockname()[1]}/?token={token}")
    server.run()


def _guard(app: Flask, token: str) -> None:
    """Keeps the server to the one person who has its address.

    The token travels in each address. A cookie would also go to every other local server.
    """

    @app.before_request
    def refuse_strangers() -> None:
        g.nonce, host = secrets.token_urlsafe(), request.headers.get("Host")
        # Another site can reach this port by a name of its own that resolves to 127.0.0.1.
        port = request.environ["SERVER_PORT"]
        if host not in (f"127.0.0.1:{port}", f"localhost:{port}"):
            abort(403, "The studio answers only at 127.0.0.1 and localhost.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "The studio answers only its own page.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Open the whole address that tilerender studio printed, with its token.")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY.format(nonce=g.nonce)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        return response


@routes.get("/")
def show_page() -> str:
    setup = {
        "controls": describe_controls(),
        "formats": describe_formats(),
        "roles": describe_roles(),
        "starts": list(STARTS.items()),
        "spread": SPREAD,
        "mostMegabytes": MAX_UPLOAD_MEGABYTES,
        "manifest": str(_studio().manifest.path),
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
                work.change(plainly if passing else apply_changes(work.figure, changes), amend)
            case "show":
                work.show(_figure())
            case "open":
                work.open(_key(work.favourites))
            case "undo":
                work.undo()
            case "redo":
                work.redo()
            case "keep":
                work.keep(_figure())
            case "drop":
                work.drop(_key(work.favourites))
            case "put back":
                work.put_back(str(_field("key")))
            case "revert":
                work.revert([_key(work.changes)] if _field("key") else list(work.changes))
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
        with studio.work.lock():  # Another upload may want the same name.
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
    option = choice_parser("option", jobs.POINTABLE)(_field("option"))
    drag = [values.point(_field(name)) for name in ("start", "end")]  # They are percentages.
    return _stream(_studio().previews.run, jobs.find_point, option, drag)


@routes.post("/thumbnail")
def thumbnail() -> Response:
    pixels = round(_number("pixels", 1, _MAX_THUMBNAIL_SIDE))
    # An upload never changes, but a manifest's file may.
    is_lasting = all(file.parent == _studio().library.uploads for file in _recipe().files)
    pool = _studio().thumbnails
    return _stream(pool.run_once if is_lasting else pool.run, jobs.draw_thumbnail, pixels)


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


@routes.post("/manifest")
def save_manifest() -> dict[str, Any]:
    """With no `formats`, the manifest's own stay."""
    studio, chosen = _studio(), _field("formats")
    if not (chosen is None or (isinstance(chosen, list) and chosen)):
        raise InputError("choose at least one format")
    with studio.work.edit(afresh=True) as work:
        wanted = work.favourites
        with explain_errors(studio.manifest.path):
            studio.manifest.path.parent.mkdir(parents=True, exist_ok=True)
            for key in filter(work.changes.get, work.changes):
                figure = wanted[key].figure
                with locate_errors(wanted[key].name or choose_stem(figure)):
                    _require_success(partial(jobs.vet_figure, studio.library.locate(figure)))
                wanted[key] = replace(wanted[key], figure=studio.library.export(figure))
        new_keys = studio.manifest.save(wanted, chosen and list(map(_format, chosen)))
        work.mark_saved(studio.manifest.favourites, new_keys)
    return _describe(studio.work.read())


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
    """Sends lines of JSON that tell of progress, one of facts or an error, and then a file.

    The page cancels the job by closing the connection.
    """
    messages = run(partial(job, _recipe(), *arguments), _abandonment())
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
    manifest, favourites = _studio().manifest, work.favourites
    earlier = work.history[: work.position][-_EARLIER_STEPS:]
    return {
        "revision": work.revision,
        "figure": work.figure,
        "canUndo": work.position > 0,
        "canRedo": work.position < len(work.history) - 1,
        "earlier": [step.figure for step in reversed(earlier)],
        "favourites": [{"key": key, **vars(each)} for key, each in favourites.items()],
        "opened": work.opened,
        "isAltered": bool(work.opened) and work.figure != work.step.original,
        "unsaved": [
            {"key": key, "how": how, **vars(favourites.get(key) or work.saved[key])}
            for key, how in work.list_unsaved()
        ],
        "formats": manifest.formats,
        "sheets": manifest.sheets,
        "fault": str(manifest.fault or ""),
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


def _key(known: Collection[str]) -> str:
    if (key := str(_field("key"))) not in known:
        raise InputError("that favourite has just been changed elsewhere")
    return key


def _number(name: str, least: float, most: float) -> float:
    return values.between(least, most)(_field(name))


def _format(name: object) -> str:
    return choice_parser("format", formats())(name)
