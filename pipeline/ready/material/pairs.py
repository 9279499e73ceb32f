"""Draws the network's training pairs from WordNet, Fallows' dictionary and composed phrases."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Mapping

import polars as pl

from lexrel import sources
from lexrel.files import atomic
from lexrel.pairs.fallows import read_fallows
from lexrel.pairs.wordnet import relations as kinds
from lexrel.pairs.wordnet.database import WordNet
from lexrel.pairs.wordnet.relations import Candidate
from lexrel.pairs.wordnet.words import Salience, filter_by_salience, is_offensive, is_offensive_word
from lexrel.ready.compact import CompactWords
from lexrel.ready.lexicon.forms import Forms
from lexrel.ready.lexicon.senses import Senses
from lexrel.ready.packing import unpack
from pipeline.ready.evaluation.sets import PARTS, evaluation_pairs
from pipeline.ready.material import everyday, negatives
from pipeline.ready.material.lexicon import commonness, open_wordnet
from pipeline.ready.material.phrases import GOODS, PhraseComposer
from pipeline.ready.material.sampler import UNLABELLED, PairSampler
from pipeline.ready.settings import EVERYDAY, FORMS, PAIRS, SENSES, load_settings, open_words

_PLAIN = re.compile(r"[a-z]{2,}(?:[ -][a-z]+){0,2}")
_MIN_SALIENCE = 0.2
_SEARCHED_TERMS = 16_000


def _salience(wordnet: WordNet, familiarity: Mapping[str, float]) -> Salience:
    """Score how readily each term evokes each of its senses. Names and phrases are included."""
    found: Salience = defaultdict(dict)
    for term, known in familiarity.items():
        senses = wordnet.senses[term]
        shares = commonness(term, senses)
        for (synset, _, _), share in zip(senses, shares, strict=True):
            if not is_offensive(synset):
                boost = 0.2 * (synset.topic in GOODS)
                found[synset][term] = math.sqrt(min(1, known + boost) * share / sum(shares) ** 0.5)
    return filter_by_salience(found, _MIN_SALIENCE)


def _draw_fallows(
    sampler: PairSampler, familiarity: Mapping[str, float], table: CompactWords
) -> None:
    """Draw pairs from Fallows' dictionary. Its lists are loose, so nearer words are preferred."""
    rows = read_fallows(sources.fetch("fallows/51155-0.txt")).pairs.rows()
    for wanted in ("antonym", "synonym"):
        scored = (
            Candidate(
                math.sqrt(familiarity[a] * familiarity[b])
                * float(table.vector(a) @ table.vector(b)),
                *(a, b, ""),
            )
            for a, b, label in rows
            if label == wanted and a in familiarity and b in familiarity
        )
        sampler.draw(f"fallows-{wanted}", wanted, scored)


def _draw_composed(
    sampler: PairSampler, composer: PhraseComposer, words: Salience, counts: Mapping[str, int]
) -> None:
    """Draw the made-up pairs: inflections, phrases built on pairs already drawn, and sizes."""
    plain = {
        label: [pair for pair, _ in sampler.by_kind[label]]
        for label in ("antonym", "synonym", "hypernym", "sibling", "holonym")
    }
    plain["other"] = [pair for kind in ("neighbour", "random") for pair, _ in sampler.by_kind[kind]]
    for label, pairs in plain.items():
        sampler.draw("inflected", label, composer.inflected(pairs, 3 * counts["inflected"]), False)
        if label != "holonym":
            add_head = label not in ("hypernym", "other")
            phrases = composer.in_context(pairs, counts["in-context"], add_head)
            sampler.draw("in-context", label, phrases)
    for kind, label, make in (
        ("narrowed", "hypernym", composer.narrowed),
        ("two-kinds", "sibling", composer.two_kinds),
        ("two-things", "other", composer.two_things),
        ("two-sizes", "sibling", composer.two_sizes),
        ("one-size", "synonym", composer.one_size),
    ):
        sampler.draw(kind, label, make(counts[kind]))
    sampler.draw("form", "form", composer.forms_of(words), verify=False)


def ready_pairs() -> None:
    """Draw the network's training pairs. None is in a validation set or a test set."""
    settings, wordnet, table = load_settings(), open_wordnet(), open_words()
    senses, generator = Senses(unpack(SENSES.read_bytes())), random.Random(settings.seed)
    familiarity = {
        term: senses.familiarity(number)
        for number, term in enumerate(senses.terms)
        if _PLAIN.fullmatch(term) and not is_offensive_word(term, wordnet.senses[term])
    }
    words = _salience(wordnet, familiarity)
    excluded = {pair for part in PARTS for pair in evaluation_pairs(part)}
    sampler = PairSampler(wordnet, excluded, settings.pairs, generator)
    draw = sampler.draw

    related = draw("direct-antonym", "antonym", kinds.direct_antonyms(words), verify=False)
    related += draw("antonym", "antonym", kinds.indirect_antonyms(words))
    related += draw("synonym", "synonym", kinds.synonyms(words))
    related += draw("hypernym", "hypernym", kinds.hypernyms(words))
    related += draw("holonym", "holonym", kinds.linked(words, kinds.PART_OF))
    _draw_fallows(sampler, familiarity, table)
    draw("sibling", "sibling", negatives.siblings(words, table, generator))
    draw("associated", "other", kinds.linked(words, kinds.ASSOCIATED))
    draw("shared-word", "other", negatives.sharing_a_word(words, generator))

    prominence: dict[str, float] = {}
    for synset, scores in words.items():
        for term, score in scores.items():
            boost = 1.3 if synset.topic in GOODS else 1
            prominence[term] = max(
                prominence.get(term, 0), boost * math.sqrt(score * familiarity[term])
            )
    searched = dict(sorted(prominence.items(), key=lambda item: -item[1])[:_SEARCHED_TERMS])
    draw("nearest", UNLABELLED, negatives.neighbours(searched, table, range(1, 7)))
    draw("neighbour", "other", negatives.neighbours(searched, table, (25, 40, 60, 90, 150)))
    # Unrelated pairs reuse the related pairs' words, so that no word gives its label away.
    related_words = [term for pair in related for term in (pair.left, pair.right)]
    draw(
        "random",
        "other",
        negatives.random_pairs(related_words, 2 * settings.pairs["random"], generator),
    )
    composer = PhraseComposer(words, Forms(FORMS.read_bytes()), generator)
    _draw_composed(sampler, composer, words, settings.pairs)
    everyday.draw_everyday(sampler, composer, words, familiarity, table, settings.pairs, generator)

    rows = [
        (pair.left, pair.right, label, kind, pair.score)
        for kind, drawn in sampler.by_kind.items()
        for pair, label in drawn
    ]
    pairs = pl.DataFrame(rows, ["left", "right", "label", "kind", "score"], orient="row")
    is_everyday = pl.col("kind").is_in(everyday.KINDS)
    for path, part in ((PAIRS, pairs.filter(~is_everyday)), (EVERYDAY, pairs.filter(is_everyday))):
        with atomic(path) as draft:
            part.write_parquet(draft)
