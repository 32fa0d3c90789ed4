import dataclasses
import email.message
import email.utils
import os
import pathlib
import re
import shutil
import tempfile
import typing
import weakref

import httpx2

from .results import _header


@dataclasses.dataclass(frozen=True)
class Upload:
    """A file to send: its bytes, its path, or a file that is open in binary mode."""

    content: bytes | os.PathLike[str] | typing.IO[bytes] = dataclasses.field(repr=False)
    name: str | None = None
    """By default, the name in the path."""
    content_type: str | None = None
    """By default, a guess from the name."""


@typing.final
class Download:
    """A file that has arrived whole. Beyond 1 MiB, it waits on disk while this lives."""

    name: str | None
    """The name that the server suggests, without folders or control characters."""
    content_type: str
    size: int
    file: typing.IO[bytes]

    def __init__(self, headers: httpx2.Headers) -> None:
        self.name = _file_name(_header(headers, "content-disposition"))
        self.content_type = _header(headers, "content-type")
        self.size = 0
        self.file = tempfile.SpooledTemporaryFile(max_size=1 << 20)  # noqa: SIM115
        _ = weakref.finalize(self, self.file.close)

    def read(self) -> bytes:
        """Gives the whole content."""
        _ = self.file.seek(0)
        return self.file.read()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the content to a file, in place of any that is there."""
        _ = self.file.seek(0)
        with pathlib.Path(path).open("wb") as target:
            shutil.copyfileobj(self.file, target)


def _file_name(disposition: str) -> str | None:
    message = email.message.Message()
    message["content-disposition"] = disposition
    parameters = message.get_params([], header="content-disposition")
    # `filename*` is listed after `filename`, which stands in for it in ASCII.
    names = [value for key, value in parameters if key == "filename"]
    if not names:
        return None
    # Only the value of `filename*` is left encoded, as a tuple.
    name = names[-1]
    if isinstance(typing.cast(object, name), tuple):
        name = email.utils.collapse_rfc2231_value(name)
    name = re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "", name)
    name = pathlib.PureWindowsPath(name).name
    return name if name.strip(".") else None
