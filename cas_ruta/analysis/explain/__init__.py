"""Why rules match, and why they do not."""

from cas_ruta.analysis.explain.explaining import explain
from cas_ruta.analysis.explain.inquiry import why_not
from cas_ruta.analysis.explain.results import Explanation, WhyNot

__all__ = ["Explanation", "WhyNot", "explain", "why_not"]
