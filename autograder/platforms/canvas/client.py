"""Requests to Canvas: paging, throttling and retries, with the token kept to Canvas's origin.

canvasapi has no timeouts or retries, and sends the token to whichever host a file's URL names.
"""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urljoin

import tenacity

from autograder.errors import SetupError
from autograder.platforms.canvas.address import Address, is_safe, origin_of
from autograder.text import clip, one_line

if TYPE_CHECKING:
    import requests

TOKEN_VARIABLE = "CANVAS_TOKEN"
TIMEOUT_SECONDS = 60.0
# Canvas's budget of 600 drains by 10 a second, so these outlast any throttling.
PAUSES: tuple[float, ...] = (1, 2, 4, 8, 16, 32)
MAX_REDIRECTS = 5
MAX_PAGES = 5_000


class CanvasError(SetupError):
    """`status` is Canvas's, if it answered. A fault that `is_passing` is worth a retry."""

    is_passing = False

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class BadToken(SetupError):
    """No further request can succeed."""


class NoAnswer(CanvasError):
    """The request may have been carried out, or not."""

    is_passing = True


class StillWorking(NoAnswer):
    """The request may yet be carried out."""


class _Throttled(CanvasError):
    """The request was not carried out."""

    is_passing = True


def _token() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token:
        raise BadToken(
            f"Put your own Canvas access token in the environment variable {TOKEN_VARIABLE}. "
            "Make one in Canvas under Account, Settings, New Access Token."
        )
    if not re.fullmatch(r"[!-~]+", token):
        raise BadToken(f"{TOKEN_VARIABLE} holds a space or another character that no token has.")
    return token


