"""Reads a script with all that it imports, and collects the types that they declare."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from cas_ruta.cas import FeatureDeclaration, TypeDeclaration, TypeSystem
from cas_ruta.cas.ruta_types import BASIC_TYPES, helper_types
from cas_ruta.cas.typesystem import ANNOTATION, DOCUMENT_ANNOTATION
from cas_ruta.engine.library import Library
from cas_ruta.engine.settings import Settings
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import Diagnostic, RutaError, ScriptError, Source
from cas_ruta.formats.files import decode_text
from cas_ruta.language import nodes

MAX_IMPORT_DEPTH = 100
SCRIPT_TYPES = "TypeSystem"  # `TYPESYSTEM NamesTypeSystem;` means the types of Names.ruta.
_RANGES = {"STRING": "String", "INT": "Integer", "DOUBLE": "Double", "FLOAT": "Float", "BOOLEAN": "Boolean"}
_UIMA_TYPES = [each.name for each in TypeSystem()]


@dataclass(slots=True, eq=False)
class Module:
    """One script. `name` is the dotted name that imports it."""

    name: str
    tree: nodes.Script
    scripts: dict[str, Module] = field(default_factory=dict)
    # The types of each TYPESYSTEM or IMPORT ... FROM, by its name.
    typesystems: dict[str, list[TypeDeclaration]] = field(default_factory=dict)
    declared: list[TypeDeclaration] = field(default_factory=list)

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def namespace(self) -> str:
        return ".".join(filter(None, [self.tree.package.text if self.tree.package else "", self.short_name]))

    def reachable(self) -> list[Module]:
        found = [self]
        for each in found:
            found += [other for other in each.scripts.values() if other not in found]
        return found

    def all_types(self) -> list[TypeDeclaration]:
        """What its generated type system would hold, apart from Ruta's basic types."""
        parts = (part for each in self.reachable()[::-1] for part in (*each.typesystems.values(), each.declared))
        return list({id(each): each for part in parts for each in part}.values())


