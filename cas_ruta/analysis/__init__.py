"""Looking at results and measuring them: views, queries, evaluation and tests."""

from cas_ruta.analysis.annotated import AnnotatedText, Mark
from cas_ruta.analysis.corpus import Corpus
from cas_ruta.analysis.evaluation import Counts, Evaluation, evaluate
from cas_ruta.analysis.search import Query, query
from cas_ruta.analysis.viewing import show

__all__ = ["AnnotatedText", "Corpus", "Counts", "Evaluation", "Mark", "Query", "evaluate", "query", "show"]
