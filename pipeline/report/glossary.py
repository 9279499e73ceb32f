"""The terms that a newcomer may not know."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    # A regular expression that finds a use of the term, in any letter case.
    pattern: str
    meaning: str


TERMS = (
    Term(
        "Nguyen, Fallows, Levy's sets",
        r"nguyen|fallows|levy's",
        "The papers' data. Nguyen's adjectives, verbs and nouns (the group antonymy) and Fallows' "
        "dictionary (the group dictionary) are pairs of antonyms and synonyms. Levy's five sets "
        "(the group entailment) say whether one word entails another, as oak entails tree.",
    ),
    Term(
        "Repelling",
        r"repelling",
        "The antonym paper's idea. A network measures one distance that should be small for "
        "antonyms and one that should be small for synonyms, and learns to make the other large. "
        "The paper has a pair loss and a triplet loss for this.",
    ),
    Term(
        "CENN, sCENN, sNN",
        r"\b(s?cenn|snn|gates)\b",
        "CENN, the entailment paper's network, reads each word in several vector spaces, called "
        "contexts. Its gates weigh them anew for each pair. sCENN has fixed weights, and sNN none.",
    ),
    Term(
        "Variants of CENN",
        r"\bcenn-",
        "They keep CENN's settings. cenn-without-gates has fixed weights, and cenn-dominant only "
        "the contexts whose mean weight on validation is above average. cenn-corpus-only reads "
        "only the spaces that are built from our corpus.",
    ),
    Term(
        "fusion, fusion-lite",
        r"\bfusion",
        "Our own model, a kernel regression on word vectors and frozen transformers. fusion-lite "
        "lacks the cross-encoder, which is the transformer that reads both words together.",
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
        "Spearman",
        r"\bspearman\b(?!')",
        "The rank correlation of a model's scores with people's ratings: 1 if it puts the pairs in "
        "the same order, and 0 if the two orders are unrelated.",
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
        "No word of the test set occurs in a training pair.",
    ),
    Term(
        "Random split",
        r", random\b|random split|\| random",
        "The pairs are dealt out at random, so test pairs share words with training pairs.",
    ),
    Term(
        "Pooled split",
        r"\bpooled\b",
        "One language's test pairs, for a model that learnt from the English, German and Chinese "
        "training pairs at once. Italian always learns from those three, and is listed under "
        "random. The two splits' means are thus over different languages, and can't be compared.",
    ),
    Term(
        "Repeated split",
        r"repeated|\brepeats?\b(?! the)",
        "The data are split several times, and each time, called a repeat, every model is trained "
        "anew. Nguyen's pairs are dealt into folds, with a pair and its reverse in the same one. "
        "For Levy's sets each repeat divides the words at random.",
    ),
    Term(
        "Partition",
        r"partition",
        "Our own lexical split, in which the validation set also shares no word with training.",
    ),
    Term(
        "Leak",
        r"\bleak",
        "A test pair that also occurs in training, usually reversed, so memory alone answers it.",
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
        "Such a model has -twin in its name.",
    ),
    Term(
        "Symmetric",
        r"symmetr|-sym\b",
        "The network reads a pair in both orders. Such a model has -sym in its name.",
    ),
    Term(
        "Sentence encoder",
        r"sentence encoder|(siamese|pair)-encoder",
        "A frozen transformer that gives each word a vector. A network with -encoder in its name "
        "reads these in place of the word vectors, and keeps its other settings.",
    ),
    Term(
        "Reseeded",
        r"-reseeded",
        "A copy of a model with other seeds, on which the significance test is checked.",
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
        "finetuned is a transformer that we fine-tune on the pairs, and finetuned-sentence reads "
        "each word within a short sentence. best blends them with fusion.",
    ),
    Term(
        "Baselines",
        r"majority|lookup|nli-zero-shot",
        'majority gives the commonest training label, but for entailment always "no". lookup '
        "repeats the label that a pair has in training. cosine puts a threshold on the cosine of "
        "the two word vectors, and nli-zero-shot on the output of a frozen cross-encoder. For "
        "ratings, cosine needs no threshold.",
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
        """The text's unexplained terms. Those in a folded block will be explained again later."""
        found = [t for t in TERMS if t not in self._met and re.search(t.pattern, text, re.I)]
        self._met.update(() if folded else found)
        return found
