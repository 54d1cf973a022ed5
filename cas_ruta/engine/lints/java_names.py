"""Names that are fine here, but on which Java Ruta's parser fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cas_ruta.engine import registry
from cas_ruta.language import nodes

Problem = tuple[nodes.Node, str, str]  # Where, what, and the cure.

_LOG_LEVELS = "severe warning info config fine finer finest"
_COLOURS = "aqua black blue fuchsia gray green lime maroon navy olive purple red silver teal yellow"
_RESERVED = frozenset(f"{_LOG_LEVELS} {_COLOURS} ATTRIBUTE RESOURCE SYMBOL".split())
_ROLES: tuple[registry.Role, ...] = ("condition", "action", "function")
_KNOWN_LATE = ("TYPE", "ANNOTATION", "ANNOTATIONLIST", "WORDLIST", "WORDTABLE")


def reserved_words(content: Sequence[nodes.Node]) -> Iterator[Problem]:
    """`content` are all the nodes of a script. Each word is reported once."""
    seen: set[str] = set()
    keywords: set[int] = set()
    for node in content:
        if isinstance(node, nodes.Call):
            levels = node.arguments[1:] if node.name.text == "LOG" else ()
            keywords.update(map(id, (node.name, *levels)))
        elif isinstance(node, nodes.Name | nodes.Reference) and id(node) not in keywords:
            for word in node.text.split(".") if isinstance(node, nodes.Name) else map(str, node.parts):
                if word not in seen and _is_reserved(word):
                    hint = "Choose another name. A feature can also be named in quotes, as in FEATURE and SETFEATURE."
                    yield node, f'the reserved word "{word}" as a name', hint
                seen.add(word)


def _is_reserved(word: str) -> bool:
    if word in _RESERVED:
        return True
    is_core = word.isupper() and not word.endswith("RELOAD")  # The two RELOAD actions are extensions in Java.
    return is_core and any(each.is_built_in for role in _ROLES for each in registry.forms(role, word))


def early_variables(content: Sequence[nodes.Node]) -> Iterator[Problem]:
    """Java's parser needs a variable's kind to read an expression with it."""
    first_uses: dict[str | int, nodes.Reference] = {}
    known: set[str] = set()
    for node in content:
        if isinstance(node, nodes.Reference):
            first_uses.setdefault(node.parts[0], node)
        elif isinstance(node, nodes.Variables) and node.kind not in _KNOWN_LATE:
            for name in node.names:
                if name.text in first_uses and name.text not in known:
                    hint = f"Move the declaration in line {name.span.line} up."
                    yield first_uses[name.text], "a variable before its declaration", hint
        elif isinstance(node, nodes.Name):
            known.add(node.text)
        elif isinstance(node, nodes.Block) and node.name:
            known.add(node.name)
