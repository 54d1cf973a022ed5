"""Python's recursion limit, which is raised only for the rare script that needs it."""

from __future__ import annotations

import sys

# Up to this many brackets or chained operators, a walk over the tree fits the default limit.
SHALLOW = 16
_FRAMES_FOR_TREES = 4000


def allow_frames(count: int = _FRAMES_FOR_TREES) -> None:
    """Frames of Python functions do not use the C stack, so a higher limit is safe."""
    if count > sys.getrecursionlimit():
        sys.setrecursionlimit(count)
