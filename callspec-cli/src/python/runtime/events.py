import codecs
import dataclasses
import typing
from collections.abc import Iterator


@dataclasses.dataclass(frozen=True)
class _Message:
    """One server-sent event."""

    name: bytes
    data: bytes
    id: str | None


@typing.final
class _EventParser:
    """Cuts a stream of bytes into server-sent events, wherever its chunks end."""

    def __init__(self, last_id: str | None) -> None:
        self._line = bytearray()
        self._is_first_line = True
        self._after_cr = False
        self._name = b""
        self._data = bytearray()
        self._id = last_id or None

    @property
    def pending(self) -> int:
        """How many bytes are held for an event that is not yet complete."""
        return len(self._line) + len(self._data)

    def feed(self, chunk: bytes) -> Iterator[_Message]:
        # A chunk may end between the two bytes of a CRLF.
        rest = chunk.removeprefix(b"\n") if self._after_cr else chunk
        self._after_cr = chunk.endswith(b"\r")
        for piece in rest.splitlines(keepends=True):
            self._line += piece
            if piece.endswith((b"\r", b"\n")):
                line = bytes(self._line).rstrip(b"\r\n")
                self._line.clear()
                yield from self._read_line(line)

    def _read_line(self, line: bytes) -> Iterator[_Message]:
        if self._is_first_line:
            line = line.removeprefix(codecs.BOM_UTF8)
            self._is_first_line = False
        field, _, value = line.partition(b":")
        value = value.removeprefix(b" ")
        if not line:
            if self._data:
                yield _Message(
                    self._name or b"message", bytes(self._data[:-1]), self._id
                )
            self._name = b""
            self._data.clear()
        elif field == b"data":
            self._data += value + b"\n"
        elif field == b"event":
            self._name = value
        elif field == b"id" and b"\0" not in value:
            self._id = value.decode(errors="replace") or None
