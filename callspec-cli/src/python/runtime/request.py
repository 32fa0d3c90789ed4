import contextlib
import dataclasses
import json
import math
import os
import pathlib
import re
import time
import typing
import urllib.parse
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import httpx2

from .files import Upload
from .results import NetworkError, NetworkErrorData, ValidationError
from .route import _Route
from .values import _Model

HeaderMap: TypeAlias = Mapping[str, str]
"""Headers by name."""

_Headers: TypeAlias = HeaderMap | _Model | None
_Files: TypeAlias = Mapping[str, Upload | Sequence[Upload] | None]
_Part: TypeAlias = tuple[str | None, bytes | typing.IO[bytes], str | None]


@dataclasses.dataclass(frozen=True)
class _Settings:
    base_url: str
    headers: HeaderMap = dataclasses.field(default_factory=dict[str, str], repr=False)
    timeout: float = 30.0
    idle_timeout: float = 45.0
    reply_limit: int = 32 << 20
    download_limit: int = 4 << 30


@dataclasses.dataclass(frozen=True)
class _Call:
    """What the caller of a route passed."""

    route: _Route[object]
    input: object
    headers: _Headers
    files: _Files
    last_event_id: str | None = None

    def request(
        self,
        http: httpx2.Client | httpx2.AsyncClient,
        settings: _Settings,
        opened: contextlib.ExitStack | contextlib.AsyncExitStack,
    ) -> httpx2.Request:
        """Raises a `Failure` for what cannot be sent."""
        try:
            body = self.route.input.write(self.input)
        except ValueError as error:
            message = "is not of the route's input type, or cannot be written as JSON"
            raise ValidationError({"root": message}, status=400) from error

        headers = {**settings.headers, **_header_values(self.headers)}
        if self.last_event_id is not None:
            headers["last-event-id"] = self.last_event_id
        if self.route.kind == "stream":
            _ = headers.setdefault("accept", "text/event-stream")
        parts: list[tuple[str, _Part]] = []
        if self.files:
            # Only httpx knows the boundary between the parts.
            _ = headers.pop("content-type", None)
            parts.append(("input", (None, body, "application/json")))
            for name, given in self.files.items():
                uploads = [given] if isinstance(given, Upload) else given or []
                parts += [(name, _part(name, upload, opened)) for upload in uploads]
        else:
            _ = headers.setdefault("content-type", "application/json")

        return http.build_request(
            "POST",
            f"{settings.base_url}/{urllib.parse.quote(self.route.name)}",
            content=None if parts else body,
            files=parts,
            headers=[_encode_header(name, value) for name, value in headers.items()],
            timeout=settings.timeout if self._is_brief else settings.idle_timeout,
        )

    def deadline(self, settings: _Settings) -> float:
        """A stream or a file may take any time, as long as it keeps moving."""
        return time.monotonic() + settings.timeout if self._is_brief else math.inf

    @property
    def _is_brief(self) -> bool:
        return self.route.kind == "json" and not self.files


def _part(
    part: str,
    upload: Upload,
    opened: contextlib.ExitStack | contextlib.AsyncExitStack,
) -> _Part:
    content, name = upload.content, upload.name
    if not _is_header_value(upload.content_type or ""):
        raise ValidationError({part: "has an invalid content type"}, status=400)
    if isinstance(content, os.PathLike):
        path = pathlib.Path(content)
        try:
            file = opened.enter_context(path.open("rb"))
        except OSError as error:
            message = f"cannot be read: {error.strerror}"
            raise ValidationError({part: message}, status=400) from error
        return name or path.name, file, upload.content_type
    return name, content, upload.content_type


def _header_values(headers: _Headers) -> dict[str, str]:
    if isinstance(headers, _Model):
        fields = headers.model_dump(mode="json", exclude_none=True)
        values = typing.cast(dict[str, object], fields)
        return {name: _header_text(name, value) for name, value in values.items()}
    return {name.lower(): value for name, value in (headers or {}).items()}


def _header_text(name: str, value: object) -> str:
    if not isinstance(value, list):
        return value if isinstance(value, str) else json.dumps(value)
    items = [_header_text(name, item) for item in typing.cast(list[object], value)]
    if any("," in item for item in items):
        message = f"an item of the header {name!r} has a comma, and would arrive as two"
        raise NetworkError(NetworkErrorData(message))
    return ",".join(items)


def _is_header_value(text: str) -> bool:
    return not re.search(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]", text)


def _encode_header(name: str, value: str) -> tuple[bytes, bytes]:
    # httpx would refuse these too, with a message that shows the value.
    if not re.fullmatch(r"[!#$%&'*+.^_`|~0-9a-z-]+", name) or not _is_header_value(
        value
    ):
        raise NetworkError(NetworkErrorData(f"HTTP cannot carry the header {name!r}"))
    return name.encode(), value.strip(" \t").encode()
