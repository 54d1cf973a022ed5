"""JSON text to plain values, and checks of their kinds."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any, TypeVar

from cas_ruta.errors import InputError
from cas_ruta.formats.signatures import other_format
from cas_ruta.formats.sizes import MAX_CAS_MB, check_size

_T = TypeVar("_T")
_KINDS = {dict: "an object", list: "a list", str: "a string", int: "a whole number", bool: "true or false"}


class ContentError(Exception):
    """The JSON is well formed, but is no CAS. The caller adds the place."""


def shown(value: Any) -> str:
    return _KINDS[type(value)] if isinstance(value, dict | list) else json.dumps(value)[:60]


def expect(value: Any, kind: type[_T], what: str) -> _T:
    if type(value) is not kind:
        raise ContentError(f"{what} must be {_KINDS[kind]}, but is {'missing' if value is None else shown(value)}")
    return value


def optional(value: Any, kind: type[_T], what: str) -> _T | None:
    return None if value is None else expect(value, kind, what)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ContentError(f"the key {shown(key)} occurs twice in one object")
    return members


def parse(data: bytes, name: str) -> Any:
    check_size(len(data), name, MAX_CAS_MB)
    if cause := "is empty" if not data or data.isspace() else other_format(data):
        raise InputError(name, cause)
    try:
        return json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(name, f"is not valid JSON: {error.msg} (column {error.colno})", error.lineno) from None
    except UnicodeDecodeError as error:
        raise InputError(name, f"is not valid {error.encoding} at byte {error.start}; save it as UTF-8") from None
    except ContentError as error:
        raise InputError(name, str(error)) from None
    except ValueError:
        raise InputError(name, "holds a number with thousands of digits") from None
    except RecursionError:
        raise InputError(name, "is nested far deeper than a JSON CAS, which has four levels") from None
