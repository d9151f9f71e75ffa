"""The server, on loopback only: its page, the requests that the page makes, and their guard."""

import json
import logging
import re
import secrets
import shutil
import socket
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any

import tomlkit
from flask import Flask, Response, abort, g, request
from waitress.server import create_server

from ...base.errors import InputError, OutputError, TilerenderError, choice_parser
from ...base.running import scratch_folder
from ...base.writing import explain_errors
from ...figure.options.table import SPECS
from ...figure.options.values import between, integer
from ...renderers.registry import formats
from ...renderers.web.templates import fill_template
from ..commands import as_literal, write_command, write_python
from ..exploring import SPREAD, Written, describe_changes, suggest_changes
from . import jobs
from .controls import LANDSCAPE, describe_setup
from .figures import AWAITED, fingerprint, make_safe, parse_changes, parse_figure, read_recipe
from .manifests import choose_stem
from .work import Work, WorkFile
from .workers import Facts, Job, Pool, run_alone

_THREADS = 16  # Most of them only wait for a worker.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")  # A tunnel has its own port.
_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
    "img-src blob: data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
MAX_UPLOAD_MEGABYTES = 1000  # Only a picture may be so large. Other files have their own limits.
_MAX_REQUEST_BYTES = 2**20
_EARLIER_STEPS = 8
_HAS_LEFT = "waitress.client_disconnected"

_parse_format = choice_parser("format", formats())
# What a job may take beside its figure, by the name of its parameter.
_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("width", "height"), between(1, 4096)),
    **dict.fromkeys(("span", "x", "y"), between(0, 2**20)),
    "pixels": between(1, 1024),
    "format": _parse_format,
}


