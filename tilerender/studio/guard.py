"""Keeps the server to the one person who has its address."""

import secrets

from flask import Flask, Response, abort, g, request

_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
    "img-src blob: data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)


def guard(app: Flask, token: str) -> None:
    """The token travels in each address. A cookie would also go to every other local server."""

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
