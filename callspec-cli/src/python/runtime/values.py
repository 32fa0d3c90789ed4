import datetime as dt
import functools
import re
import typing
from collections.abc import Mapping
from typing import Annotated, ClassVar, TypeAlias, TypeVar

import pydantic
import typing_extensions

_T = TypeVar("_T")

# `NaN` is written as it is, which the server refuses, and not as `null`.
_CONFIG = pydantic.ConfigDict(allow_inf_nan=False, ser_json_inf_nan="constants")


def _refuse_unknown(
    model: type[pydantic.BaseModel], fields: Mapping[str, object]
) -> None:
    if model.model_config.get("extra") != "allow":
        for name in fields.keys() - model.model_fields.keys():
            if all(field.alias != name for field in model.model_fields.values()):
                raise TypeError(f"{model.__name__} has no field {name!r}")


if typing.TYPE_CHECKING:
    _Checked = pydantic.BaseModel
else:
    # A reply may have fields that are newer than this file, so pydantic ignores
    # unknown ones. In a call of the class, such a field is a slip of the pen.
    # `__new__` would see that too, but would also run for each object in a reply.
    class _CheckedClass(type(pydantic.BaseModel)):  # pyright: ignore[reportUnreachable]
        def __call__(cls, /, **fields: object) -> object:
            _refuse_unknown(cls, fields)
            return super().__call__(**fields)

    class _Checked(pydantic.BaseModel, metaclass=_CheckedClass):
        pass


class _Model(_Checked):
    """An object of the API. A field that was never set is not sent."""

    model_config: ClassVar[pydantic.ConfigDict] = _CONFIG | pydantic.ConfigDict(
        defer_build=True,
        protected_namespaces=(),
        serialize_by_alias=True,
        validate_by_name=True,
    )


class _Variant(_Model):
    """A variant of a tagged union. Its first field is the tag, which is always sent."""

    @typing_extensions.override
    def model_post_init(self, context: object, /) -> None:
        self.model_fields_set.add(next(iter(type(self).model_fields)))


@functools.cache
def _wire(name: str) -> object:
    """Gives a field its name in JSON."""
    return typing.cast(object, pydantic.Field(alias=name))


def _refuse_null(value: object, info: pydantic.ValidationInfo) -> object:
    if value is None and info.mode == "json":
        raise ValueError("must not be null")
    return value


def _is_none(value: object) -> bool:
    return value is None


def _read_digits(value: object, info: pydantic.ValidationInfo) -> object:
    if info.mode != "json":
        return value
    if not isinstance(value, str):
        raise ValueError("must be a string of digits")  # noqa: TRY004
    return int(value)


class _FineDateTime(dt.datetime):
    """Python drops digits below a microsecond. This keeps the text, to send it back."""

    text: str | None = None


class _FineTime(dt.time):
    text: str | None = None


def _read_time(
    plain: type[dt.datetime | dt.time],
    fine: type[_FineDateTime | _FineTime],
    value: object,
    info: pydantic.ValidationInfo,
) -> object:
    if info.mode != "json" or not isinstance(value, str) or ":" not in value:
        return value
    if not re.search(r"\.\d{7}", value):
        return plain.fromisoformat(value.upper())
    moment = fine.fromisoformat(value.upper())
    moment.text = value
    return moment


def _write_time(value: object, write: pydantic.SerializerFunctionWrapHandler) -> object:
    text = value.text if isinstance(value, _FineDateTime | _FineTime) else None
    return text or typing.cast(object, write(value))


def _refuse(_: object) -> object:
    raise ValueError("has no valid value")


Omittable: TypeAlias = Annotated[
    _T | None,
    pydantic.AfterValidator(_refuse_null),
    pydantic.Field(exclude_if=_is_none),
]
"""A field that is left out, and is never `null`, where it is `None`."""

IntString: TypeAlias = Annotated[
    int,
    pydantic.BeforeValidator(_read_digits),
    pydantic.PlainSerializer(str, when_used="json"),
]
"""An integer that travels as a string."""

ExactDateTime: TypeAlias = Annotated[
    dt.datetime,
    pydantic.BeforeValidator(functools.partial(_read_time, dt.datetime, _FineDateTime)),
    pydantic.WrapSerializer(_write_time, when_used="json"),
]
"""A `datetime` that is sent back with all the digits that it came with."""

ExactTime: TypeAlias = Annotated[
    dt.time,
    pydantic.BeforeValidator(functools.partial(_read_time, dt.time, _FineTime)),
    pydantic.WrapSerializer(_write_time, when_used="json"),
]
"""The same for a `time`."""

Impossible: TypeAlias = Annotated[None, pydantic.AfterValidator(_refuse)]
"""A type that has no values."""


class _Json:
    """Reads and writes one type. pydantic is asked about it at the first use."""

    def __init__(self, annotation: object) -> None:
        self._annotation: object = annotation

    @functools.cached_property
    def _adapter(self) -> pydantic.TypeAdapter[object]:
        annotation = typing.cast(type[object], self._annotation)
        if not isinstance(self._annotation, type(_Model)):
            return pydantic.TypeAdapter(annotation, config=_CONFIG)
        # The adapter of a model that is not yet built would not take its config.
        _ = typing.cast(type[_Model], annotation).model_rebuild()
        return pydantic.TypeAdapter(annotation)

    def read(self, text: bytes | bytearray | str) -> object:
        return self._adapter.validate_json(text, strict=True, by_name=False)

    def write(self, value: object) -> bytes:
        # pydantic would write a model of another class as if it had no fields.
        _ = self._adapter.validate_python(value, strict=True)
        return self._adapter.dump_json(value, exclude_unset=True, warnings="error")
