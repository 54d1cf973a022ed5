"""A rule as a search over documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cas_ruta.analysis import html, terminal
from cas_ruta.analysis.documents import numbered, opened, several, text_view
from cas_ruta.analysis.probes import Paths, Probe, note, parsed
from cas_ruta.analysis.terminal import CONTEXT_WIDTH, Excerpt, counted
from cas_ruta.cas import FeatureStructure
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.matcher.machine import Plan
from cas_ruta.engine.matcher.steps import Group
from cas_ruta.engine.settings import Settings
from cas_ruta.errors import Diagnostic, ScriptError, Source
from cas_ruta.formats.frames import data_frame
from cas_ruta.java.strings import UnitIndex
from cas_ruta.language import nodes

_HITS_IN_NOTEBOOK = 100
_HITS_IN_PAGE = 20_000


class Hit(NamedTuple):
    """Offsets count code points."""

    document: str
    begin: int
    end: int
    before: str
    text: str
    after: str

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(self.before, self.text, self.after)

    def __str__(self) -> str:
        return f"{terminal.one_line(self.document)}:{self.begin}-{self.end}: {self.excerpt}"


class Query:
    """The last rule is the search; statements before it may set filters or declare word lists, which are in `paths`."""

    def __init__(self, rules: str, *, paths: Paths = (), parameters: Mapping[str, Any] | None = None) -> None:
        self.rules = rules
        script = parsed(Source("query", rules))
        self._searched = _last_rule(script)
        self._probe = Probe(script, self._prepare, Settings.from_parameters(parameters or {}), paths)

    @property
    def warnings(self) -> list[Diagnostic]:
        """Likely mistakes, known once a document has been searched."""
        return list(self._probe.warnings)

    def hits(self, documents: Any, *, view: str | None = None, context: int = CONTEXT_WIDTH) -> Iterator[Hit]:
        """By document and place. A stretch that the rule matches in several ways is given once."""
        for place, item in enumerate(several(documents)):
            with opened(item) as document:
                spans = sorted(set(self._probe.run(document, view)))
                text, name = text_view(document, view).text or "", numbered(document.name, place)
            to_point = UnitIndex(text).to_point
            for begin, end in (map(to_point, each) for each in spans):
                yield Hit(name, begin, end, *Excerpt.of(text, begin, end, context))

    def _prepare(self, plan: Plan, rule: nodes.SimpleStatement) -> bool:
        if rule.span != self._searched.span:
            return False
        program = plan.unit.program
        for sequence in plan.root.children if plan.root.operator else [plan.root]:
            assert isinstance(sequence, Group)
            site = Site(plan.unit, program.scripts[program.project.main].scope, sequence.children[0], None, True)
            plan.actions.insert(0, site.call(_note_spans, site.spans(whole=True)))
        return True


@dataclass(frozen=True, slots=True, repr=False)
class Matches:
    rules: str
    hits: Sequence[Hit]

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)

    def to_json(self) -> list[dict[str, Any]]:
        return [each._asdict() for each in self.hits]

    def to_dataframe(self) -> Any:
        return data_frame(self.to_json(), Hit._fields)

    def to_html(self) -> str:
        return html.page("Query", html.tag("pre", self.rules), *self._listing(_HITS_IN_PAGE))

    def _repr_html_(self) -> str:
        return html.fragment(*self._listing(_HITS_IN_NOTEBOOK))

    def __repr__(self) -> str:
        return "\n".join([*map(str, self.hits[:_HITS_IN_NOTEBOOK]), self._summary(_HITS_IN_NOTEBOOK)])

    def _summary(self, most: int) -> str:
        return counted(len(self), "match", "matches") + (f"; the first {most:,} are shown" if len(self) > most else "")

    def _listing(self, most: int) -> list[html.Html]:
        rows = [(at.document, f"{at.begin}-{at.end}", html.excerpt(at.excerpt)) for at in self.hits[:most]]
        return [html.tag("p", self._summary(most)), html.table(["document", "span", "match"], rows)]


def query(
    rules: str, documents: Any, *, view: str | None = None, context: int = CONTEXT_WIDTH, **options: Any
) -> Matches:
    """Searches texts or cassis Cases, which stay as they are. `options` are those of `Query`."""
    return Matches(rules, list(Query(rules, **options).hits(documents, view=view, context=context)))


def _last_rule(script: nodes.Script) -> nodes.Rule:
    last: nodes.Node = script.statements[-1] if script.statements else script
    while isinstance(last, nodes.Block) and last.body:
        last = last.body[-1]
    if not isinstance(last, nodes.Rule):
        hint = 'For example: CW{REGEXP("A.*")} NUM'
        raise ScriptError(Diagnostic("no-rule", "a query must end with a rule made of elements", last.span, hint))
    return last


def _note_spans(spans: Iterable[FeatureStructure]) -> None:
    for each in spans:
        note(each.begin, each.end)
