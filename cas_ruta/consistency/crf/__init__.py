"""CRFs that label the instances of a document, and can use its style. They need the extra `crf`."""

from cas_ruta.consistency.crf.linear import LinearCRF
from cas_ruta.consistency.crf.skyp import SkypCRF
from cas_ruta.consistency.crf.tagger import Tagger
from cas_ruta.consistency.crf.training import train
from cas_ruta.consistency.crf.two_passes import CombCRF, StackedCRF

__all__ = ["CombCRF", "LinearCRF", "SkypCRF", "StackedCRF", "Tagger", "train"]
