"""Starts the server, on loopback only."""

import logging
import secrets
import socket
from collections.abc import Callable
from pathlib import Path

from flask import Flask
from waitress.server import create_server

from ..model.errors import OutputError
from .guard import guard
from .routes import MAX_UPLOAD_MEGABYTES, routes
from .session import Studio

_THREADS = 16  # Most of them only wait for a worker.


def serve(folder: Path, manifest: Path | None, port: int, announce: Callable[[str], None]) -> None:
    """Calls `announce` with the page's address, and then runs until the process is ended."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise OutputError(f"cannot use port {port} ({error.strerror}); leave --port out") from None
    app, token = Flask(__name__, static_folder=None), secrets.token_urlsafe(24)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["studio"] = Studio(folder, manifest)
    guard(app, token)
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
