"""Says why a statement does not parse, in the words of the rule's author."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from cas_ruta.errors import Diagnostic
from cas_ruta.language import tables
from cas_ruta.language.automaton import Failure
from cas_ruta.language.lexer import CLOSERS, OPENERS, Tokens
from cas_ruta.language.lookahead import BARE_ACTIONS, Lookahead
from cas_ruta.language.outline import Bracket
from cas_ruta.language.tables import END

_COMPARATORS = ("==", "!=", "<", "<=", ">", ">=")
_QUANTIFIERS = ("?", "*", "+", "[")
_INCLUDES = ("TYPESYSTEM", "SCRIPT", "ENGINE", "UIMAFIT", "IMPORT")
_KEYWORDS = frozenset(text for text in tables.load().literals if text.isupper())
_KINDS = {"NAME": "a name", "NUMBER": "a number", "TEXT": "a string", "FILE": "a file name"}


@dataclass(frozen=True, slots=True)
class Situation:
    """A failure with its surroundings."""

    lookahead: Lookahead
    failure: Failure
    statement: int
    brackets: list[Bracket]
    in_block_head: bool

    @property
    def tokens(self) -> Tokens:
        return self.lookahead.tokens

    @property
    def kind(self) -> str:
        return self.kind_at(0)

    def kind_at(self, offset: int) -> str:
        index = self.failure.token + offset
        return self.tokens.kinds[index] if 0 <= index < len(self.tokens.kinds) else END

    def text_at(self, offset: int) -> str:
        return "" if self.kind_at(offset) == END else self.tokens.texts[self.failure.token + offset]

    def expects(self, terminal: str) -> bool:
        return terminal in self.failure.expected

    @property
    def at_start(self) -> bool:
        return self.failure.token == self.statement

    @property
    def first_word(self) -> str:
        return self.tokens.texts[self.statement]

    @property
    def is_keyword(self) -> bool:
        return self.kind in _KEYWORDS

    @property
    def inside(self) -> str:
        """The innermost open bracket of this statement, or ""."""
        return self.tokens.kinds[self.brackets[-1].token] if self.brackets and not self.brackets[-1].body else ""

    @property
    def in_braces(self) -> bool:
        return any(each.token >= self.statement and self.tokens.kinds[each.token] == "{" for each in self.brackets)

    def error(self, code: str, message: str, hint: str | None = None, token: int | None = None) -> Diagnostic:
        if token is None:
            token = max(0, self.failure.token - (self.kind == END))
        return Diagnostic(code, message, self.tokens.span(token), hint)

    def unexpected(self, hint: str | None, code: str = "syntax") -> Diagnostic:
        text = self.text_at(0).partition("\n")[0]
        found = "the script ends" if self.kind == END else f"found `{text[:30]}{'...' * (len(text) > 30)}`"
        return self.error(code, f"expected {_describe(self.failure.expected)}, but {found}", hint)


def explain(situation: Situation) -> Diagnostic:
    if found := _older_actions(situation):
        return found
    if situation.failure.refusal:
        return situation.failure.refusal.diagnostic
    return next(filter(None, (recognise(situation) for recognise in _RECOGNISERS)), situation.unexpected(None))


def _describe(expected: frozenset[str]) -> str:
    if "DECLARE" in expected:
        return "a rule or a declaration"
    if {"NUMBER", "TEXT"} <= expected:
        return "a value or a condition"
    # Operators and optional parts can follow almost anything, so they are named only where nothing else can.
    ends: list[str] = [each for each in (",", ")", "]", "}", ";", "FROM", "AS") if each in expected]
    if "#" in expected:
        choices = ["a rule element"]
    elif "INT" in expected:
        choices = ["a type (such as STRING or INT)"]
    else:
        choices = [text for kind, text in _KINDS.items() if kind in expected]
    if "}" in ends and "," in ends and "->" in expected:
        ends.insert(1, "->")
    if not (ends or choices):
        ends = [each for each in ("=", "->", "{", "(") if each in expected]
    choices += [f"`{terminal}`" for terminal in ends]
    return " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))


def _suggestion(word: str, names: Iterable[str]) -> str | None:
    by_upper_case = {name.upper(): name for name in sorted(names)}
    close = get_close_matches(word[:40].upper(), by_upper_case, n=1, cutoff=0.8)
    return f"Did you mean {by_upper_case[close[0]]}?" if close and by_upper_case[close[0]] != word else None


def _older_actions(s: Situation) -> Diagnostic | None:
    """`Name(MARK,Person)` and `Name{->LOG,"x"}`"""
    if s.kind in (",", ")") and s.kind_at(-2) == "(" and (s.failure.refusal or s.expects("#")):
        action = s.text_at(-1)
    elif (s.kind_at(-3), s.kind_at(-1)) == ("->", ",") and s.text_at(-2) not in BARE_ACTIONS:
        action = s.text_at(-2)
    else:
        return None
    if not s.lookahead.is_reserved_action(action):
        return None
    hint = f"That is TextMarker's early syntax. Write `Type{{CONDITION(...) -> {action}(...)}}`."
    return s.error("old-syntax", f"{action} belongs in the element's braces, with its arguments in brackets", hint)


def _misplaced_statement(s: Situation) -> Diagnostic | None:
    if not s.at_start or s.kind == END:
        return None
    inlined = bool(s.brackets) and s.brackets[-1].body == "inlined"
    if s.kind == "PACKAGE":
        return s.error("late-import", "PACKAGE must be the script's first statement", "Move it to the top.")
    if s.kind in _INCLUDES:
        hint = "Move it to the top of the script, after PACKAGE."
        return s.error("late-import", f"{s.kind} must come before the first rule or declaration", hint)
    if s.kind == ";":
        hint = "Remove it. A block needs none after its `}`." if s.kind_at(-1) == "}" else "Remove it."
        return s.error("syntax", "this `;` ends no statement", hint)
    if inlined and s.kind == "}":
        return s.error("syntax", "these braces hold no rule", "Write a rule in them, or remove them with their arrow.")
    if inlined and s.is_keyword:
        return s.error("syntax", f"{s.kind} cannot stand among inlined rules", "Move it before the outer rule.")
    return None


def _misspelt_keyword(s: Situation) -> Diagnostic | None:
    if s.at_start or s.tokens.kinds[s.statement] != "NAME" or s.in_braces or s.inside:
        return None
    if s.kind == "{" and s.kind_at(-1) == "}" and not s.in_block_head:
        kinds = {"BLOCK", "FOREACH", *s.lookahead.vocabulary.blocks}
        hint = f"Only a block has two pairs of braces: {', '.join(sorted(kinds))}, or one from cas_ruta.extend.block."
        return s.unexpected(_suggestion(s.first_word, kinds) or hint)
    if s.tokens.kinds[s.statement + 1] == "NAME" and (keyword := _suggestion(s.first_word, _KEYWORDS)):
        return s.error("syntax", f"{s.first_word} is not a keyword", keyword, s.statement)
    return None


def _block_head(s: Situation) -> Diagnostic | None:
    if not s.in_block_head:
        return None
    hint = "Write `BLOCK(name) Type{conditions} { rules }`; the first pair of braces is needed even if it is empty."
    own = [each.token for each in s.brackets if each.token >= s.statement]
    if own and s.tokens.kinds[own[0]] == "{":
        end = s.tokens.after_brackets(own[0])
        if s.tokens.kinds[end] == ";":
            return s.error("old-syntax", "a block's rules need a second pair of braces", hint, own[0])
    return None if own else s.unexpected(hint)


def _bracket(s: Situation) -> Diagnostic | None:
    if not s.brackets:
        if s.kind in CLOSERS and (s.at_start or s.expects(";")):
            return s.error(
                "unmatched-bracket", f"this `{s.kind}` closes nothing", "Remove it, or add its opening bracket."
            )
        return None
    opener = s.brackets[-1].token
    closer = OPENERS[s.tokens.kinds[opener]]
    ends = s.kind in (";", END) or (s.kind in CLOSERS and s.kind != closer)
    moves_on = bool(s.inside) and s.expects(closer) and s.tokens.begins_line(s.failure.token)
    if moves_on and not ends:
        ends = s.is_keyword or not _is_closed(s.tokens, opener)
    if not ends or not (s.expects(closer) or s.kind == END) or (s.brackets[-1].body and s.kind != END):
        return None
    if s.kind == ";" and s.kind_at(1) != closer and _is_closed(s.tokens, s.failure.token):
        return s.unexpected("Conditions, actions and arguments are separated by `,`. Early TextMarker used `;`.")
    place = s.tokens.span(s.failure.token)
    where = "by the end of the script" if s.kind == END else f"before line {place.line}, column {place.column}"
    message = f"this `{s.tokens.kinds[opener]}` is not closed {where}"
    return s.error("unclosed-bracket", message, f"Add `{closer}`.", opener)


def _is_closed(tokens: Tokens, index: int) -> bool:
    """Whether one more bracket closes than opens between this token and the next `;`, in mid-statement."""
    kinds = tokens.kinds[index + 1 : tokens.after_brackets(index)]
    return sum((kind in CLOSERS) - (kind in OPENERS) for kind in kinds) > 0 and len(kinds) > 1


def _operator(s: Situation) -> Diagnostic | None:
    if s.kind == "=" and s.kind_at(1) in ("<", ">"):
        return s.error("syntax", f"`={s.kind_at(1)}` is not an operator", "Compare with `<=` or `>=`; act with `->`.")
    if s.kind == "=" and s.expects("=="):
        hint = "To compare, write `==`. To assign, make it an action, after the `->` in an element's braces."
        return s.error("assignment-for-comparison", "`=` does not compare", hint)
    if s.kind == "==" and s.expects("="):
        hint = "To assign, write `=`. A condition belongs before the `->`."
        return s.error("comparison-for-assignment", "`==` does not assign", hint)
    if s.kind == "<>":
        return s.error("syntax", "`<>` is not an operator", "Write `!=`.")
    if (s.kind == "<-" and s.kind_at(1) != "{") or (s.kind_at(-1) == "<-" and s.kind == "NUMBER"):
        return s.unexpected("`<-` is an arrow. To compare with a negative number, write `< -`.")
    if ("-", ">") in ((s.kind, s.kind_at(1)), (s.kind_at(-1), s.kind)):
        return s.unexpected("Write the arrow `->` without a space.")
    if s.kind not in ("|", "&"):
        return None
    if s.in_braces:
        hint = "Combine conditions with OR(a, b) or AND(a, b)."
    elif s.kind_at(-1) == s.kind:
        hint = f"Write one `{s.kind}`."
    elif s.inside:
        hint = (
            f"Each side is one element. Put brackets around a sequence or a mix of `|` and `&`: `((A B) {s.kind} C)`."
        )
    else:
        hint = f"Put brackets around the elements that it joins: `(A {s.kind} B)`."
    return s.error("misplaced-operator", f"`{s.kind}` cannot stand here", hint)


def _arrow(s: Situation) -> Diagnostic | None:
    if s.kind_at(-1) == "->" and s.expects("{"):
        return s.unexpected(
            "Actions go inside the element's braces, `Type{-> Action}`, and inlined rules in their own, "
            '`Type->{ rule; }`. Only a string can stand before a bare arrow: `"pattern" -> Type;`.'
        )
    if s.kind_at(-1) == "->" and s.kind == "}":
        return s.error("syntax", "no action follows the arrow", "Add an action or remove the `->`.")
    if s.kind == "<-" and s.kind_at(-1) == "}" and s.expects("->"):
        return s.unexpected("Inlined conditions `<-{...}` come before inlined actions `->{...}`.")
    return None


def _quantifier(s: Situation) -> Diagnostic | None:
    if s.kind == "]" and s.expects(","):
        hint = "For exactly n repetitions write `[n,n]`. Older versions of Ruta allowed `[n]`."
        return s.error("old-syntax", "a quantifier in square brackets needs a comma", hint)
    if s.kind in _QUANTIFIERS and s.kind_at(-1) in ("#", "_"):
        return s.error("syntax", f"`{s.kind_at(-1)}` takes no quantifier", "Remove the quantifier.")
    if s.kind in _QUANTIFIERS and s.kind_at(-1) == "}" and s.expects("#"):
        return s.unexpected("A quantifier comes before the braces: `Type+{...}`.")
    operator = -2 if s.kind_at(-1) == "{" else -1
    is_compared = any(kind in _COMPARATORS for kind in s.tokens.kinds[s.statement : s.failure.token])
    if is_compared and s.kind_at(operator) in ("+", "*", "%") and (operator == -2 or not s.in_braces):
        sign = s.kind_at(operator)
        return s.unexpected(f"After a value, `{sign}` calculates. Put the comparison in brackets: `(a.b == 1){sign}`.")
    return None


def _declaration(s: Situation) -> Diagnostic | None:
    if s.first_word in ("ACTION", "CONDITION") and s.kind == "=" and s.expects("("):
        return s.unexpected(
            "A macro's name is followed by brackets, even empty ones. TextMarker had none.", "old-syntax"
        )
    if s.first_word == "DECLARE" and s.kind == "(" and not s.inside:
        return s.unexpected("Declare a type that has features on its own: `DECLARE Parent Name (STRING kind);`.")
    if s.first_word == "UIMAFIT" and s.inside:
        return s.unexpected("Settings here must be names. Set other values with CONFIGURE.")
    if s.first_word in (*_INCLUDES, "PACKAGE") and s.kind in ("TEXT", "FILE", "/"):
        return s.unexpected("Write the name without quotes and file ending, with `.` between folders: `types.Names`.")
    if s.is_keyword and s.expects("NAME") and not (s.expects("#") or s.expects("INT")):
        return s.unexpected(f"{s.kind} is a keyword and cannot be a name.")
    if s.kind == "," and s.first_word in _KEYWORDS and s.expects(";"):
        return s.unexpected("Declare each of these in a statement of its own.")
    return None


def _separator(s: Situation) -> Diagnostic | None:
    if s.kind == "," and s.expects("#"):
        before = s.brackets[-1].token - 1 if s.inside else -1
        if before >= 0 and s.tokens.kinds[before] == "NAME":
            name = s.tokens.texts[before]
            known = {*s.lookahead.vocabulary.actions, *s.lookahead.action_macros}
            hint = _suggestion(name, known) or "Conditions go in an element's braces; declare a macro before its use."
            return s.error("unknown-action", f"{name} is not an action", hint, before)
        return s.unexpected("Elements follow each other without commas.")
    if s.kind == ":" and s.kind_at(-2) == "@":
        return s.unexpected("The label comes before the anchor: `name:@Type`.")
    if s.kind == "NAME" and s.kind_at(-1) == "NUMBER" and s.text_at(0)[0] in "eEfFdD":
        return s.unexpected("A number with an exponent or a suffix needs a decimal point: `1.0e3`.")
    if s.kind in _KINDS and s.expects(",") and s.inside:
        return s.unexpected("A `,` may be missing before it.")
    if s.kind in CLOSERS and s.kind_at(-1) == ",":
        return s.unexpected("Remove the last comma.")
    return None


_RECOGNISERS: list[Callable[[Situation], Diagnostic | None]] = [
    _misplaced_statement,
    _misspelt_keyword,
    _block_head,
    _quantifier,
    _bracket,
    _operator,
    _arrow,
    _declaration,
    _separator,
]
