"""Two loopback listeners, Canvas and its file store, with a log of requests and faults to order."""

import io
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from werkzeug import Request, Response

from tests.support.fake_canvas.course import ASSIGNMENT, COURSE, Course
from tests.support.fake_canvas.routes import ROUTES, error

TOKEN = "1234~made-up-token"


class Seen(NamedTuple):
    host: str
    method: str
    path: str
    has_token: bool


class FakeCanvas(Course):
    """`fault` gets each request's number and `Seen`, and may name one of these:

    "429" or "403" throttle it; "500" fails before acting; "expired" refuses the token;
    "lost" acts, and drops the connection; "cut" acts, and sends half of the answer;
    "slow" acts, and answers only when `release` is set.
    """

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.log, self.tickets, self.behind_login = [], [], set()
        self.fault = lambda number, seen: None
        self.verifiers = self.uploads_redirect = self.may_grade = True
        self.omitted_fields = set()
        self.hides_late_policy = self.downloads_refuse_token = False
        self.link_origin = self.job = None
        self.release, self._lock = threading.Event(), threading.Lock()

    def __enter__(self):
        self._servers = [self._listen(host) for host in ("canvas", "storage")]
        ports = (server.server_port for server in self._servers)
        self.origin, self.storage_origin = (f"http://127.0.0.1:{port}" for port in ports)
        self.address = f"{self.origin}/courses/{COURSE}/assignments/{ASSIGNMENT}"
        return self

    def __exit__(self, *_):
        self.release.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    @property
    def writes(self):
        return [seen for seen in self.log if seen.method != "GET"]

    def is_signed(self, request):
        return request.headers.get("Authorization") == f"Bearer {TOKEN}"

    def _listen(self, host):
        handler = type("Handler", (_Handler,), {"canvas": self, "host": host})
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    def answer(self, host, request):
        with self._lock:
            everything = f"{request.url} {request.headers}".encode() + request.get_data()
            seen = Seen(host, request.method, request.path, TOKEN.encode() in everything)
            self.log.append(seen)
            fault = self.fault(len(self.log) - 1, seen)
            return fault, self._refusal(fault, seen) or self._route(host, request)

    def _refusal(self, fault, seen):
        if fault in ("429", "403"):
            text = "403 Forbidden (Rate Limit Exceeded)" if fault == "403" else "Too Many Requests"
            return Response(text, int(fault), {"X-Rate-Limit-Remaining": "0.0"})
        if fault == "expired" and seen.has_token:
            return error(401, "Expired access token.", **{"WWW-Authenticate": "Bearer"})
        return error(500, "An error occurred.") if fault == "500" else None

    def _route(self, host, request):
        for (side, method, pattern), view in ROUTES.items():
            found = pattern.fullmatch(request.path)
            if found and method == request.method and (side == "storage") == (host == "storage"):
                if side == "canvas" and not self.is_signed(request):
                    return error(401, "Invalid access token.", **{"WWW-Authenticate": "Bearer"})
                return view(self, request, *map(int, found.groups()))
        return error(404, "The specified resource does not exist.")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_any(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request.from_values(
            self.path,
            method=self.command,
            headers=list(self.headers.items()),
            input_stream=io.BytesIO(body),
        )
        fault, response = self.canvas.answer(self.host, request)
        self.close_connection = fault in ("lost", "cut", "slow")
        if fault == "slow":
            self.canvas.release.wait(30)
        if fault != "lost":
            head = "".join(f"{name}: {value}\r\n" for name, value in response.headers)
            content = response.get_data()
            content = content[: len(content) // 2] if fault == "cut" else content
            closing = "Connection: close\r\n" * self.close_connection
            with suppress(OSError):
                self.wfile.write(
                    f"HTTP/1.1 {response.status}\r\n{head}{closing}\r\n".encode() + content
                )

    do_GET = do_PUT = do_POST = handle_any
