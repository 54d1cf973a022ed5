"""What a CRF sees of each token, apart from the document's style."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from cas_ruta.consistency.context import Context

# Words that stand for each other in references, so that rare ones profit from frequent ones.
_KEYWORDS = {
    "month": "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec",
    "small": "a an the of on in for from with to at by and or its via as de la le des du sur der die und zur von",
    "editor": "ed eds editor editors edited hrsg",
    "edition": "edn edition preprint unpublished submitted appear preparation private communication translation",
    "meeting": "proc proceedings conf conference symp symposium workshop congress meeting colloquium seminar",
    "series": "series lecture lectures notes monographs studies texts tracts handbook encyclopedia advances",
    "journal": "j journal trans transactions rev review reviews lett letters ann annals acta bull bulletin commun",
    "press": "press verlag publishing publishers publications books sons inc ltd springer wiley elsevier kluwer "
    "academic dover addison wesley mcgraw prentice pergamon plenum birkhäuser benjamin gruyter",
    "school": "university univ université universität institute institut department dept laboratory college",
    "report": "thesis dissertation phd report technical tech rep memo",
    "part": "vol volume no number issue",
    "page": "p pp page pages",
    "link": "http https www doi arxiv url org html",
    "place": "york berlin london cambridge oxford amsterdam paris heidelberg boston singapore moscow princeton "
    "providence dordrecht chicago tokyo basel usa uk germany",
}
_KEYWORD_OF = {word: kind for kind, words in _KEYWORDS.items() for word in words.split()}
_OPENERS, _CLOSERS, _QUOTES = frozenset("([{"), frozenset(")]}"), frozenset('"“”„«»')
_REACH = 3
_DETAILS = ("w-", "w+", "k-3", "k+3", "prefix=", "suffix=", "length=")


def token_features(context: Context) -> list[list[str]]:
    """The names of the features that each token has."""
    rows: list[list[str]] = []
    begins, ends = context.begins.tolist(), context.ends.tolist()
    for start, stop in context.ranges():
        gaps = [
            context.text[end:begin] for end, begin in zip(ends[start : stop - 1], begins[start + 1 : stop], strict=True)
        ]
        rows += _instance_features(context.words[start:stop], context.classes[start:stop], gaps)
    for mark in context.marks:
        for condition, flags in context.marked(mark).items():
            for token in flags.nonzero()[0].tolist():
                for offset in (-1, 0, 1):
                    near = token - offset
                    if 0 <= near < len(rows) and context.instance_of[near] == context.instance_of[token]:
                        rows[near].append(f"{condition}({mark})@{offset}")
    return rows


def without_details(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """With these features a second pass would fit its training data anyway, and leave little weight for the style."""
    return [[name for name in row if not name.startswith(_DETAILS)] for row in rows]


def _shape_of(word: str, kind: str) -> str:
    if kind == "NUM":
        return "YEAR" if len(word) == 4 and "1800" <= word < "2100" else f"NUM{min(len(word), 5)}"
    if kind in ("SW", "CW"):
        return f"{kind}1" if len(word) == 1 else kind
    return kind if kind == "CAP" else word


def _instance_features(words: Sequence[str], classes: Sequence[str], gaps: Sequence[str]) -> Iterator[list[str]]:
    size = len(words)
    shapes = list(map(_shape_of, words, classes))
    lower = [shape if kind == "NUM" else word.lower() for word, shape, kind in zip(words, shapes, classes, strict=True)]
    keys = [_KEYWORD_OF.get(word, shape) for word, shape in zip(lower, shapes, strict=True)]
    spaces = ["^", *("n" if "\n" in gap else "s" if gap else "" for gap in gaps), "$"]
    editors = [token for token, key in enumerate(keys) if key == "editor"]
    w, s, k = (["^"] * _REACH + each + ["$"] * _REACH for each in (lower, shapes, keys))
    depth, is_quoted, is_after_in, years = 0, False, False, 0
    for token, word in enumerate(lower):
        at = token + _REACH
        depth = max(0, depth + (word in _OPENERS) - (word in _CLOSERS))
        is_quoted ^= word in _QUOTES
        is_after_in |= word == "in" and token > 0 and not w[at - 1].isalnum() and w[at - 1] != "-"
        row = [
            f"w={word}",
            f"w-1={w[at - 1]}",
            f"w+1={w[at + 1]}",
            f"w-2={w[at - 2]}",
            f"w+2={w[at + 2]}",
            f"k={keys[token]}",
            f"k-2={k[at - 2]}",
            f"k+2={k[at + 2]}",
            f"k-3={k[at - 3]}",
            f"k+3={k[at + 3]}",
            f"k-1,0={k[at - 1]} {s[at]}",
            f"k0,1={s[at]} {k[at + 1]}",
            f"s-2..0={s[at - 2]} {s[at - 1]} {s[at]}",
            f"s-1..1={s[at - 1]} {s[at]} {s[at + 1]}",
            f"s0..2={s[at]} {s[at + 1]} {s[at + 2]}",
            f"space={spaces[token]} {s[at]} {spaces[token + 1]}",
            f"place={8 * token // size}",
            f"state={min(depth, 1)} {is_quoted:d} {min(years, 1)}",
            f"in={is_after_in:d}",
        ]
        if len(word) > 3 and word.isalpha():
            row += f"prefix={word[:4]}", f"suffix={word[-3:]}", f"length={min(len(word) // 2, 6)} {s[at]}"
        if editors:
            following = bisect_left(editors, token)
            distance = min((each - token for each in editors[max(0, following - 1) : following + 1]), key=abs)
            row.append(f"editor={distance > 0:d} {min(distance.bit_length(), 5)}")
        years += shapes[token] == "YEAR"
        yield row
