"""The file of a trained model: a zip archive with one JSON document."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from cas_ruta.consistency.crf.chains import Matrix
from cas_ruta.consistency.crf.evidence import OUTPUTS
from cas_ruta.consistency.crf.linear import LinearCRF
from cas_ruta.consistency.crf.skyp import SkypCRF
from cas_ruta.consistency.crf.states import ROLES, State, States
from cas_ruta.consistency.crf.two_passes import CombCRF, StackedCRF
from cas_ruta.consistency.crf.weights import Weights
from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats.files import open_archive, unpack

MODELS: dict[str, type[LinearCRF]] = {each.name: each for each in (LinearCRF, StackedCRF, CombCRF, SkypCRF)}
FORMAT = "cas-ruta CRF"
# Weights are stored by the names of features, so a change to the features needs a new version too.
VERSION = 1
_MEMBER = "model.json"
_DIGITS = 6
_Result = TypeVar("_Result")


def model_bytes(model: LinearCRF, instance: str, features: tuple[str, ...]) -> bytes:
    content = {
        "format": FORMAT,
        "version": VERSION,
        "model": model.name,
        "parameters": model.get_params(),
        "instance": instance,
        "features": features,
        "states": model.states_.states,
        "base": _stored(model.base_),
    }
    if isinstance(model, StackedCRF | CombCRF):
        content["second"] = _stored(model.second_)
    elif isinstance(model, SkypCRF):
        content["pairs"] = model.pairs_.round(_DIGITS).tolist()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:  # With a fixed date, equal models give equal files.
        archive.writestr(zipfile.ZipInfo(_MEMBER), json.dumps(content, default=_plain), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def read_model(data: bytes, name: str) -> tuple[LinearCRF, str, tuple[str, ...]]:
    """What `model_bytes` was given."""
    content = _checked(name, lambda: json.loads(unpack(open_archive(data, name), _MEMBER, name)))
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(name, "is not a model from `cas-ruta train`")
    if (version := content.get("version")) != VERSION:
        cause = f"has version {version!r:.20} of the model format, but this release reads {VERSION}; train it again"
        raise InputError(name, cause)
    return _checked(name, lambda: (_model(content), _text(content["instance"]), _texts(content["features"])))


def _checked(name: str, read: Callable[[], _Result]) -> _Result:
    try:
        return read()
    except (RutaError, LookupError, TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = error.cause if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(name, f"is damaged, or is not a model from `cas-ruta train` ({cause:.200})") from None


def _plain(value: Any) -> Any:
    """A grid search leaves numpy's numbers in parameters."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else list(value)


def _stored(weights: Weights) -> dict[str, Any]:
    entries = [(name, state, round(weight, _DIGITS)) for name, state, weight in weights.entries()]
    return {"entries": entries, "transitions": weights.transitions.round(_DIGITS).tolist()}


def _model(content: dict[str, Any]) -> LinearCRF:
    model = MODELS[content["model"]](**content["parameters"])
    model.check_parameters()
    states = [State(*_texts(each)) for each in content["states"]]
    if len(set(states)) < len(states) or any(each.role not in ROLES for each in states):
        raise ValueError("its states are not valid")
    model.states_ = States(states)
    model.base_ = _weights(content["base"], len(states))
    if isinstance(model, StackedCRF | CombCRF):
        model.second_ = _weights(content["second"], len(states))
    elif isinstance(model, SkypCRF):
        labels = len(model.classes_)
        model.pairs_ = _numbers(content["pairs"], 2 * len(OUTPUTS), labels, labels)
    return model


def _weights(stored: dict[str, Any], size: int) -> Weights:
    weights = Weights.from_entries(stored["entries"], _numbers(stored["transitions"], size, size))
    _numbers(weights.states, *weights.states.shape)
    return weights


def _numbers(values: Any, *shape: int) -> Matrix:
    found = np.asarray(values, np.float64)
    if found.shape != shape or not np.isfinite(found).all():
        raise ValueError("its weights do not fit its states, or are not numbers")
    return found


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.40} is not a name")
    return value


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(map(_text, values))
