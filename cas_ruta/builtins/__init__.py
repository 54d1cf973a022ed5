"""The standard conditions, actions, functions, blocks, seeders and engines. Importing this registers them."""

from cas_ruta.builtins import (  # noqa: F401
    blocks,
    counting,
    dictionaries,
    distances,
    editing,
    engines,
    filtering,
    functions,
    invocation,
    lists,
    logic,
    marking,
    placement,
    seeders,
    structures,
    texts,
    values,
    word_tables,
    word_trees,
)
