"""Questions about one document: what made an annotation, what each rule did, and why a place has none."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict

from cas_ruta.analysis import explain as explanations
from cas_ruta.analysis.explain import report
from cas_ruta.analysis.explain.results import Attempt, Change, Place
from cas_ruta.workbench.work import Json, Places, Work

_CHANGES_SHOWN = 50


def origin(work: Work, type: str, begin: int, end: int) -> Json:
    with work.opened() as (document, runner):
        places = Places.of(document)
        span = places.index.to_point(begin), places.index.to_point(end)
        changes = explanations.explain(runner, document, span, keep=0).changes
    own = [each for each in changes if each.type == type]
    exact = [each for each in own if (each.begin, each.end) == span]
    if any(each.kind == "moved" for each in exact):  # Then it was made in another place.
        exact = own
    return {"changes": [_change(work, places, each) for each in exact[:_CHANGES_SHOWN]]}


def rules(work: Work) -> Json:
    with work.opened() as (document, runner):
        places, found = Places.of(document), explanations.explain(runner, document)
    changes: defaultdict[Place, list[Change]] = defaultdict(list)
    for change in found.changes:
        changes[change.rule].append(change)
    reports = [
        _rule(work, each.place)
        | {name: getattr(each, name) for name in ("attempts", "matches", "seconds", "left_out")}
        | {"depth": depth - 1, "kept": [_attempt(places, attempt) for attempt in each.kept]}
        | {"changes": [_change(work, places, change) for change in changes[each.place][:_CHANGES_SHOWN]]}
        for script in found.scripts
        for depth, each in script.walk()
        if depth
    ]
    return {"rules": reports, "failure": found.error}


def why_not(work: Work, type: str, begin: int, end: int) -> Json:
    with work.opened() as (document, runner):
        places = Places.of(document)
        found = explanations.why_not(runner, document, type, (places.index.to_point(begin), places.index.to_point(end)))
    suspects = [
        {
            "rule": _rule(work, each.rule),
            "causes": list(map(asdict, each.causes)),
            "attempt": each.attempt and _attempt(places, each.attempt),
        }
        for each in found.suspects
    ]
    changes = [_change(work, places, each) for each in found.changes[:_CHANGES_SHOWN]]
    return {"present": found.is_present, "remark": report.remark(found), "suspects": suspects, "changes": changes}


def _rule(work: Work, place: Place) -> Json:
    return asdict(place) | {"script": work.project.name_of(place.script)}


def _change(work: Work, places: Places, change: Change) -> Json:
    rule = _rule(work, change.rule)
    return places(change.begin, change.end, type=change.type, kind=change.kind, detail=change.detail, rule=rule)


def _attempt(places: Places, attempt: Attempt) -> Json:
    return places(attempt.begin, attempt.end, matched=attempt.matched, checks=list(map(asdict, attempt.checks)))
