"""Functions on numbers, strings, booleans and types."""

from __future__ import annotations

from typing import Annotated

from cas_ruta.cas import Type
from cas_ruta.engine.compiler.code import Code, Kind
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import DoubleCode, Operand, Text, TypeCode, of_kind
from cas_ruta.engine.registry import function
from cas_ruta.engine.runtime.run import Fault, time_left
from cas_ruta.engine.type_names import TypeNames
from cas_ruta.java import numbers, patterns, strings


def _present(text: str | None) -> str:
    if text is None:
        raise Fault("a string function was given null")
    return text


@function("EXP")
def exp(number: Operand) -> float:
    """e to the power of a number. Like all arithmetic, it works on whole numbers where an INT is needed."""
    return numbers.exp(number)


@function("LOGN")
def natural_logarithm(site: Site, number: DoubleCode) -> DoubleCode:
    """The natural logarithm. As in Java Ruta, it gives 0 where an INT or a FLOAT is needed."""
    return Code(site.call(numbers.log, number) if site.arithmetic is Kind.DOUBLE else "0.0", Kind.DOUBLE)


@function("SIN")
def sin(number: Operand) -> float:
    """The sine of an angle in radians."""
    return numbers.sin(number)


@function("COS")
def cos(number: Operand) -> float:
    """The cosine of an angle in radians."""
    return numbers.cos(number)


@function("TAN")
def tan(number: Operand) -> float:
    """The tangent of an angle in radians."""
    return numbers.tan(number)


@function("POW")
def power(base: Operand, exponent: Operand) -> float:
    """One number to the power of another."""
    return numbers.power(float(base), float(exponent))


@function("XOR")
def exclusive_or(first: bool, second: bool) -> bool:
    """Whether exactly one of the two is true."""
    return bool(first) != bool(second)


@function("REMOVESTRING", "text, patterns...")
def remove_string(text: str, patterns: list[str]) -> str:
    """The text without the matches of a pattern. With several patterns, the results for each are joined."""
    return "".join(piece for each in patterns if each is not None for piece in _split(each, _present(text)))


def _split(pattern: str, text: str) -> list[str]:
    return patterns.split(pattern, text, time_left())


@function("toUpperCase")
def to_upper_case(text: Text) -> str:
    """The text in upper case."""
    return _present(text).upper()


@function("toLowerCase")
def to_lower_case(text: Text) -> str:
    """The text in lower case."""
    return _present(text).lower()


@function("firstCharToUpperCase")
def capitalise(text: Text) -> str:
    """The text with its first character in upper case."""
    return strings.upper_character(text[0]) + text[1:] if _present(text) and ord(text[0]) <= 0xFFFF else text


@function("replaceFirst")
def replace_first(text: Text, pattern: Text, replacement: Text) -> str:
    """The text with the first match of a pattern replaced. `$1` in the replacement stands for a group."""
    return patterns.replace(_present(pattern), _present(text), _present(replacement), 1, time_left())


@function("replaceAll")
def replace_all(text: Text, pattern: Text, replacement: Text) -> str:
    """The text with every match of a pattern replaced."""
    return patterns.replace(_present(pattern), _present(text), _present(replacement), 0, time_left())


@function("substring")
def substring(text: Text, begin: int, end: int) -> str | None:
    """The text from one offset up to another, or null if it is too short."""
    if strings.length(_present(text)) < end:
        return None
    if not 0 <= begin <= end:
        raise Fault(f"substring cannot go from {begin} to {end}")
    return strings.from_units(strings.to_units(text)[begin:end])


@function("contains")
def contains(text: Text, part: Text) -> bool:
    """Whether the part occurs in the text."""
    return _present(part) in _present(text)


@function("startsWith")
def starts_with(text: Text, part: Text) -> bool:
    """Whether the text starts with the part."""
    return _present(text).startswith(_present(part))


@function("endsWith")
def ends_with(text: Text, part: Text) -> bool:
    """Whether the text ends with the part."""
    return _present(text).endswith(_present(part))


@function("equals")
def equals(first: Text, second: Text) -> bool:
    """Whether two texts are the same."""
    return _present(first) == second


@function("equalsIgnoreCase")
def equals_ignore_case(first: Text, second: Text) -> bool:
    """Whether two texts are the same but for letter case."""
    return second is not None and strings.equals_ignore_case(_present(first), second)


@function("isEmpty")
def is_empty(text: Text) -> bool:
    """Whether the text has no characters."""
    return not _present(text)


def _type_named(names: TypeNames, name: str | None) -> Type | None:
    found = names.find(name or "")
    if isinstance(found, tuple):
        raise Fault(f'the type name "{name}" is ambiguous')
    return found


@function("typeFromString")
def type_from_string(site: Site, name: Annotated[Code, of_kind(Kind.TEXT)]) -> TypeCode:
    """The type with that full or short name, or null."""
    return Code(site.call(_type_named, site.unit.constant(site.scope.types), name), Kind.TYPE)
