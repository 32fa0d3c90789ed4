import dataclasses
import email.utils
import time
import typing
from typing import ClassVar, Generic, Literal, TypeVar

import httpx2
import typing_extensions

_T_co = TypeVar("_T_co", covariant=True)


@typing.final
@dataclasses.dataclass(frozen=True)
class Ok(Generic[_T_co]):
    """A call that succeeded."""

    ok: ClassVar[Literal[True]] = True
    done: ClassVar[Literal[True]] = True

    value: _T_co
    headers: httpx2.Headers = dataclasses.field(
        default_factory=httpx2.Headers, repr=False, compare=False, kw_only=True
    )

    def unwrap(self) -> _T_co:
        """Gives the value."""
        return self.value


@typing.final
@dataclasses.dataclass(frozen=True)
class StreamEvent(Generic[_T_co]):
    """A step of a stream that is not the last."""

    done: ClassVar[Literal[False]] = False

    event: _T_co
    id: str | None = None
    """The last id that the stream gave. As `last_event_id`, it resumes from here."""


class Failure(Exception):
    """A call that failed. Each code has a subclass, which a call returns."""

    __match_args__: ClassVar[tuple[Literal["data"]]] = ("data",)
    ok: ClassVar[Literal[False]] = False
    done: ClassVar[Literal[True]] = True

    code: str = ""
    data: object
    status: int
    """The status of the response, or 0 if none came."""
    headers: httpx2.Headers

    def __init__(
        self,
        data: object = None,
        *,
        status: int = 0,
        headers: httpx2.Headers | None = None,
    ) -> None:
        super().__init__()
        self.data = data
        self.status = status
        self.headers = httpx2.Headers(headers)

    def unwrap(self) -> typing.NoReturn:
        """Raises this failure."""
        raise self

    @property
    def retry_after(self) -> float | None:
        """How many seconds the server asks the caller to wait."""
        text = _header(self.headers, "retry-after")
        if text.isascii() and text.isdigit():
            return float(text)
        date = email.utils.parsedate_tz(text)
        try:
            return max(0.0, email.utils.mktime_tz(date) - time.time()) if date else None
        except (OverflowError, ValueError):
            return None

    @typing_extensions.override
    def __str__(self) -> str:
        return self.code if self.data is None else f"{self.code}: {self.data!r}"

    @typing_extensions.override
    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.data!r}, status={self.status})"


@typing.final
class ValidationError(Failure):
    """The input is invalid. `data` maps the path of each bad field to a message."""

    code: Literal["VALIDATION_ERROR"] = "VALIDATION_ERROR"
    data: dict[str, str]


@dataclasses.dataclass(frozen=True)
class NetworkErrorData:
    """Why no complete response came."""

    message: str
    is_timeout: bool = False
    is_connect: bool = False
    """Whether no connection could be made. If not, the route may have run."""


@typing.final
class NetworkError(Failure):
    """No complete response came. The status is 0."""

    code: Literal["NETWORK_ERROR"] = "NETWORK_ERROR"
    data: NetworkErrorData


@dataclasses.dataclass(frozen=True)
class UnknownErrorData:
    """A response outside the contract. Its body may hold secrets, and is not shown."""

    reason: str
    body: bytes = dataclasses.field(repr=False)


@typing.final
class UnknownError(Failure):
    """The response is outside the contract. `data` is for operators."""

    code: Literal["UNKNOWN_ERROR"] = "UNKNOWN_ERROR"
    data: UnknownErrorData


def _header(headers: httpx2.Headers, name: str) -> str:
    return next(iter(headers.get_list(name)), "")


def _network_error(error: Exception) -> NetworkError:
    data = NetworkErrorData(
        str(error) or type(error).__name__,
        is_timeout=isinstance(error, httpx2.TimeoutException),
        is_connect=isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout),
    )
    failure = NetworkError(data)
    failure.__cause__ = error
    return failure
