"""The web server. It answers only under the link's key, and talks only with its own page."""

import asyncio
import io
import logging
import re
import socket
from urllib.parse import urlsplit

import segno
from aiohttp import WSCloseCode, web

from turmbau.host import dead_ends, limits
from turmbau.host.addresses import QR_BORDER
from turmbau.host.connection import Connection
from turmbau.host.conversation import STOPPED, Conversation
from turmbau.host.page_files import PageFile, page_files, toy_meshes
from turmbau.host.party import Party
from turmbau.host.polling import Polling
from turmbau.host.seating import is_same_key

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; connect-src 'self' ws://{host} wss://{host}; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_KEY_AND_REST = re.compile(r"/*([\w-]*)(.*)", re.ASCII | re.DOTALL)
_POLL = re.compile(r"/poll(?:/(?P<key>[\w-]+)/(?P<wish>next|end|\d{1,9}))?", re.ASCII)
_KEEP_ALIVE_S = 5
_QUIET = logging.Logger("turmbau.host.server")  # a stranger's broken request must not print a traceback
_QUIET.addHandler(logging.NullHandler())


class Server:
    def __init__(self, party: Party) -> None:
        self.connections: list[Conversation] = []
        self._party, self.link = party, ""
        self._web = web.Server(self._answer, access_log=None, logger=_QUIET, keepalive_timeout=_KEEP_ALIVE_S)
        self._listening: asyncio.Server | None = None
        self._strangers: dict[web.RequestHandler, asyncio.TimerHandle] = {}

    async def listen(self, listener: socket.socket) -> None:
        """In place of any earlier socket."""
        earlier = self._listening
        self._listening = await asyncio.get_running_loop().create_server(self._accept, sock=listener)
        if earlier:
            earlier.close()

    async def close(self) -> None:
        if self._listening:
            self._listening.close()
        await asyncio.gather(*(connection.close(STOPPED) for connection in self.connections))
        self._web.pre_shutdown()
        await self._web.shutdown(timeout=1)

    def _accept(self) -> asyncio.Protocol:
        if len(self._strangers) >= limits.MOST_STRANGERS:
            self._turn_away(next(iter(self._strangers)))
        if len(self._web.connections) >= limits.MOST_CONNECTIONS:
            return _HangingUp()
        handler = self._web()
        self._strangers[handler] = asyncio.get_running_loop().call_later(
            limits.MOST_SILENCE_S, self._turn_away, handler
        )
        return handler

    def _turn_away(self, handler: web.RequestHandler) -> None:
        self._strangers.pop(handler).cancel()
        # One that was accepted a moment ago has no transport to close yet.
        asyncio.get_running_loop().call_later(0.05, handler.force_close)

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        parts = _KEY_AND_REST.fullmatch(request.path)
        if not parts or not is_same_key(parts[1], self._party.link_key):
            return _refusal(request)
        key, rest = parts.groups()
        if timer := self._strangers.pop(request.protocol, None):
            timer.cancel()
        if request.method == "POST" and (poll := _POLL.fullmatch(rest)):
            return await self._poll(request, poll["key"], poll["wish"])
        if request.method not in ("GET", "HEAD"):
            raise web.HTTPMethodNotAllowed(request.method, ["GET", "HEAD"])
        if rest == "/socket":
            return await self._connect(request)
        if rest == "/toys.json":
            response = _response(request, toy_meshes())
            response.enable_compression()  # to a seventh
            return response
        if rest.startswith("/") and (file := page_files().get(rest[1:]) or self._invitation().get(rest[1:])):
            return _response(request, file)
        # A chat or a mail makes the punctuation after a link a part of it.
        if "text/html" in request.headers.get("Accept", "") or not re.search(r"\w", rest):
            raise web.HTTPFound("../" * (request.rel_url.raw_path.count("/") - 1) + f"{key}/")
        raise web.HTTPNotFound

    def _invitation(self) -> dict[str, PageFile]:
        segno.make_qr(self.link).save(code := io.BytesIO(), kind="svg", border=QR_BORDER, light="white", omitsize=True)
        return {
            "invitation.txt": PageFile("text/plain", self.link.encode()),
            "invitation.svg": PageFile("image/svg+xml", code.getvalue()),
        }

    def _require_own_origin(self, request: web.BaseRequest) -> None:
        """The site that the page was asked for; or, behind a proxy that hides that, the link's."""
        public = urlsplit(self.link)
        own = (f"http://{request.host}", f"https://{request.host}", f"{public.scheme}://{public.netloc}")
        if request.headers.get("Origin", "").lower() not in map(str.lower, own):
            raise web.HTTPForbidden(text="Only the game's own page may connect.")

    async def _connect(self, request: web.BaseRequest) -> web.StreamResponse:
        self._require_own_origin(request)
        connection = Connection(self._party)
        await connection.socket.prepare(request)
        self.connections.append(connection)
        try:
            ungreeted = [each for each in self.connections if not each.guest and not each.closed]
            if len(ungreeted) > limits.MOST_UNGREETED:
                await ungreeted[0].close(WSCloseCode.TRY_AGAIN_LATER)
            await connection.serve()
        finally:
            self.connections.remove(connection)
        return connection.socket

    async def _poll(self, request: web.BaseRequest, key: str | None, wish: str) -> web.Response:
        self._require_own_origin(request)
        body, answer = await _body_of(request), b"{}"
        pollings = (each for each in self.connections if isinstance(each, Polling))
        if key is None:
            self.connections.append(new := Polling(self._party))
            new.over.add_done_callback(lambda _: self.connections.remove(new))
            answer = await new.begin(body)
        elif not (polling := next((each for each in pollings if is_same_key(key, each.key)), None)):
            raise web.HTTPGone
        elif wish == "next":
            answer = await polling.tell()
        elif wish == "end":
            polling.end()
        else:
            await polling.hear(int(wish), body)
        return _response(request, PageFile("application/json", answer))


class _HangingUp(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


async def _body_of(request: web.BaseRequest) -> bytes:
    if (size := request.content_length or 0) > limits.MOST_POST_BYTES:
        raise web.HTTPRequestEntityTooLarge(limits.MOST_POST_BYTES, size)
    try:
        async with asyncio.timeout(limits.MOST_SILENCE_S):
            return await request.clone(client_max_size=limits.MOST_POST_BYTES + 1).read()
    except TimeoutError:
        raise web.HTTPRequestTimeout from None


def _response(request: web.BaseRequest, file: PageFile, status: int = 200) -> web.Response:
    host = request.host if request.host.replace(".", "").replace(":", "").replace("-", "").isalnum() else "none"
    headers = {header: value.format(host=host) for header, value in _HEADERS.items()}
    charset = "utf-8" if file.type.startswith("text/") else None
    return web.Response(status=status, body=file.content, content_type=file.type, charset=charset, headers=headers)


def _refusal(request: web.BaseRequest) -> web.Response:
    page = dead_ends.wrong_link_page(request.headers.get("Accept-Language", ""))
    response = _response(request, PageFile("text/html", page.encode()), status=403)
    response.headers["Content-Security-Policy"] = dead_ends.POLICY
    response.force_close()
    return response