class Client:
    """One request at a time, as Canvas asks. No message holds the token or a file's URL."""

    def __init__(self, address: Address) -> None:
        import requests

        self.address = address
        self._token = _token()
        self._session = requests.Session()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def get(self, path: str, parameters: Mapping[str, Any] | None = None) -> Any:
        return self._with_retries(lambda: self._call("GET", self._url(path), params=parameters))[0]

    def get_all(self, path: str, parameters: Mapping[str, Any] | None = None) -> Iterator[Any]:
        url, query = self._url(path), {**(parameters or {}), "per_page": 100}
        for _ in range(MAX_PAGES):
            items, url = self._with_retries(partial(self._call, "GET", url, params=query))
            if not isinstance(items, list):
                break
            yield from items
            if not url:
                return
            query = {}
        raise CanvasError(f"Canvas's answer to {path} is not a list with an end.")

    def put_once(self, path: str, body: Mapping[str, Any]) -> None:
        """After NoAnswer, the caller must look at what happened before it asks again."""
        self._with_retries(lambda: self._call("PUT", self._url(path), json=body), _Throttled)

    def upload(self, path: str, name: str, content: bytes, content_type: str) -> int:
        """Canvas's three steps. Returns the file's id. A file that is never attached is unseen."""

        def attempt() -> int:
            details = {"name": name, "size": len(content), "content_type": content_type}
            ticket, _ = self._call("POST", self._url(path), json=details)
            try:
                url, files = ticket["upload_url"], {"file": (name, content, content_type)}
                with self._send("POST", url, data=ticket["upload_params"], files=files) as reply:
                    self._check(reply)
                    location = reply.headers.get("Location")
                    if not reply.is_redirect and "id" in (file := _json_or_nothing(reply)):
                        return int(file["id"])
                return int(self._call("GET", urljoin(url, location or ""))[0]["id"])
            except (LookupError, TypeError, ValueError):
                raise CanvasError("Canvas's answer to an upload is not as documented.") from None

        return int(self._with_retries(attempt))

    def download(self, url: str, size: int) -> bytes:
        """Exactly `size` bytes: a login page, or half a file, can arrive in a file's place."""

        def attempt() -> bytes:
            reply = self._follow(url, signed=origin_of(url) == self.address.origin)
            if reply.status_code == 401:
                # A link that carries its own key may refuse a token beside it.
                with reply, self._follow(url, signed=False) as second:
                    return self._read(reply if second.status_code == 401 else second, size)
            with reply:
                return self._read(reply, size)

        return bytes(self._with_retries(attempt))

    def _read(self, reply: "requests.Response", size: int) -> bytes:
        self._check(reply)
        content = bytearray()
        with _as_no_answer():
            for chunk in reply.iter_content(2**16):
                content += chunk
                if len(content) > size:
                    break
        if len(content) != size:
            raise NoAnswer(f"What came was not the {size:,} bytes that Canvas announced.")
        return bytes(content)

    def _follow(self, url: str, signed: bool) -> "requests.Response":
        for _ in range(MAX_REDIRECTS):
            reply = self._send("GET", url, signed=signed, stream=True)
            if not reply.is_redirect:
                return reply
            reply.close()
            url, signed = urljoin(url, reply.headers["Location"]), False
        raise CanvasError("Canvas redirected a download too many times.")

    def _url(self, path: str) -> str:
        return f"{self.address.origin}/api/v1{path}"

    def _call(self, method: str, url: str, **options: Any) -> tuple[Any, str]:
        """The JSON of the answer, and the address of its next page."""
        with self._send(method, url, signed=True, **options) as reply:
            if reply.is_redirect:
                elsewhere = origin_of(urljoin(url, reply.headers["Location"]))
                raise CanvasError(
                    f"Canvas sent the request on to {elsewhere}, where your token does not follow. "
                    "Give the address as your browser shows it after you have logged in."
                )
            self._check(reply)
            try:
                return reply.json(), reply.links.get("next", {}).get("url", "")
            except ValueError:
                raise NoAnswer(f"{self.address.origin} did not answer as Canvas does.") from None

    def _send(
        self, method: str, url: str, signed: bool = False, **options: Any
    ) -> "requests.Response":
        if not is_safe(url) or (signed and origin_of(url) != self.address.origin):
            raise CanvasError(f"Canvas pointed to {origin_of(url)}, which was not contacted.")

        # Always given, so that requests adds no password from ~/.netrc.
        def authorize(request: Any) -> Any:
            if signed:
                request.headers["Authorization"] = f"Bearer {self._token}"
            return request

        self._session.cookies.clear()
        with _as_no_answer():
            return self._session.request(
                method,
                url,
                auth=authorize,
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
                **options,
            )

    def _check(self, reply: "requests.Response") -> None:
        status, was_signed = reply.status_code, "Authorization" in reply.request.headers
        if status < 400:
            return
        if _is_throttled(reply):
            raise _Throttled("Canvas is still limiting requests. Wait a few minutes.", status)
        if status >= 500:
            raise NoAnswer(f"Canvas failed with status {status}.", status)
        if status == 401 and was_signed and "WWW-Authenticate" in reply.headers:
            raise BadToken(
                f"Canvas refused the token in {TOKEN_VARIABLE}: it is wrong or has expired. Make a "
                "new one and run this again. Nothing is fetched or sent twice."
            )
        causes = {401: "You may not do this", 403: "You may not do this", 404: "It was not found"}
        said = _json_or_nothing(reply).get("errors", "")
        detail = clip(one_line(str(said).replace(self._token, "...")), 200)
        cause = causes.get(status, "It was refused")
        raise CanvasError(f"{cause} in Canvas (status {status}). {detail}".strip(), status)

    def _with_retries(self, attempt: Callable[[], Any], after: Any = (_Throttled, NoAnswer)) -> Any:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(after),
            wait=tenacity.wait_chain(*map(tenacity.wait_fixed, PAUSES)),
            stop=tenacity.stop_after_attempt(len(PAUSES) + 1),
            reraise=True,
        )
        return retrying(attempt)


def _start_of(reply: "requests.Response") -> bytes:
    """An error's body, which from another host could be of any length."""
    with suppress(NoAnswer, RuntimeError), _as_no_answer():
        return bytes(next(reply.iter_content(2**16), b""))
    return b""


def _is_throttled(reply: "requests.Response") -> bool:
    status = reply.status_code
    return status == 429 or (status == 403 and b"Rate Limit Exceeded" in _start_of(reply))


def _json_or_nothing(reply: "requests.Response") -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(_start_of(reply)), dict):
            return value
    return {}


@contextmanager
def _as_no_answer() -> Iterator[None]:
    """requests' own messages hold the URL, and a file's URL is a key to it."""
    import requests

    try:
        yield
    except requests.exceptions.SSLError:
        raise CanvasError("The server's certificate could not be verified.") from None
    except requests.ReadTimeout:
        raise StillWorking(f"Canvas did not answer in {TIMEOUT_SECONDS:g} seconds.") from None
    except requests.RequestException:
        raise NoAnswer(
            "The connection to Canvas failed. Check the address and your network."
        ) from None
