"""The web server. It answers only under the link's key, and opens a WebSocket only for its own page."""

import asyncio
import io
import logging
import socket
from urllib.parse import urlsplit

import segno
from aiohttp import WSCloseCode, web

from turmbau.base.language import speaking, tr
from turmbau.host import limits
from turmbau.host.addresses import QR_BORDER
from turmbau.host.connection import Connection
from turmbau.host.page_files import PageFile, page_files
from turmbau.host.party import Party
from turmbau.host.seating import is_same_key

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; connect-src 'self' ws://{host} wss://{host}; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_KEEP_ALIVE_S = 5
_QUIET = logging.Logger("turmbau.host.server")  # a stranger's broken request must not print a traceback
_QUIET.addHandler(logging.NullHandler())


class Server:
    def __init__(self, party: Party) -> None:
        self.connections: list[Connection] = []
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
        await asyncio.gather(*(connection.close(WSCloseCode.GOING_AWAY) for connection in self.connections))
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
        key, slash, name = request.path.removeprefix("/").partition("/")
        if not is_same_key(key, self._party.link_key):
            return _refusal(request)
        if timer := self._strangers.pop(request.protocol, None):
            timer.cancel()
        if request.method not in ("GET", "HEAD"):
            raise web.HTTPMethodNotAllowed(request.method, ["GET", "HEAD"])
        if not slash:
            raise web.HTTPFound(f"{key}/")
        if name == "socket":
            return await self._connect(request)
        if not (file := page_files().get(name) or self._invitation().get(name)):
            raise web.HTTPNotFound
        host = request.host if request.host.replace(".", "").replace(":", "").replace("-", "").isalnum() else "none"
        headers = {header: value.format(host=host) for header, value in _HEADERS.items()}
        charset = "utf-8" if file.type.startswith("text/") else None
        return web.Response(body=file.content, content_type=file.type, charset=charset, headers=headers)

    def _invitation(self) -> dict[str, PageFile]:
        segno.make_qr(self.link).save(code := io.BytesIO(), kind="svg", border=QR_BORDER, light="white", omitsize=True)
        return {
            "invitation.txt": PageFile("text/plain", self.link.encode()),
            "invitation.svg": PageFile("image/svg+xml", code.getvalue()),
        }

    def _is_own_origin(self, request: web.BaseRequest) -> bool:
        """The site that the page was asked for; or, behind a proxy that hides that, the link's."""
        public = urlsplit(self.link)
        own = (f"http://{request.host}", f"https://{request.host}", f"{public.scheme}://{public.netloc}")
        return request.headers.get("Origin", "").lower() in map(str.lower, own)

    async def _connect(self, request: web.BaseRequest) -> web.StreamResponse:
        if not self._is_own_origin(request):
            raise web.HTTPForbidden(text="Only the game's own page may connect.")
        connection = Connection(self._party)
        await connection.socket.prepare(request)
        self.connections.append(connection)
        try:
            ungreeted = [each for each in self.connections if not each.guest and not each.socket.closed]
            if len(ungreeted) > limits.MOST_UNGREETED:
                await ungreeted[0].close(WSCloseCode.TRY_AGAIN_LATER)
            await connection.serve()
        finally:
            self.connections.remove(connection)
        return connection.socket


class _HangingUp(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


def _refusal(request: web.BaseRequest) -> web.Response:
    with speaking("de" if request.headers.get("Accept-Language", "").startswith("de") else "en"):
        response = web.Response(status=403, text=tr("This link is not valid. Ask the host for the present one."))
    response.force_close()
    return response
