"""English word formation: the ways in which a word may come from a shorter one."""

from collections.abc import Iterator

SHORTEST_STEM = 3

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


def root(word: str, affix: str) -> str | None:
    """The letters left without `affix`, which is written as `un-` or `-ness`."""
    rest = word.removesuffix(affix[1:]) if affix[0] == "-" else word.removeprefix(affix[:-1])
    return rest if SHORTEST_STEM <= len(rest) < len(word) else None


def stems(rest: str, affix: str) -> Iterator[str]:
    """How `rest` may have been spelt before the affix was added, likeliest first."""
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
