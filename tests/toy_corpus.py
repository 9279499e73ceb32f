"""A few sentences about the toy words, and a tiny spaCy model that has learnt to parse them."""

import random

import spacy
from spacy.training import Example

from tests import toy

TAGS, HEADS = ["DT", "NN", "VBD", "DT", "NN", "."], [1, 2, 2, 4, 2, 2]
RELATIONS = ["det", "nsubj", "ROOT", "det", "dobj", "punct"]


def sentences(count):
    """Each word's topic sets the other noun, and its pole the verb."""
    for word in random.Random(0).choices(toy.WORDS, k=count):
        yield ["The", word, "raised" if "p" in word else "lowered", "a", f"{word[:-2]}thing", "."]


def text(count):
    return "".join(" ".join(sentence) + "\n" for sentence in sentences(count))


def save_parser(folder):
    spacy.util.fix_random_seed(0)
    language = spacy.blank("en")
    small = {"model": {"tok2vec": {"width": 16, "depth": 1}}}
    small["model"]["tok2vec"] |= {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "embed_size": 50,
        "window_size": 1,
        "maxout_pieces": 2,
        "subword_features": True,
        "pretrained_vectors": None,
    }
    language.add_pipe("tagger", config=small)
    language.add_pipe("parser", config=small | {"min_action_freq": 1})
    examples = [
        Example.from_dict(
            language.make_doc(" ".join(words)), {"tags": TAGS, "heads": HEADS, "deps": RELATIONS}
        )
        for words in sentences(8)
    ]
    optimizer = language.initialize(lambda: examples)
    optimizer.learn_rate = 0.02
    for _ in range(25):
        language.update(examples, sgd=optimizer)
    language.to_disk(folder)
    return folder
