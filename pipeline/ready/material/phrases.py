"""Pairs made up as a catalogue would write them: with modifiers, numbers and inflections."""

import random
from collections.abc import Iterator, Sequence

from lexrel.pairs.wordnet.relations import Candidate
from lexrel.pairs.wordnet.words import Salience
from lexrel.ready.lexicon.forms import TAG_CLASSES, Forms

# These are WordNet's topic numbers. A shop's goods are under artifacts (6) and food (13).
GOODS, _QUANTITY, _SUBSTANCE = (6, 13), 23, 27
_CLEAR, _CLEAR_PAIR = 0.5, 0.2
_SCALES = (("xs", "s", "m", "l", "xl", "xxl", "3xl"), ("mini", "regular", "medium", "jumbo"))


def _candidate(left: str, right: str) -> Candidate:
    return Candidate(1.0, left, right, "")


class PhraseComposer:
    """Makes up pairs of phrases. A method that takes a `count` yields at most that many."""

    def __init__(self, words: Salience, forms: Forms, generator: random.Random) -> None:
        self._forms, self._random, self._pick = forms, generator, generator.choice
        clear = [
            (synset, term)
            for synset, scores in words.items()
            for term, score in scores.items()
            if score >= _CLEAR and term.isalpha() and len(term) > 2
        ]
        self._goods = [term for synset, term in clear if synset.topic in GOODS]
        self._goods_in_any_sense = {
            term for s, scores in words.items() if s.topic in GOODS for term in scores
        }
        self._nouns = [term for synset, term in clear if synset.word_class == "n"]
        self._idioms = [
            term
            for synset, scores in words.items()
            for term in scores
            if synset.word_class in "ar" and " " in term
        ]
        self._modifiers = [
            [term for synset, term in clear if synset.word_class == "a"],
            [term for synset, term in clear if synset.topic == _SUBSTANCE],
            self._goods,
        ]
        self._units = [
            [*scores] for synset, scores in words.items() if synset.topic == _QUANTITY
            and any(above.words[0] == "unit of measurement" for above in synset.ancestors())
            and max(scores.values()) >= 0.35
        ]  # fmt: skip

    def _modifier(self) -> str:
        return self._pick(self._pick(self._modifiers))

    def _number(self) -> str:
        size = self._pick([10, 10, 100, 1000])
        return f"{self._random.randrange(1, size)}{self._pick(['', '', '', '.5', '0'])}"

    def in_context(
        self, pairs: Sequence[Candidate], count: int, add_head: bool
    ) -> Iterator[Candidate]:
        """Add one word to both terms: a modifier in front or, with `add_head`, a noun behind."""
        goods = self._goods_in_any_sense
        clear = [pair for pair in pairs if pair.score >= _CLEAR_PAIR]
        nouns = [p for p in clear if p.word_class in "n" and {p.left, p.right} <= goods]
        adjectives = [pair for pair in clear if pair.word_class == "a"] if add_head else []
        for _ in range(count):
            pool = self._pick([pool for pool in (nouns, nouns, adjectives) if pool])
            _, left, right, _ = self._pick(pool)
            if pool is adjectives or (add_head and self._random.random() < 0.3):
                head = self._pick(self._goods)
                yield _candidate(f"{left} {head}", f"{right} {head}")
            else:
                modifier = self._modifier()
                yield _candidate(f"{modifier} {left}", f"{modifier} {right}")

    def before_goods(self, pairs: Sequence[Candidate]) -> Iterator[Candidate]:
        """Put the same noun behind both terms, as in "red chair" and "blue chair"."""
        for _, left, right, _ in pairs:
            head = self._pick(self._goods)
            yield _candidate(f"{left} {head}", f"{right} {head}")

    def narrowed(self, count: int) -> Iterator[Candidate]:
        """Pair a phrase with its head, as in "oak chair" and "chair"."""
        for _ in range(count):
            head = self._pick([self._pick(self._goods)] * 3 + [self._phrase()])
            yield _candidate(f"{self._modifier()} {head}", head)

    def _phrase(self) -> str:
        return f"{self._modifier()} {self._pick(self._goods)}"

    def two_kinds(self, count: int) -> Iterator[Candidate]:
        """Pair two phrases with one head, as in "oak chair" and "steel chair"."""
        for _ in range(count):
            head, pool = self._pick(self._goods), self._pick(self._modifiers)
            yield _candidate(f"{self._pick(pool)} {head}", f"{self._pick(pool)} {head}")

    def two_things(self, count: int) -> Iterator[Candidate]:
        """Pair a phrase with a term that has another head, as in "oak chair" and "oak door"."""
        for _ in range(count):
            shared, one, other = self._modifier(), self._pick(self._goods), self._pick(self._goods)
            partner = self._pick([f"{shared} {other}", shared, f"{one} {other}", self._phrase()])
            yield _candidate(f"{shared} {one}", partner)

    def one_frame(self, count: int) -> Iterator[Candidate]:
        """Pair a set phrase, such as "on the way", with the same phrase ending in another noun."""
        for _ in range(count):
            idiom = self._pick(self._idioms)
            frame = idiom.rpartition(" ")[0]
            one, other = (f"{frame} {self._pick(self._nouns)}" for _ in range(2))
            yield _candidate(self._pick([idiom, idiom, one]), other)

    def two_sizes(self, count: int) -> Iterator[Candidate]:
        """Pair two sizes that differ in their number or their unit, as in "2 kg" and "5 kg"."""
        for _ in range(count):
            unit, other_unit = (self._pick(self._pick(self._units)) for _ in range(2))
            one, other, thing = self._number(), self._number(), self._pick(self._goods)
            left, right = self._pick(
                [
                    (f"{one} {unit}", f"{other} {unit}"),
                    (f"{one} {unit}", f"{one} {other_unit}"),
                    (f"{thing} {one}", f"{thing} {other}"),
                    self._random.sample(self._pick(_SCALES), 2),
                ]
            )
            tail = self._pick(["", f" {self._pick(self._goods)}"])
            yield _candidate(left + tail, right + tail)

    def one_size(self, count: int) -> Iterator[Candidate]:
        """Pair two ways to write one size, as in "2 kg" and "2 kilogram"."""
        named_twice = [names for names in self._units if len(names) > 1]
        for _ in range(count):
            number, names = self._number(), self._random.sample(self._pick(named_twice), 2)
            yield _candidate(f"{number} {names[0]}", f"{number} {names[1]}")

    def _tag(self, word_class: str) -> str | None:
        """Pick one of the inflections that a word class has, or return None if it has none."""
        tags = [tag for tag, taken_by in TAG_CLASSES.items() if taken_by == word_class]
        return self._pick(tags) if tags else None

    def inflected(self, pairs: Sequence[Candidate], count: int) -> Iterator[Candidate]:
        """Inflect both terms of some of the pairs, or only the left one."""
        for score, left, right, word_class in self._random.choices(pairs, k=count):
            if tag := self._tag(word_class or "n"):
                one, other = self._forms.inflect(left, tag), self._forms.inflect(right, tag)
                if one and other:
                    yield Candidate(score, one, self._pick([other, other, right]), word_class)

    def forms_of(self, words: Salience) -> Iterator[Candidate]:
        """Pair each term with an inflection of it, and with its closed and hyphenated spellings."""
        for synset, scores in words.items():
            for term, score in scores.items():
                tag = self._tag(synset.word_class)
                if tag and (form := self._forms.inflect(term, tag)):
                    yield Candidate(score, term, form, synset.word_class)
                for variant in (term.replace(" ", ""), term.replace(" ", "-")):
                    yield Candidate(score, term, variant, synset.word_class)
