"""The tables of the insides of the papers' models."""

from collections.abc import Iterator, Sequence
from typing import Any

from pipeline.evaluation.scored import probe_basis, stale_mark
from pipeline.params import Params
from pipeline.receipts import read_facts
from pipeline.report.table import Table

# Table 4's own acceptance margin.
_PUBLISHED_MARGIN = 4.0
_DECISIONS = {
    (True, False): "antonym",
    (False, True): "synonym",
    (True, True): "both",
    (False, False): "neither",
}


def _decision(outputs: Sequence[float], margin: float) -> str:
    """By the paper's Table 2."""
    parasiamese, siamese = outputs
    return _DECISIONS[parasiamese < margin, siamese < margin]


def _table4(facts: dict[str, Any], about: str, mark: str) -> Table:
    margins = {"published": _PUBLISHED_MARGIN, "ours": facts["margin"]}
    rows = [
        [row["left"], row["right"], ", ".join(row["parts"]) or "absent"]
        + [_decision(row[side], margin) for side, margin in margins.items()]
        + ["{:.2f} / {:.2f}".format(*row[side]) for side in margins]
        for row in facts["examples"]
    ]
    header = ["Word 1", "Word 2", "In our split", "Published decision", "Our decision"]
    header += [f"{side.capitalize()}, margin {margin:.2f}" for side, margin in margins.items()]
    lacking = {
        f"Our pairs from {facts['dataset']} lack these words, so the model never met them": facts[
            "not_in_dataset"
        ],
        "The vectors lack these, which get the subword back-off": facts["not_in_vectors"],
    }
    notes = [
        f"From the first seed of {about}. The figures are the two outputs, Φ(p) / Φ(s). A "
        "pair is antonym if only the first lies below the margin, and synonym if only the second "
        "does. Where both do, our scores count it as antonym. The paper took its pairs from its "
        "own validation part.",
        *(f"{text}: {', '.join(words)}." for text, words in lacking.items() if words),
    ]
    return Table(
        f"Antonyms, Table 4: antitransitive triangles{mark}", header, rows, " ".join(notes), 5
    )


def triangles(params: Params) -> Iterator[tuple[str, Table]]:
    facts = read_facts("triangles", "evaluate-triangles")
    mark = stale_mark(facts["basis"], probe_basis(params, params.evaluation.triangles))
    about = f"{facts['model']} on {facts['dataset']}, with {facts['vectors']} vectors"
    yield "table4", _table4(facts, about, mark)
    rows = [[f"{facts['triangles']:,}", f"{facts['sides']:.1%}", f"{facts['hold']:.1%}"]]
    header = ["Triangles", "Both antonym sides found", "And the third side refused"]
    note = f"A triangle is two antonym test pairs that share a word. For {about}."
    yield "triangles", Table(f"Antonyms: all test triangles{mark}", header, rows, note, 0)
    regions = facts["regions"]
    rows = [[label, *(f"{n:,}" for n in counts.values())] for label, counts in regions.items()]
    note = f"Test pairs by which of the two outputs lie below the margin, for {about}."
    header = ["True label", *next(iter(regions.values()))]
    yield "regions", Table(f"Antonyms, Table 2: the four regions{mark}", header, rows, note)


def spaces() -> Table:
    described = read_facts("gates", "evaluate-gates")["spaces"]
    words = list(
        dict.fromkeys(word for space in described.values() for word in space["neighbours"])
    )
    rows = [
        ["source", *(space["source"] for space in described.values())],
        ["coverage", *(f"{space['coverage']:.1%}" for space in described.values())],
        *(
            [word, *(", ".join(space["neighbours"].get(word, [])) for space in described.values())]
            for word in words
        ),
    ]
    note = "Nearest words by centred cosine, among the entailment words that the space covers."
    return Table("The context spaces", ["", *described], rows, note, 1 + len(described), (0, 1))
