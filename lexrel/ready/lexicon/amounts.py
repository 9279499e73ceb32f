"""Parses the numbers, units and clothing sizes in a term, which no dictionary lists."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from lexrel.ready.lexicon.forms import Forms
from lexrel.ready.lexicon.language import ENGLISH

# The number of the group that matches tells which size it is.
_SIZE = re.compile(r"\b(?:" + "|".join(f"({names})" for names in ENGLISH["sizes"]) + r")\b")
_NUMBER = re.compile(r"\S*\d")
_DECIMAL_OR_FRACTION = re.compile(r"-?[0-9]*\.?[0-9]+|[0-9]+/[1-9][0-9]?")
# A code has letters that run into digits, as in ab-100. The x of 2x4 does not count.
_CODE = re.compile(r"(?!(?<=\d)x)[a-z]-?\d")
_METRIC_PREFIX = re.compile("^(?:micro|milli|centi|kilo|mega|giga|tera)")
_INCH_MARK = re.compile(r"(?<=\d)(?:''|[\"\u201d\u2033])(?!s\b)")
_FOOT_MARK = re.compile(r"(?<=\d)['\u2019\u2032](?!s\b)")

_UNITS, _CARDINALS, _MULTIPLIERS = ENGLISH["units"], ENGLISH["cardinals"], ENGLISH["multipliers"]
_UNIT_BY_SPELLING = {each: unit for unit in _UNITS for each in (unit, f"{unit}s", *_UNITS[unit])}
# Each unit that can be converted maps to its size in the base unit of its kind, and that unit.
_IN_BASE_UNIT = {
    unit: (size, base)
    for base, sizes in ENGLISH["conversions"].items()
    for unit, size in ({base: 1} | sizes).items()
}


class Amounts(NamedTuple):
    """What a term says about quantities, in a form in which two terms can be compared."""

    # The term's words, with numbers in digits and each quantity in the base unit of its kind.
    words: list[str]
    numbers: list[str]
    units: list[str]
    # The units before conversion, without their metric prefixes: meter for cm, and hour for hrs.
    unprefixed_units: list[str]
    sizes: list[int | None]
    # The term with 0 in place of each number and size, so that two sizes of a thing share it.
    template: str
    # Two spellings of the same amounts get the same key. It is empty without a unit or a size.
    key: str

    def equal(self, other: "Amounts") -> bool:
        """Whether the terms are the same but for how they write a quantity or a size."""
        return bool(self.key) and self.key == other.key

    def differ_from(self, other: "Amounts") -> bool:
        """Whether both terms state a number, a unit or a size, and they state different ones."""
        kinds = (self.numbers, other.numbers), (self.units, other.units), (self.sizes, other.sizes)
        return any(mine and theirs and mine != theirs for mine, theirs in kinds)


def _parse_number_words(words: list[str]) -> Iterator[int]:
    """Yield the numbers that number words spell: 21 for "twenty one", 1 and 2 for "one two"."""
    # `total` holds the finished thousands, millions and so on, and `group` the part after them.
    total, group, previous = 0, 0, None
    for word in words:
        value = _CARDINALS.get(word)
        if value is None:
            group = (group or 1) * _MULTIPLIERS[word]
            if _MULTIPLIERS[word] >= 1000:
                total, group = total + group, 0
        elif previous is None or (previous >= 20 and value < 10):
            group += value
        else:
            yield total + group
            total, group = 0, value
        previous = value
    yield total + group


def _in_digits(words: list[str]) -> Iterator[str]:
    """Yield the words, with digits in place of number words."""
    singular = (w[:-1] if w.endswith("s") and w[:-1] in _MULTIPLIERS else w for w in words)
    for is_number, group in groupby(singular, lambda w: w in _CARDINALS or w in _MULTIPLIERS):
        run = list(group)
        yield from map(str, _parse_number_words(run)) if is_number else run


def _in_base_units(words: list[str]) -> list[str]:
    """Put each quantity in the base unit of its kind, so that 0.5 kg equals 500 g."""
    places = [at for at, word in enumerate(words) if _NUMBER.fullmatch(word)]
    # A number without a unit may share the next number's, as in "2 x 4 ft" and "1 1/2 inch".
    # Converting only one of them would be wrong.
    if len(_stated_units(words)) < len(places):
        return words
    converted = list(words)
    for at in places:
        if words[at + 1] in _IN_BASE_UNIT and _DECIMAL_OR_FRACTION.fullmatch(words[at]):
            size, base = _IN_BASE_UNIT[words[at + 1]]
            converted[at : at + 2] = str(Fraction(words[at]) * size), base
    return converted


def _size_key(size: re.Match[str]) -> str:
    """Return a text that is equal for all the ways to write a size."""
    # One letter is surely a size only after the word size: an S hook is not a small hook.
    is_size = len(size[0]) > 1 or size.string.endswith("size ", 0, size.start())
    return f"<size {size.lastindex}>" if is_size else size[0]


def _stated_units(words: list[str]) -> list[str]:
    """Return the names of the units that follow a number."""
    return [unit for first, unit in pairwise(words) if unit in _UNITS and _NUMBER.fullmatch(first)]


def amounts(forms: Forms, term: str) -> Amounts:
    """Find the numbers, units and sizes in a term, which must be in lower case."""
    # The marks for inches and feet are spelt out first, since splitting into words drops them.
    spelt_out = _FOOT_MARK.sub(" foot ", _INCH_MARK.sub(" inch ", term))
    words, is_code = list(_in_digits(forms.respelt(spelt_out))), _CODE.search(term)
    # A word such as in, m or second is a unit only after a number, and never in a code.
    stated = [
        _UNIT_BY_SPELLING.get(word, word) if _NUMBER.fullmatch(before) and not is_code else word
        for before, word in pairwise(["", *words])
    ]
    converted = stated if is_code else _in_base_units(stated)
    text, units = " ".join(converted), _stated_units(converted)
    key = _SIZE.sub(_size_key, text)
    return Amounts(
        words=converted,
        numbers=_NUMBER.findall(_SIZE.sub("", text)),
        units=units,
        unprefixed_units=[_METRIC_PREFIX.sub("", unit) for unit in _stated_units(stated)],
        sizes=[match.lastindex for match in _SIZE.finditer(text)],
        template=_NUMBER.sub("0", _SIZE.sub("0", text)),
        key=key if units or key != text else "",
    )
