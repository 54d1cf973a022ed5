"""spaCy: a script as a pipeline component, and a pipeline as a script's tagger."""

from cas_ruta.errors import needs_extra

with needs_extra("the spaCy integration", "spacy"):
    from cas_ruta.integrations.spacy.component import RutaComponent, make_component  # noqa: F401  (spaCy's entry)
    from cas_ruta.integrations.spacy.dkpro import DKPRO_TYPES
    from cas_ruta.integrations.spacy.tagger import SpacyTagger

__all__ = ["DKPRO_TYPES", "RutaComponent", "SpacyTagger"]
