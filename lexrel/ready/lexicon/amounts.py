"""The numbers, units and sizes in a term, which no dictionary lists."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from lexrel.ready.lexicon.forms import Forms

_SIZES = (
    "xxs|2xs",
    "xs|x ?small|extra small",
    "s|small",
    "m|medium",
    "l|large",
    "xl|x ?large|extra large",
    "xxl|2 ?xl|xx ?large",
    "xxxl|3 ?xl|xxx ?large",
)
_SIZE = re.compile(r"\b(?:" + "|".join(f"({names})" for names in _SIZES) + r")\b")
_NUMBER = re.compile(r"\S*\d")
# A code has letters that run into digits, as in ab-100. The x of 2x4 does not count.
_CODE = re.compile(r"(?!(?<=\d)x)[a-z]-?\d")

# Each unit's name is followed by its other spellings. Regular plurals are added below.
_UNIT_SPELLINGS = (
    "microgram mcg; tonne; "
    "milligram mg; gram g gm gms; kilogram kg kgs kilo kilos; ounce oz; pound lb lbs; ton; "
    "millimeter mm; centimeter cm; meter m; kilometer km; inch in inches; foot ft feet; "
    "yard yd yds; mile mi; milliliter ml; centiliter cl; liter l ltr; pint; quart qt; "
    "gallon gal; teaspoon tsp; tablespoon tbsp; millisecond ms; second sec secs; minute min mins; "
    "hour h hr hrs; day; week wk wks; month mo; year yr yrs; watt w; kilowatt kw; volt v; "
    "ampere amp amps; hertz hz; kilohertz khz; megahertz mhz; gigahertz ghz; bit; byte; "
    "kilobyte kb; megabyte mb; gigabyte gb; terabyte tb; percent %; pack pk; piece pc pcs"
)
_UNITS = {
    spelling: name
    for name, *others in map(str.split, _UNIT_SPELLINGS.split(";"))
    for spelling in (name, f"{name}s", *others)
}
_UNIT_NAMES = frozenset(_UNITS.values())
# Each line has a unit, and then others with their exact size in it. A pint differs by country, and
# so is not converted to millilitres.
_CONVERSIONS = (
    "microgram; milligram 1e3; gram 1e6; kilogram 1e9; tonne 1e12; ounce 28349523.125; "
    "pound 453592370",
    "millimeter; centimeter 10; meter 1e3; kilometer 1e6; inch 25.4; foot 304.8; yard 914.4; "
    "mile 1609344",
    "milliliter; centiliter 10; liter 1e3",
    "pint; quart 2; gallon 8",
    "teaspoon; tablespoon 3",
    "millisecond; second 1e3; minute 6e4; hour 36e5; day 864e5; week 6048e5",
    "month; year 12",
    "watt; kilowatt 1e3",
    "hertz; kilohertz 1e3; megahertz 1e6; gigahertz 1e9",
    "kilobyte; megabyte 1e3; gigabyte 1e6; terabyte 1e9",
)
_IN_SMALLEST = {
    unit: (Fraction(size), smallest)
    for smallest, *others in (line.split("; ") for line in _CONVERSIONS)
    for unit, size in map(str.split, (f"{smallest} 1", *others))
}
_METRIC_PREFIX = re.compile("^(?:micro|milli|centi|kilo|mega|giga|tera)")
_PLAIN_NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+|[0-9]+/[1-9][0-9]?")
_INCH_MARK, _FOOT_MARK = (
    re.compile(rf"(?<=\d)(?:{marks})(?!s\b)")
    for marks in ("''|[\"\u201d\u2033]", "['\u2019\u2032]")
)

_UP_TO_NINETEEN = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_COUNTS = {word: value for value, word in enumerate(_UP_TO_NINETEEN.split())}
_COUNTS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_FACTORS = {"dozen": 12, "hundred": 100}
_FACTORS |= {
    word: 1000**power
    for power, word in enumerate(("thousand", "million", "billion", "trillion", "quadrillion"), 1)
}


class Amounts(NamedTuple):
    # The term's words, with numbers in digits and each quantity in the smallest unit of its kind.
    words: list[str]
    numbers: list[str]
    units: list[str]
    # The units as they were stated, but for metric prefixes: meter for cm, and hour for hrs.
    unprefixed_units: list[str]
    sizes: list[int | None]
    # The term with 0 in place of each number and size.
    frame: str
    # It is equal for two ways to write the same amounts, and empty without a unit or a size.
    key: str

    def equal(self, other: "Amounts") -> bool:
        return bool(self.key) and self.key == other.key

    def differ_from(self, other: "Amounts") -> bool:
        """Whether both terms state a number, a unit or a size, and they state different ones."""
        kinds = (self.numbers, other.numbers), (self.units, other.units), (self.sizes, other.sizes)
        return any(mine and theirs and mine != theirs for mine, theirs in kinds)


def _values(words: Iterator[str]) -> Iterator[int]:
    """Yield the numbers that number words spell: 21 for "twenty one", 1 and 2 for "one two"."""
    total, group, last = 0, 0, None
    for word in words:
        if (count := _COUNTS.get(word)) is None:
            group = (group or 1) * _FACTORS[word]
            if _FACTORS[word] >= _FACTORS["thousand"]:
                total, group = total + group, 0
        elif last is not None and not (last >= _COUNTS["twenty"] and count < _COUNTS["ten"]):
            yield total + group
            total, group = 0, count
        else:
            group += count
        last = count
    yield total + group


def _in_digits(words: list[str]) -> Iterator[str]:
    singular = (word[:-1] if word[-1] == "s" and word[:-1] in _FACTORS else word for word in words)
    for spelt, run in groupby(singular, lambda word: word in _COUNTS or word in _FACTORS):
        yield from map(str, (_values if spelt else iter)(run))


def _converted(words: list[str]) -> list[str]:
    """Put each quantity in the smallest unit of its kind, so that 0.5 kg equals 500 g."""
    places = [at for at, word in enumerate(words) if _NUMBER.fullmatch(word)]
    # A number without a unit may share the next one's, as in "2 x 4 ft" and "1 1/2 inch".
    if any(_UNIT_NAMES.isdisjoint(words[at + 1 : at + 2]) for at in places):
        return words
    converted = list(words)
    for at in places:
        if words[at + 1] in _IN_SMALLEST and _PLAIN_NUMBER.fullmatch(words[at]):
            size, smallest = _IN_SMALLEST[words[at + 1]]
            converted[at : at + 2] = str(Fraction(words[at]) * size), smallest
    return converted


def _size_name(size: re.Match[str]) -> str:
    # A lone letter is surely a size only after that word: an S hook is not a small hook.
    is_sure = len(size[0]) > 1 or size.string.endswith("size ", 0, size.start())
    return f"<size {size.lastindex}>" if is_sure else size[0]


def _units(words: list[str]) -> list[str]:
    return [b for a, b in pairwise(words) if _NUMBER.fullmatch(a) and b in _UNIT_NAMES]


def amounts(forms: Forms, term: str) -> Amounts:
    """Find the numbers, units and sizes in a term, which must be in lower case."""
    # The marks for inches and feet would be lost among quotation marks and apostrophes.
    words = forms.respelt(_FOOT_MARK.sub(" foot ", _INCH_MARK.sub(" inch ", term)))
    counted = list(_in_digits(words))
    # Only after a number is a word such as in, m or second a unit, and never in a code.
    after_number = [False, *(bool(_NUMBER.fullmatch(word)) for word in counted)]
    units = {} if _CODE.search(term) else _UNITS
    named = [
        units.get(word, word) if follows else word
        for word, follows in zip(counted, after_number, strict=False)
    ]
    unprefixed = [_METRIC_PREFIX.sub("", unit) for unit in _units(named)]
    named = _converted(named) if units else named
    text = " ".join(named)
    stated = _units(named)
    key = _SIZE.sub(_size_name, text)
    return Amounts(
        words=named,
        numbers=_NUMBER.findall(_SIZE.sub("", text)),
        units=stated,
        unprefixed_units=unprefixed,
        sizes=[match.lastindex for match in _SIZE.finditer(text)],
        frame=_NUMBER.sub("0", _SIZE.sub("0", text)),
        key=key if stated or key != text else "",
    )
