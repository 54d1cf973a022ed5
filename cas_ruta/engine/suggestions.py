"""Hints for a misspelt name."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache


def did_you_mean(name: str, known: Iterable[str]) -> str | None:
    return _hint(name, tuple(known))


@lru_cache(maxsize=64)
def _hint(name: str, known: tuple[str, ...]) -> str | None:
    """A name is looked up for each use of it, and for each form of the action that uses it."""
    from difflib import get_close_matches  # Only a faulty script pays for this import.

    by_lower_case = {each.lower(): each for each in known if each != name}
    close = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    return f'Did you mean "{by_lower_case[close[0]]}"?' if close else None
