"""Terms that differ in a number or a size, which no dictionary lists."""

import re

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
# After a number, s, m and l are units.
_SIZE = re.compile(r"(?<!\d )\b(?:" + "|".join(f"({names})" for names in _SIZES) + r")\b")
_NUMBER = re.compile(r"\S*\d(?!\S)")


def amounts(words: list[str]) -> tuple[str, list[str]]:
    """The term with 0 for each of its sizes and numbers, and those themselves."""
    text = " ".join(words)
    sizes = [f"size {match.lastindex}" for match in _SIZE.finditer(text)]
    numbers = _NUMBER.findall(_SIZE.sub("", text))
    return _NUMBER.sub("0", _SIZE.sub("0", text)), sorted(sizes + numbers)
