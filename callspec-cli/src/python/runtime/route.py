import typing
from collections.abc import Sequence
from typing import Generic, Literal, TypeAlias, TypeVar

from .results import Failure
from .values import _Json

_Step_co = TypeVar("_Step_co", covariant=True)
_Failures: TypeAlias = Sequence[type[Failure]]


@typing.final
class _Route(Generic[_Step_co]):
    """What a client knows of one route. It gives results, or steps, of that type."""

    def __init__(
        self,
        name: str,
        *,
        input: object = dict[str, object],
        output: object = None,
        errors: _Failures = (),
        kind: Literal["json", "stream", "download"] = "json",
        event: object = None,
    ) -> None:
        self.name = name
        self.kind = kind
        self.input = _Json(input)
        self.output = _Json(output)
        self.event = _Json(event)
        self.errors = errors