class Project:
    """A main script and its imports. With `fixed_types`, a missing descriptor is no error and DECLARE adds nothing."""

    def __init__(
        self,
        source: Source,
        name: str,
        library: Library,
        settings: Settings,
        given_types: Sequence[TypeDeclaration] = (),
        fixed_types: bool = False,
    ) -> None:
        self.library = library
        self.settings = settings
        self.fixed_types = fixed_types
        self.diagnostics: list[Diagnostic] = []
        self.given_types = given_types
        self._modules: dict[str, Module] = {}
        self._depth = 0
        self.main = self._load(name, source, settings.additional_scripts)

    @property
    def modules(self) -> list[Module]:
        """Also the scripts that are imported only for their types."""
        return list(self._modules.values())

    def types(self) -> list[TypeDeclaration]:
        return [*BASIC_TYPES, *self.given_types, *(() if self.fixed_types else self.main.all_types())]

    def _load(self, name: str, source: Source, also: Iterable[str] = ()) -> Module:
        module = self._modules[name] = Module(name, self.library.parse(source, self.diagnostics.append))
        for each in module.tree.imports:
            if isinstance(each, nodes.Include) and each.kind == "SCRIPT":
                self._import_script(module, each.name)
            elif isinstance(each, nodes.Include) and each.kind == "TYPESYSTEM":
                self._import_types(module, each.name)
            elif isinstance(each, nodes.Import) and each.typesystem:
                self._import_types(module, each.typesystem)
        for each in module.tree.imports:
            if isinstance(each, nodes.Include) and each.kind in ("ENGINE", "UIMAFIT"):
                self._import_engine_types(module, each.name.text)
        for extra in also:
            module.scripts[extra] = self._script(extra) or _refuse_script(extra, self.library)
        self._declare_types(module)
        return module

    def _script(self, name: str) -> Module | None:
        if name in self._modules:
            return self._modules[name]
        file = self.library.read("script", name.replace(".", "/") + ".ruta")
        if file is None:
            return None
        text = decode_text(file.data, file.location, self.settings.script_encoding, "the parameter scriptEncoding")
        if self._depth == MAX_IMPORT_DEPTH:
            raise RutaError(f"{file.location}: scripts import each other more than {MAX_IMPORT_DEPTH} deep")
        self._depth += 1
        try:
            return self._load(name, Source(file.location, text))
        finally:
            self._depth -= 1

    def _import_script(self, module: Module, name: nodes.Name) -> None:
        if found := self._script(name.text):
            module.scripts[name.text] = found
        else:
            file = f"{name.text.replace('.', '/')}.ruta"
            hint = self.library.why_missing("script", file)
            self.diagnostics.append(Diagnostic("missing-script", f"the script {file} cannot be found", name.span, hint))

    def _import_types(self, module: Module, name: nodes.Name) -> None:
        """A script's generated type system need not exist as a file, and the script is newer than any that does."""
        script = self._script(name.text.removesuffix(SCRIPT_TYPES)) if name.text.endswith(SCRIPT_TYPES) else None
        types = script.all_types() if script and not self.fixed_types else self.library.typesystem(name.text)
        if types is None and (bundled := helper_types(name.text)) is not None:
            types = list(bundled)
        if types is not None:
            module.typesystems[name.text] = types
        elif not self.fixed_types:
            file = f"{name.text.replace('.', '/')}.xml"
            message, hint = f"the type system {file} cannot be found", self.library.why_missing("descriptor", file)
            hint += " A folder of jars will do, and so will the input's own type system, given with --typesystem."
            missing = Diagnostic("missing-typesystem", message, name.span, hint)
            self.diagnostics.append(replace(missing, severity="warning") if self.given_types else missing)

    def _import_engine_types(self, module: Module, name: str) -> None:
        """A helper engine brings its types, unless the script has its own version of them."""
        known = {each.name for each in (*BASIC_TYPES, *self.given_types, *module.all_types())}
        if (types := helper_types(name)) and known.isdisjoint(each.name for each in types):
            module.typesystems[name] = list(types)

    def _declare_types(self, module: Module) -> None:
        statements = list(_declarations(module.tree.statements, module.namespace))
        every = [*self.given_types, *BASIC_TYPES, *module.all_types()]
        known = {name.rpartition(".")[2]: name for name in (*_UIMA_TYPES, *(each.name for each in every))}
        known |= {"Annotation": ANNOTATION, "Document": DOCUMENT_ANNOTATION}
        known |= {
            each.alias.text: each.name.text
            for each in module.tree.imports
            if isinstance(each, nodes.Import) and each.alias and each.name
        }
        known |= {keyword: f"uima.cas.{name}" for keyword, name in _RANGES.items()} | {"TYPE": "uima.cas.String"}
        own = {name.text: _full_name(namespace, name) for namespace, node in statements for name in node.names}
        full_names = {*known.values(), *own.values(), *(each.name for each in every)}

        def resolve(name: nodes.Name, earlier: bool = False) -> str:
            choices = (known, own) if earlier else (own, known)
            found = name.text if name.text in full_names else choices[0].get(name.text) or choices[1].get(name.text)
            if found is None and not self.fixed_types:
                hint = did_you_mean(name.text, [*own, *known])
                self.diagnostics.append(
                    Diagnostic("unknown-type", f'"{name.text}" is not a known type', name.span, hint)
                )
            return found or ANNOTATION

        for namespace, node in statements:
            for name in node.names:
                parent = resolve(node.parent, earlier=node.parent.text == name.text) if node.parent else ANNOTATION
                features = tuple(FeatureDeclaration(each.name.text, resolve(each.kind)) for each in node.features)
                own[name.text] = full_name = _full_name(namespace, name)
                description = f"Declared in {namespace}." if namespace else ""
                module.declared.append(TypeDeclaration(full_name, parent, features, (), description, str(name.span)))


def _refuse_script(name: str, library: Library) -> Module:
    raise RutaError(f"the script {name} in additionalScripts cannot be found. {library.where('script')}")


def _full_name(namespace: str, name: nodes.Name) -> str:
    return name.text if "." in name.text or not namespace else f"{namespace}.{name.text}"


def _declarations(statements: Sequence[nodes.Statement], namespace: str) -> Iterator[tuple[str, nodes.Declare]]:
    """A named block adds its name to the types declared in it. In Java, any other gives them only its keyword."""
    for each in statements:
        if isinstance(each, nodes.Declare):
            yield namespace, each
        elif isinstance(each, nodes.Block):
            yield from _declarations(each.body, f"{namespace}.{each.name}" if each.name else each.kind.text)


def raise_errors(diagnostics: Sequence[Diagnostic]) -> None:
    if errors := [each for each in diagnostics if each.severity == "error"]:
        # A typographic quote is skipped with a warning, and the error is then about the bare word after it.
        quotes = {(at.span.source.name, at.span.end): at.hint for at in diagnostics if at.code == "typographic-quote"}
        raise ScriptError(
            *(replace(at, hint=quotes.get((at.span.source.name, at.span.start), at.hint)) for at in errors)
        )
