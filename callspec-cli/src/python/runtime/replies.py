import codecs
import time
import typing
from collections.abc import Iterator
from typing import TypeAlias

import httpx2
import pydantic

from .events import _EventParser, _Message
from .failures import _fields, _misfit, _parse, _read_envelope, _read_failure, _unknown
from .files import Download
from .request import _Call, _Settings
from .results import Failure, NetworkError, NetworkErrorData, Ok, StreamEvent, _header

_Result: TypeAlias = Ok[object] | Failure


@typing.final
class _Reply:
    """Reads one response, a chunk at a time. It does no I/O, so both clients use it."""

    def __init__(
        self,
        call: _Call,
        settings: _Settings,
        response: httpx2.Response,
        deadline: float,
    ) -> None:
        self.result: _Result | None = None
        """Set as soon as the rest of the response can change nothing."""
        self._route = route = call.route
        self._settings = settings
        self._status = response.status_code
        self._headers = response.headers
        self._deadline = deadline
        self._body = bytearray()
        self._events: _EventParser | None = None
        self._download: Download | None = None

        self._is_success = response.is_success
        media_type = _header(self._headers, "content-type").partition(";")[0]
        is_events = media_type.strip().lower() == "text/event-stream"
        if self._is_success and route.kind == "stream" and is_events:
            self._events = _EventParser(call.last_event_id)
        is_file = "content-disposition" in self._headers
        if self._is_success and route.kind == "download" and is_file:
            self._download = Download(self._headers)

    def feed(self, chunk: bytes) -> Iterator[StreamEvent[object]]:
        """Takes the next bytes, and gives the events that they complete."""
        if self._events is not None:
            yield from self._feed_events(self._events, chunk)
        elif self._download is not None:
            self._feed_download(self._download, chunk)
        else:
            self._feed_body(chunk)

    def finish(self) -> _Result:
        """The result, once there is one or the response has ended."""
        result = self._at_end() if self.result is None else self.result
        if isinstance(result, Failure) and not isinstance(result, NetworkError):
            result.status = result.status or self._status
            result.headers = self._headers
        return result

    def _at_end(self) -> _Result:
        if self._events is not None:
            return NetworkError(NetworkErrorData("the stream ended without a result"))
        if self._download is not None:
            _ = self._download.file.seek(0)
            return Ok(self._download, headers=self._headers)
        if not self._is_success:
            return _read_failure(self._status, bytes(self._body), self._route.errors)
        if self._route.kind != "json":
            return _unknown(f"the response is not a {self._route.kind}", self._body)
        return self._output(bytes(self._body))

    def _output(self, body: bytes) -> _Result:
        try:
            # A server that has nothing to say may send nothing.
            text = body.removeprefix(codecs.BOM_UTF8) or b"null"
            value = self._route.output.read(text)
        except pydantic.ValidationError as error:
            return _unknown(f"the output {_misfit(error)}", body)
        return Ok(value, headers=self._headers)

    def _feed_body(self, chunk: bytes) -> None:
        self._body += chunk
        limit = self._settings.reply_limit
        if len(self._body) > limit:
            self.result = _unknown(
                f"the reply is over {limit} bytes", self._body[:limit]
            )
        elif time.monotonic() > self._deadline:
            raise httpx2.ReadTimeout("timed out")

    def _feed_download(self, download: Download, chunk: bytes) -> None:
        download.size += len(chunk)
        limit = self._settings.download_limit
        if download.size > limit:
            self.result = _unknown(f"the file is over {limit} bytes", b"")
        else:
            _ = download.file.write(chunk)

    def _feed_events(
        self, parser: _EventParser, chunk: bytes
    ) -> Iterator[StreamEvent[object]]:
        limit = self._settings.reply_limit
        too_large = f"an event is over {limit} bytes"
        for message in parser.feed(chunk):
            is_small = len(message.data) <= limit
            step = self._step(message) if is_small else _unknown(too_large, b"")
            if isinstance(step, StreamEvent):
                yield step
            elif step is not None:
                self.result = step
                return
        if parser.pending > limit + len(b"data: "):
            self.result = _unknown(too_large, b"")

    def _step(self, message: _Message) -> StreamEvent[object] | _Result | None:
        """An event with a name that is newer than this client gives nothing."""
        if message.name == b"done":
            return self._output(message.data)
        if message.name == b"failure":
            return self._failure(message.data)
        if message.name != b"message":
            return None
        try:
            return StreamEvent(self._route.event.read(message.data), message.id)
        except pydantic.ValidationError as error:
            return _unknown(f"an event {_misfit(error)}", message.data)

    def _failure(self, data: bytes) -> Failure:
        fields = _fields(_parse(data))
        failure = _read_envelope(fields, data, self._route.errors)
        status = fields.get("status")
        if isinstance(status, int) and 400 <= status <= 599:
            failure.status = status
        return failure
