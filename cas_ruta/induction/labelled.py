"""Gold documents, and the documents that rules start from: the predicted ones, or the gold ones without labels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from cas_ruta.analysis.annotated import AnnotatedText, short_name, take_out
from cas_ruta.analysis.corpus import corpus_of
from cas_ruta.analysis.documents import text_view
from cas_ruta.analysis.evaluation import Evaluation, evaluate
from cas_ruta.cas import Document
from cas_ruta.compilation import Compiler
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import InputError


class Labelled:
    def __init__(
        self, compiler: Compiler, gold: Any, predicted: Any, types: list[str], view: str, include: Sequence[str] = ()
    ) -> None:
        self.view, self.types, self.is_predicted = view, types, predicted is not None
        self._compared = list(map(short_name, types)) if self.is_predicted else types
        self._start = corpus_of(gold, compiler, include=include).labelled(types)
        self.gold = [AnnotatedText.of(document, types, view) for document, _ in self._start.opened()]
        if predicted is not None:
            self._start = corpus_of(predicted, compiler, include=include)
            texts = [text_view(document, view).text for document, _ in self._start.opened()]
            by_text = dict(zip(texts, self._start.sources, strict=True))
            if lone := next((each for each in self.gold if each.text not in by_text), None):
                raise InputError(lone.name, "none of the predicted documents has its text")
            self._start.sources = [by_text[each.text] for each in self.gold]

    def opened(self, compiler: Compiler) -> Iterator[tuple[Document, Runner]]:
        return self._start.with_compiler(compiler).opened()

    def run(self, document: Document, runner: Runner) -> dict[str, int]:
        """Gives the number of annotations that there were before, by type."""
        if not self.is_predicted:
            take_out(document, self.types, self.view)
        sizes = text_view(document, self.view).sizes()
        runner.run(document, self.view)
        return sizes

    def result(self, document: Document) -> AnnotatedText:
        return AnnotatedText.of(document, self._compared, self.view)

    def score(self, results: Sequence[AnnotatedText]) -> Evaluation:
        return evaluate(self.gold, results, self._compared)
