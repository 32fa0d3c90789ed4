"""Clients whose replies come from a script, and one way to use both kinds of client."""

import asyncio
import inspect

import httpx2
import pytest

both_clients = pytest.mark.parametrize("kind", ["sync", "async"])


class Chunks(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    def __init__(self, chunks):
        self.chunks = chunks

    def __iter__(self):
        yield from self.chunks

    async def __aiter__(self):
        for chunk in self.chunks:
            yield chunk


def reply(status, chunks, headers=None):
    return lambda _: httpx2.Response(status, headers=headers, stream=Chunks(chunks))


def echo(request):
    return httpx2.Response(200, content=request.content)


def scripted(api, answer, kind="sync", **options):
    """A client of the module `api` that no socket is behind."""
    transport, url = httpx2.MockTransport(answer), "http://localhost/v1"
    if kind == "sync":
        return api.ApiClient(url, http=httpx2.Client(transport=transport), **options)
    http = httpx2.AsyncClient(transport=transport)
    return api.AsyncApiClient(url, http=http, **options)


def settle(called):
    """The result of a call, or the list of a stream's steps, from either client."""

    async def collect():
        return [step async for step in called]

    if inspect.isasyncgen(called):
        return asyncio.run(collect())
    if inspect.iscoroutine(called):
        return asyncio.run(called)
    return list(called) if inspect.isgenerator(called) else called


def wire(value):
    """A value as the JSON that it stands for."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_unset=True)
    return value
