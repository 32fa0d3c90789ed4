import functools
import json
import re
import typing

import pydantic

from .results import Failure, UnknownError, UnknownErrorData
from .route import _Failures
from .tables import _BUILTINS, _BY_PHRASE, _BY_STATUS
from .values import _Json

# What JavaScript's `\s` matches, so that all clients see the same words.
_SPACES = re.compile(r"(?:[^\S\x1c-\x1f\x85]|\ufeff)+")


def _read_failure(status: int, body: bytes, declared: _Failures) -> Failure:
    """Finds the failure in an error response: from its envelope, or else by a guess."""
    parsed = _parse(body)
    fields = _fields(parsed)
    if isinstance(fields.get("error"), str):
        return _read_envelope(fields, body, declared)
    words = fields.get("message", parsed)
    guess = _guess(status, words if isinstance(words, str) else "", declared)
    return guess() if guess else _unknown("the response names no code", body)


def _read_envelope(
    fields: dict[str, object], body: bytes, declared: _Failures
) -> Failure:
    code = fields.get("error")
    key = "errors" if code == "VALIDATION_ERROR" else "data"
    reason = "the response names no code that the route declares"
    # A route may give a builtin's code data of its own, which is tried first.
    for failure in (*declared, *_BUILTINS):
        if failure.code == code:
            try:
                return failure(_read_data(failure, fields, key))
            except (ValueError, RecursionError) as error:
                if failure in _BUILTINS and not _needs_data(failure):
                    return failure()
                reason = f"the data of {code} {_misfit(error)}"
    return _unknown(reason, body)


def _unknown(reason: str, body: bytes | bytearray) -> UnknownError:
    return UnknownError(UnknownErrorData(reason, bytes(body)))


def _misfit(error: Exception) -> str:
    """Says where a value is wrong, and not what it is, as that may be a secret."""
    if not isinstance(error, pydantic.ValidationError):
        return "is missing or invalid"
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return "is not JSON"
    path = ".".join(str(step) for step in first["loc"]) or "root"
    return f"has the wrong shape at {path!r} ({first['type']})"


def _parse(body: bytes) -> object:
    """The JSON value of a body, or else its text."""
    text = body.decode("utf-8-sig", errors="replace")
    try:
        # `int` refuses `NaN` and `Infinity`, which Python would take for JSON.
        return typing.cast(object, json.loads(text, parse_constant=int))
    except (ValueError, RecursionError):
        return text


def _fields(value: object) -> dict[str, object]:
    return typing.cast(dict[str, object], value) if isinstance(value, dict) else {}


def _needs_data(failure: type[Failure]) -> bool:
    """As in a model, `data` has a default where it may be absent."""
    return not hasattr(failure, "data")


@functools.cache
def _data_type(failure: object) -> tuple[object, _Json]:
    hints: dict[str, object] = typing.get_type_hints(failure, include_extras=True)
    return hints["data"], _Json(hints["data"])


def _read_data(failure: type[Failure], fields: dict[str, object], key: str) -> object:
    annotation, reader = _data_type(typing.cast(object, failure))
    if annotation is type(None):
        return None
    if key not in fields:
        if _needs_data(failure):
            raise ValueError(key)
        return None
    # Optional data is left out, and is not `null`, where there is none.
    may_be_null = _needs_data(failure) or annotation is pydantic.JsonValue
    if fields[key] is None and not may_be_null:
        raise ValueError(key)
    return reader.read(json.dumps(fields[key]))


def _guess(status: int, text: str, declared: _Failures) -> type[Failure] | None:
    """Finds a code in what a proxy, or anything else without an envelope, answers."""
    # A guess has no data, and `INTERNAL_ERROR` promises that a cause was recorded.
    possible = {
        failure.code: failure
        for failure in (*_BUILTINS, *declared)
        if not _needs_data(failure) and failure.code != "INTERNAL_ERROR"
    }
    phrase = _SPACES.sub(" ", re.sub(r"<[^<>]*>", " ", text)).strip(" ").lower()
    spellings = _BY_PHRASE | {code: code for code in possible}
    loose = _squeeze(phrase)
    matches = (code for words, code in spellings.items() if _squeeze(words) == loose)
    code = _BY_PHRASE.get(phrase) or _BY_STATUS.get(status) or next(matches, None)
    return possible[code] if code else None


def _squeeze(text: str) -> str:
    return re.sub(r"[ _-]", "", text).lower()
