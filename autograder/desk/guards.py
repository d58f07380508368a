"""Who may see the desk and change things, and what its pages may load."""

import secrets
from urllib.parse import urlencode

from flask import Flask, Response, redirect, request, session
from werkzeug.wrappers import Response as AnyResponse

# Any port, since an SSH tunnel may end on another.
LOCAL_NAMES = ["127.0.0.1", "localhost"]
MAX_REQUEST_BYTES = 500_000_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "style-src-attr 'unsafe-inline'; img-src data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str) -> None:
    app.config.update(
        TOKEN=token,
        SECRET_KEY=secrets.token_bytes(32),
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        # Browsers share cookies between ports, so two desks need two names.
        SESSION_COOKIE_NAME=f"desk-{secrets.token_hex(4)}",
        SESSION_COOKIE_SAMESITE="Lax",
    )

    @app.before_request
    def admit() -> AnyResponse | None:
        if request.host.partition(":")[0] not in LOCAL_NAMES:
            return _refusal("The desk answers only as 127.0.0.1 or localhost.", 400)
        if request.method == "GET" and _same(request.args.get("token", ""), token):
            session.setdefault("csrf", secrets.token_urlsafe(32))
            rest = urlencode([pair for pair in request.args.items() if pair[0] != "token"])
            return redirect(f"{request.base_url}?{rest}".removesuffix("?"))
        if "csrf" not in session:
            return _refusal("Open the whole address that `autograder serve` last printed.", 403)
        is_change = request.method not in ("GET", "HEAD")
        if is_change and not _same(request.form.get("csrf", ""), session["csrf"]):
            return _refusal("Nothing was changed: this form is not from the open desk.", 403)
        return None

    @app.after_request
    def restrict(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        if request.endpoint in ("static", "theme") and response.status_code < 400:
            response.headers["Cache-Control"] = "private, max-age=600"
        return response


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _refusal(text: str, status: int) -> Response:
    return Response(f"{text}\n", status, mimetype="text/plain")
