"""English prefixes and suffixes, and how to undo them to find a word's stem."""

from collections.abc import Iterator

MIN_STEM_LENGTH = 3

PREFIXES = tuple(
    f"{prefix}-"
    for prefix in """un in im il ir non dis mis de anti counter contra mal a ab re pre post fore
    over under out sub super hyper hypo inter intra trans extra ultra semi multi co con en em be ex
    pro up down self""".split()  # noqa: SIM905
)
SUFFIXES = tuple(
    f"-{suffix}"
    for suffix in """s es ed ing er est or ly ally ness less ful ish y ous ious eous al ial ic ical
    ive ative ory atory ary able ible ability ibility ity ment ion ation ition ization ance ence
    ancy ency ant ent acy ism ist ize ise ify ate ure age ery ship hood dom some like
    ward""".split()  # noqa: SIM905
)
# Words that differ by these endings mean much the same, whereas -less reverses the meaning.
NEUTRAL_ENDINGS = tuple(suffix[1:] for suffix in SUFFIXES if suffix not in ("-less", "-est"))


def strip_affix(word: str, affix: str) -> str | None:
    """Remove an affix, written as `un-` or `-ness`, from a word.

    The result is None if the word lacks the affix, or if too little of it would be left.
    """
    rest = word.removesuffix(affix[1:]) if affix[0] == "-" else word.removeprefix(affix[:-1])
    return rest if MIN_STEM_LENGTH <= len(rest) < len(word) else None


def stem_spellings(rest: str, affix: str) -> Iterator[str]:
    """Yield the ways in which `rest` may have been spelt without the affix, likeliest first."""
    if affix[0] == "-":
        if rest.endswith("i"):
            yield rest[:-1] + "y"  # happi-ness
        if affix[1] in "aeiouy":
            yield rest + "e"  # lov-able
            if rest[-1] == rest[-2]:
                yield rest  # fall-ing
                yield rest[:-1]  # runn-ing
                return
        if affix == "-ly" and rest.endswith("b"):
            yield rest + "le"  # nob-ly
    yield rest
