"""The terms that a newcomer may not know."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    # What counts as a use of it, in any letter case.
    pattern: str
    meaning: str


TERMS = (
    Term(
        "Repelling",
        r"repelling",
        "The antonym paper's idea: train a network on two distances at once, so that a pair which "
        "is near as antonyms is far as synonyms. Its loss is of the pair or the triplet kind.",
    ),
    Term(
        "CENN, sCENN, sNN",
        r"\b(s?cenn|snn)\b",
        "The entailment paper's network reads each word in several vector spaces, and weighs them "
        "anew for each pair. sCENN has fixed weights, and sNN none.",
    ),
    Term(
        "fusion, fusion-lite",
        r"\bfusion",
        "Our model: a kernel classifier on word vectors and frozen transformers. The lite one has "
        "no cross-encoder, the transformer that reads both words together.",
    ),
    Term(
        "MoE-ASD, Distiller",
        r"moe-asd|distiller",
        "Earlier antonym models, by Xie and Zeng (2021) and by Ali et al. (2019).",
    ),
    Term(
        "Rank correlation",
        r"rank corr",
        "Spearman's: 1 if our scores put the models in the same order as the published ones, and 0 "
        "if the two orders are unrelated.",
    ),
    Term(
        "Φ(p), Φ(s)",
        r"Φ\(",
        "A repelling network's two outputs: the loss that a pair would have as antonyms, and as "
        "synonyms. Each draws on both of its distances.",
    ),
    Term(
        "F1",
        r"\bF1\b",
        "The harmonic mean of precision (P) and recall (R) on the positive pairs: antonyms, or "
        "those that entail. 1 is perfect.",
    ),
    Term(
        "Weighted F1",
        r"weighted F1",
        "The mean of every label's F1, each weighed by its share of the pairs. A model that always "
        "gives the commonest label can score high on it.",
    ),
    Term(
        "Lexical split",
        r"\blexical\b(?! entailment)|\bnew words",
        "The test has new words only: none of them is in a training pair.",
    ),
    Term(
        "Random split",
        r", random\b|random split|\| random",
        "The pairs are dealt out at random, so the test shares words with train.",
    ),
    Term(
        "Partition",
        r"partition",
        "Our own lexical split, in which validation shares no word with train either.",
    ),
    Term(
        "Leak",
        r"\bleak",
        "A test pair that also stands in train, usually reversed. Memory alone can answer it.",
    ),
    Term(
        "Siamese, parasiamese",
        r"siamese\b(?! neural)",
        "A siamese network puts both words through one network, and measures their distance. A "
        "parasiamese one puts the second word through it twice.",
    ),
    Term(
        "Half-twin",
        r"-twin",
        "The second word goes through a network of its own, in place of the same one twice. "
        "It is -twin in a model's name.",
    ),
    Term(
        "Symmetric",
        r"symmetr|-sym\b",
        "The network reads a pair in both orders. It is -sym in a model's name.",
    ),
    Term(
        "Concat, diff",
        r"(on |-)(concat|diff)\b",
        "What an SVM or a logistic regression (lr) reads: the two words' vectors end to end, or "
        "their difference.",
    ),
    Term(
        "finetuned, best",
        r"finetuned|\bblend",
        "A cross-encoder that we fine-tune, and the blend of it with fusion.",
    ),
    Term(
        "Yardsticks",
        r"majority|lookup|nli-zero-shot|yardstick",
        'majority gives the commonest training label, but for entailment always "no". lookup '
        "repeats a pair's label in train. cosine and nli-zero-shot put a threshold on the cosine, "
        "or on a cross-encoder's own answer.",
    ),
    Term(
        "Average precision",
        r"average precision",
        "How well a model ranks the positive pairs first, whatever its threshold.",
    ),
    Term(
        "spacy-lg",
        r"spacy-lg",
        "The 300-dimensional word vectors of spaCy's en_core_web_lg.",
    ),
)


class Glossary:
    """Goes through a report from the top, and gives each term where the reader first meets it."""

    def __init__(self) -> None:
        self._met: set[Term] = set()

    def new_in(self, text: str, folded: bool = False) -> list[Term]:
        """The reader may skip what is folded, so a term that is new there stays new."""
        found = [t for t in TERMS if t not in self._met and re.search(t.pattern, text, re.I)]
        self._met.update(() if folded else found)
        return found
