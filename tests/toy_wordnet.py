"""A WordNet database of a few words."""

from collections import defaultdict

SUFFIXES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# Synset type, words, pointers. A pointer names its target by that synset's first word.
SYNSETS = [
    ("n", "entity", ""),
    ("n", "animal", "@entity"),
    ("n", "pet", "@animal"),
    ("n", "dog", "@pet"),
    ("n", "cat", "@pet"),
    ("n", "Rex", "@dog"),
    ("n", "cur", "@dog"),
    ("n", "paw", "#pdog"),
    ("n", "dessert", "@entity"),
    ("n", "ice_cream", "@dessert"),
    ("n", "kilogram kg", ""),
    ("n", "sofa couch", ""),
    ("n", "seat", ""),
    ("n", "bench seat", "@seat"),
    ("v", "buy purchase", "!sell"),
    ("v", "sell", "!buy"),
    ("a", "hot(a)", "!cold &boiling"),
    ("s", "boiling", "&hot(a)"),
    ("a", "cold", "!hot(a)"),
]
GLOSSES = {"cur": "an offensive term for a hound"}


def write(folder):
    places = {
        words.split()[0]: f"{offset:08} {kind}" for offset, (kind, words, _) in enumerate(SYNSETS)
    }
    files = {f"data.{suffix}": [] for suffix in SUFFIXES.values()}
    senses = defaultdict(list)
    for offset, (kind, words, pointers) in enumerate(SYNSETS):
        word_class, links = kind.replace("s", "a"), []
        for pointer in pointers.split():
            symbol = pointer[:2] if pointer[0] == "#" else pointer[0]
            ends = "0101" if symbol == "!" else "0000"
            links.append(f"{symbol} {places[pointer.removeprefix(symbol)]} {ends}")
        lemmas = " ".join(f"{word} 0" for word in words.split())
        files[f"data.{SUFFIXES[word_class]}"].append(
            f"{offset:08} 05 {kind} {len(words.split()):02x} {lemmas} {len(links):03} "
            f"{' '.join(links)} | {GLOSSES.get(words, 'a gloss')}"
        )
        for word in words.split():
            senses[word.lower().removesuffix("(a)"), word_class].append(f"{offset:08}")
    files["index.sense"] = [
        f"{word}%{'nvar'.index(word_class) + 1}:05:{rank:02}:: {offset} {rank} {15 * (rank == 1)}"
        for (word, word_class), offsets in senses.items()
        for rank, offset in reversed([*enumerate(offsets, 1)])
    ]
    for name, lines in files.items():
        (folder / name).write_text("\n".join(["  1 A licence notice.", *lines, ""]))
    return folder
