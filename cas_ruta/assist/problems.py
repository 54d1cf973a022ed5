"""What `cas-ruta check` would report for a script in an editor."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from cas_ruta.assist.workspace import Loaded, Workspace
from cas_ruta.cas.declarations import TypeSystemError
from cas_ruta.errors import Diagnostic, RutaError, ScriptError, Span
from cas_ruta.language import nodes
from cas_ruta.language.traversal import walk

# These hold even while some statements are broken.
_ABOUT_NAMES = ("unknown-", "missing-", "ambiguous-")


def problems(workspace: Workspace, file: str) -> list[Diagnostic]:
    """All lie in the file: an error in an imported script is shown at its import."""
    try:
        loaded = workspace.load(file)
    except ScriptError as error:
        return list(error.diagnostics)
    found = [each for script in loaded.scripts.values() for each in script.mended.errors]
    found += _certain(loaded, _compiled(loaded)) if found else _compiled(loaded)
    shown = (_in_main(loaded, each) for each in found if each.span.source.name == file or each.severity == "error")
    return sorted(dict.fromkeys(shown), key=lambda each: each.span.start)


def _compiled(loaded: Loaded) -> list[Diagnostic]:
    failure = loaded.failure
    try:
        if failure is None:
            return loaded.recipe.diagnose()
    except ScriptError as error:
        return list(error.diagnostics)
    except RutaError as error:
        failure = error
    origins = {each.origin for each in failure.culprits} if isinstance(failure, TypeSystemError) else set()
    declared = (
        name for each in walk(loaded.project.main.tree) if isinstance(each, nodes.Declare) for name in each.names
    )
    span = next((each.span for each in declared if str(each.span) in origins), Span(loaded.main.source, 0, 0))
    return [Diagnostic("cannot-load", str(failure), span)]


def _certain(loaded: Loaded, found: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """A name that stands in a broken statement may be declared there, and a broken import may bring any name."""
    lost = {
        text
        for script in loaded.scripts.values()
        for text, start in zip(script.tokens.texts, script.tokens.starts, strict=True)
        if not script.mended.text.startswith(text, start)
    }
    has_imports = lost.isdisjoint(("SCRIPT", "TYPESYSTEM", "ENGINE", "IMPORT", "PACKAGE"))
    for each in found:
        is_about_name = has_imports and each.code.startswith(_ABOUT_NAMES)
        if each.code == "cannot-load" or (is_about_name and lost.isdisjoint(each.span.text.split("."))):
            yield each


def _in_main(loaded: Loaded, found: Diagnostic) -> Diagnostic:
    file, source = found.span.source.name, loaded.main.source
    if file in loaded.scripts:  # Lines are counted in the text as it was written, not as it was mended.
        written = loaded.scripts[file].source
        span = Span(written, *(min(each, len(written.text)) for each in (found.span.start, found.span.end)))
        found = replace(found, span=span)
    if file == source.name:
        return found
    main = loaded.project.main
    imports = (
        each.name.span
        for each in main.tree.imports
        if isinstance(each, nodes.Include) and each.name.text in main.scripts
        if any(other.tree.span.source.name == file for other in main.scripts[each.name.text].reachable())
    )
    at = next(imports, Span(source, 0, 0))
    return replace(found, message=f"{found.span}: {found.message}", span=Span(source, at.start, at.end))
