import contextlib
import copy
import dataclasses
import typing
from collections.abc import AsyncGenerator, Generator
from typing import TypeVar

import httpx2

from .replies import _Reply
from .request import _Call, _Files, _header_values, _Headers, _Settings
from .results import Failure, _network_error
from .route import _Route

_Step = TypeVar("_Step")


class ClientOptions(typing.TypedDict, total=False):
    """The settings of a client."""

    token: str
    """Sent as `Authorization: Bearer ..`."""
    headers: _Headers
    """Sent with every call: a mapping, or a route's own class of headers."""
    timeout: float
    """The seconds that a call may take. By default, 30."""
    idle_timeout: float
    """The seconds for which a stream or a file may stand still. By default, 45."""
    reply_limit: int
    """The bytes that a reply, or one event, may have. By default, 32 MiB."""
    download_limit: int
    """The bytes that a download may have. By default, 4 GiB."""


class _BaseClient:
    def __init__(self, base_url: str, options: ClientOptions) -> None:
        try:
            url = httpx2.URL(base_url)
        except httpx2.InvalidURL:
            raise ValueError("the base URL is not a URL") from None
        if url.scheme not in ("http", "https") or not url.host:
            raise ValueError("the base URL must begin with http:// or https://")
        if url.userinfo or "?" in base_url or "#" in base_url:
            raise ValueError("the base URL may hold no credentials, query or fragment")
        self._settings: _Settings = _changed(_Settings(base_url.rstrip("/")), options)

    def with_options(self, **options: typing.Unpack[ClientOptions]) -> typing.Self:
        """Gives a copy with other settings, which shares connections and cookies."""
        client = copy.copy(self)
        client._settings = _changed(self._settings, options)
        return client


def _changed(settings: _Settings, options: ClientOptions) -> _Settings:
    for name in options.keys() - ClientOptions.__optional_keys__:
        raise TypeError(f"a client has no option {name!r}")
    headers = {**settings.headers, **_header_values(options.get("headers"))}
    if "token" in options:
        headers["authorization"] = f"Bearer {options['token']}"
    return dataclasses.replace(
        settings,
        headers=headers,
        timeout=options.get("timeout", settings.timeout),
        idle_timeout=options.get("idle_timeout", settings.idle_timeout),
        reply_limit=options.get("reply_limit", settings.reply_limit),
        download_limit=options.get("download_limit", settings.download_limit),
    )


def _trust_loopback(cookies: httpx2.Cookies) -> None:
    """As a browser does, sends a `Secure` cookie back to this machine without TLS."""
    for cookie in cookies.jar:
        if cookie.domain in ("localhost.local", "127.0.0.1", "[::1].local"):
            cookie.secure = False


class _SyncClient(_BaseClient):
    def __init__(
        self,
        base_url: str,
        *,
        http: httpx2.Client | None = None,
        **options: typing.Unpack[ClientOptions],
    ) -> None:
        """`base_url` is where the routes are mounted. `http` stays yours to close."""
        super().__init__(base_url, options)
        self._http: httpx2.Client = http or httpx2.Client()
        self._owns_http: bool = http is None

    def close(self) -> None:
        """Closes the connections, which copies of this client share."""
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> typing.Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(
        self,
        route: _Route[_Step],
        input: object,
        headers: _Headers,
        files: _Files | None = None,
    ) -> _Step:
        [result] = self._stream(route, input, headers, files)
        return result

    def _stream(
        self,
        route: _Route[_Step],
        input: object,
        headers: _Headers,
        files: _Files | None = None,
        last_event_id: str | None = None,
    ) -> Generator[_Step, None, None]:
        steps = self._send(_Call(route, input, headers, files or {}, last_event_id))
        return typing.cast(Generator[_Step, None, None], steps)

    def _send(self, call: _Call) -> Generator[object, None, None]:
        http, settings = self._http, self._settings
        try:
            with contextlib.ExitStack() as opened:
                deadline = call.deadline(settings)
                request = call.request(http, settings, opened)
                response = http.send(request, stream=True, follow_redirects=False)
                _ = opened.callback(response.close)
                _trust_loopback(http.cookies)
                reply = _Reply(call, settings, response, deadline)
                for chunk in response.iter_bytes():
                    yield from reply.feed(chunk)
                    if reply.result is not None:
                        break
                result = reply.finish()
        except Failure as refusal:
            result = refusal
        except (httpx2.HTTPError, OSError) as error:
            result = _network_error(error)
        yield result


class _AsyncClient(_BaseClient):
    def __init__(
        self,
        base_url: str,
        *,
        http: httpx2.AsyncClient | None = None,
        **options: typing.Unpack[ClientOptions],
    ) -> None:
        """`base_url` is where the routes are mounted. `http` stays yours to close."""
        super().__init__(base_url, options)
        self._http: httpx2.AsyncClient = http or httpx2.AsyncClient()
        self._owns_http: bool = http is None

    async def aclose(self) -> None:
        """Closes the connections, which copies of this client share."""
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> typing.Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _call(
        self,
        route: _Route[_Step],
        input: object,
        headers: _Headers,
        files: _Files | None = None,
    ) -> _Step:
        [result] = [step async for step in self._stream(route, input, headers, files)]
        return result

    def _stream(
        self,
        route: _Route[_Step],
        input: object,
        headers: _Headers,
        files: _Files | None = None,
        last_event_id: str | None = None,
    ) -> AsyncGenerator[_Step, None]:
        steps = self._send(_Call(route, input, headers, files or {}, last_event_id))
        return typing.cast(AsyncGenerator[_Step, None], steps)

    async def _send(self, call: _Call) -> AsyncGenerator[object, None]:
        http, settings = self._http, self._settings
        try:
            async with contextlib.AsyncExitStack() as opened:
                deadline = call.deadline(settings)
                request = call.request(http, settings, opened)
                response = await http.send(request, stream=True, follow_redirects=False)
                _ = opened.push_async_callback(response.aclose)
                _trust_loopback(http.cookies)
                reply = _Reply(call, settings, response, deadline)
                async for chunk in response.aiter_bytes():
                    for event in reply.feed(chunk):
                        yield event
                    if reply.result is not None:
                        break
                result = reply.finish()
        except Failure as refusal:
            result = refusal
        except (httpx2.HTTPError, OSError) as error:
            result = _network_error(error)
        yield result
