"""Constraint-driven evaluation: how well documents are labelled, estimated without gold annotations."""

from cas_ruta.analysis.cde.constraints import Constraint, DistributionConstraint, RuleConstraint
from cas_ruta.analysis.cde.distributions import count_distribution
from cas_ruta.analysis.cde.files import read_constraints
from cas_ruta.analysis.cde.ranking import Ranking, rank

__all__ = [
    "Constraint",
    "DistributionConstraint",
    "Ranking",
    "RuleConstraint",
    "count_distribution",
    "rank",
    "read_constraints",
]
