# What `../failures.rs` prints from the tables of the `callspec` crate.

from .results import Failure

_BUILTINS: tuple[type[Failure], ...]
_BY_PHRASE: dict[str, str]
_BY_STATUS: dict[int, str]