def open_studio(folder: Path, manifest: Path | None, port: int) -> tuple[str, Any]:
    """Returns the page's address, and the server, which answers once it is `run`."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise OutputError(f"cannot use port {port} ({error.strerror}); leave --port out") from None
    app, token = Flask(__name__, static_folder=None), secrets.token_urlsafe(24)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    _guard(app, token)
    Studio(app, WorkFile(folder, manifest))
    logging.getLogger("waitress").setLevel(logging.ERROR)
    server = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=MAX_UPLOAD_MEGABYTES * 10**6,
        channel_request_lookahead=1,  # Only so does it notice that a request was given up.
    )
    return f"http://127.0.0.1:{listener.getsockname()[1]}/?token={token}", server


def _guard(app: Flask, token: str) -> None:
    """Keeps the server to the one person who has its address.

    The token travels in each address. A cookie would also go to every other local server.
    """

    @app.before_request
    def refuse_strangers() -> None:
        g.nonce, host = secrets.token_urlsafe(), request.headers.get("Host", "")
        # Another site can reach this port by a name of its own that resolves to 127.0.0.1.
        if not _LOOPBACK.fullmatch(host):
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


class Studio:
    def __init__(self, app: Flask, file: WorkFile) -> None:
        self._file, self._manifest, self._library = file, file.manifest, file.library
        uploads = file.library.uploads
        # The second worker for previews is ready to take over when a slow one is ended.
        self._previews = Pool(uploads, is_urgent=True)
        self._jobs: dict[str, tuple[Any, Any]] = {
            "preview": (self._previews.run, jobs.draw_preview),
            "part": (self._previews.run, jobs.draw_part),
            "vet": (self._previews.run, jobs.vet_format),
            "thumbnail": (Pool(uploads, is_urgent=False).run, jobs.draw_thumbnail),
            "download": (partial(run_alone, uploads), jobs.write_file),
        }
        app.get("/")(self.show_page)
        app.get("/work")(self.read_work)
        app.post("/work")(self.edit_work)
        app.post("/upload")(self.upload)
        app.post("/variations")(self.list_variations)
        app.post("/recipe")(self.write_recipe)
        app.post("/manifest")(self.save_manifest)
        app.post(f"/<any({', '.join(self._jobs)}):name>")(self.run_job)
        app.register_error_handler(TilerenderError, lambda error: ({"error": str(error)}, 400))

    def show_page(self) -> str:
        paths = {"manifest": str(self._manifest.path), "uploads": str(self._library.uploads)}
        setup = describe_setup() | paths | {"sample": LANDSCAPE, "awaited": AWAITED}
        setup |= {"spread": SPREAD, "mostMegabytes": MAX_UPLOAD_MEGABYTES}
        return "".join(fill_template(Path(__file__).parent / "page", setup=setup, nonce=g.nonce))

    def read_work(self) -> Facts:
        """Each tab asks often, to follow the others and to learn whether the server still runs."""
        work = self._file.read()
        return {} if work.revision == request.args.get("seen", type=int) else self._describe(work)

    def edit_work(self) -> Facts:
        """A change names only what changes, so that one tab does not undo what another did."""
        if _field("action") == "keep":  # One broken favourite would stop a whole gallery.
            self._require(self._library.locate(_figure()).foresee)
        actions: dict[str, Callable[[], None]] = {
            "change": lambda: work.change(parse_changes(_field("changes")), bool(_field("amend"))),
            "show": lambda: work.show(_figure()),
            "keep": lambda: work.keep(_figure()),
            "open": lambda: work.open(_key(work.favourites)),
            "drop": lambda: work.drop(_key(work.favourites)),
            "rename": lambda: work.rename(_key(work.favourites), str(_field("name"))),
            "revert": lambda: work.revert([_key(work.changes)] if _field("key") else work.changes),
            "undo": lambda: work.undo(),
            "redo": lambda: work.redo(),
        }
        with self._file.edit() as work:
            actions[choice_parser("action", actions)(_field("action"))]()
        return self._describe(work)

    def upload(self) -> Facts:
        taking_files = ["recipe", *(name for name, spec in SPECS.items() if spec.names_a_file)]
        option = choice_parser("option", taking_files)(request.args.get("option"))
        with scratch_folder(within=self._library.uploads.parent) as folder:  # Until it has passed.
            with (file := folder / make_safe(request.args.get("name", ""))).open("wb") as stream:
                shutil.copyfileobj(request.stream, stream)
            if option == "recipe":
                return {"figure": read_recipe(file, self._library.uploads)}
            self._require(partial(jobs.vet_file, option, file))
            with self._file.lock():  # Another upload may want the same name.
                return {"name": self._library.add(file)}

    def list_variations(self) -> list[tuple[Written, Written, str]]:
        step = replace(self._file.read().step, figure=_figure())
        suggested = suggest_changes(step.figure, integer(_field("round")))
        return [(each, step.change(each).figure, describe_changes(each)) for each in suggested]

    def write_recipe(self) -> Facts:
        """Files go by their bare names, so that it runs beside them and shows no private folder."""
        recipe, format = self._library.locate(_figure()), _parse_format(_field("format"))
        names = Counter(file.name for file in set(recipe.files))
        short = {file: Path(*file.parts[-min(names[file.name], 2) :]) for file in recipe.files}
        stem, typed = choose_stem(_figure()), recipe.with_files(short.get).as_typed()
        marks = (
            f"# {x.name!r} is {fingerprint(x.as_posix(), file)}\n" for file, x in short.items()
        )
        toml = tomlkit.dumps({name: as_literal(name, each) for name, each in typed.items()})
        return {
            "stem": stem,
            "needs": list(map(Path.as_posix, short.values())),
            "command": write_command(stem, typed, [format]),
            "python": write_python(f"{stem}.{format}", typed),
            "toml": toml + "".join(marks),
        }

    def save_manifest(self) -> Facts:
        """With no `formats`, the manifest's own stay."""
        chosen, path = _field("formats"), self._manifest.path
        if not (chosen is None or (isinstance(chosen, list) and chosen)):
            raise InputError("choose at least one format")
        with self._file.edit(afresh=True) as work, explain_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            changed = ((key, each) for key, each in work.changes.items() if each)
            exported = {k: replace(x, figure=self._library.export(x.figure)) for k, x in changed}
            new_keys = self._manifest.save(
                work.favourites | exported,
                chosen and list(map(_parse_format, chosen)),
                lambda draft: self._require(partial(jobs.vet_manifest, path, draft)),
            )
            work.mark_saved(self._manifest.content.favourites, new_keys)
        return self._describe(self._file.read())

    def run_job(self, name: str) -> Response:
        """Sends lines of JSON that tell of progress, one of facts or an error, and then a file.

        The page cancels the job by closing the connection.
        """
        run, job = self._jobs[name]
        asked = [_FIELDS[field](_field(field)) for field in list(signature(job).parameters)[1:]]
        task = partial(job, self._library.locate(_figure()), *asked)
        messages = run(task, request.environ[_HAS_LEFT])
        folder = json.dumps(str(self._library.uploads / "_"))[1:-2]  # Messages need not name it.

        def encode() -> Iterator[bytes]:
            with closing(messages):
                for message in messages:
                    file = message.pop("file", b"")
                    line = json.dumps(message | {"bytes": len(file)}).replace(folder, "")
                    yield from (f"{line}\n".encode(), file)

        return Response(encode(), mimetype="application/octet-stream")

    def _require(self, job: Job) -> None:
        *_, last = {"progress": None}, *self._previews.run(job, request.environ[_HAS_LEFT])
        if "error" in last or "progress" in last:
            raise InputError(last.get("error", "it was cancelled"))

    def _describe(self, work: Work) -> Facts:
        def show(key: str) -> Facts:
            each = favourites.get(key) or work.saved[key]
            return {"key": key, **vars(each), "name": each.name or choose_stem(each.figure)}

        favourites, earlier = work.favourites, work.history[: work.position][-_EARLIER_STEPS:]
        return {
            "revision": work.revision,
            "figure": work.figure,
            "lent": work.step.lent,
            "canRedo": work.position < len(work.history) - 1,
            "earlier": [step.figure for step in reversed(earlier)],
            "favourites": list(map(show, favourites)),
            "opened": work.opened,
            "isAltered": bool(work.opened) and work.figure != work.step.original,
            "unsaved": [show(key) | {"how": how} for key, how in work.list_unsaved()],
            "formats": self._manifest.content.formats,
            "sheets": self._manifest.content.sheets,
            "fault": str(self._manifest.fault or ""),
        }


def _field(name: str) -> Any:
    request.max_content_length = _MAX_REQUEST_BYTES
    if not isinstance(body := request.get_json(), dict):
        raise InputError("expected a JSON object")
    return body.get(name)


def _figure() -> Written:
    return parse_figure(_field("figure"))


def _key(known: Collection[str]) -> str:
    if (key := str(_field("key"))) not in known:
        raise InputError("that favourite has just been changed elsewhere")
    return key
