"""Learns readable rules from labelled documents."""

from cas_ruta.induction.learning import Learnt, learn

__all__ = ["Learnt", "learn"]
