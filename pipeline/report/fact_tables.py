"""The tables of the claims, and of the insides of the papers' models."""

from collections.abc import Iterator

from pipeline.evaluation.scored import basis, claimed_runs, probe_basis, stale_mark
from pipeline.params import Params, load_claims
from pipeline.receipts import read_facts
from pipeline.report.table import Table


def verdicts(params: Params) -> Iterator[tuple[str, Table]]:
    whole: list[list[str]] = []
    by_dataset: list[list[str]] = []
    claims = load_claims(params)
    now = {name: basis(claimed_runs(params, claim)) for name, claim in claims.items()}
    for row in read_facts("verdicts", "evaluate-claims"):
        verdict = row["verdict"] + stale_mark(row["basis"], now.get(row["claim"]))
        effect = [
            f"{row['difference']:+.3f}",
            f"{row['low']:+.3f} to {row['high']:+.3f}",
            f"{row['corrected_p']:.3f}",
        ]
        rows, data = (whole, "group") if row["dataset"] == "all" else (by_dataset, "dataset")
        rows.append([row["claim"], verdict, f"{row[data]}, {row['split']}", *effect])
    note = (
        "The lead is in F1 for antonyms and in weighted F1 for entailment, averaged over the "
        "datasets and the claim's comparisons. Intervals come from a paired bootstrap over "
        "test pairs and seeds. The rule: when the p-value is below .05 after Holm's correction "
        "over all claims, those by dataset too, a claim holds if the lead is positive and does "
        "not if it is negative. Otherwise it is too close to tell."
    )
    header = ["Claim", "Verdict", "Data", "Lead", "95% interval", "Corrected p"]
    yield "verdicts", Table("Which claims hold", header, whole, note, 3)
    rows = [[name, claim.caveat] for name, claim in claims.items() if claim.caveat]
    note = "docs/departures.md lists every difference, with its reason."
    title = "What could bear on the verdicts"
    yield "caveats", Table(title, ["Claim", "Differences from the paper's set-up"], rows, note, 2)
    yield "verdicts-by-dataset", Table("Which claims hold, by dataset", header, by_dataset, "", 3)


def triangles(params: Params) -> Iterator[tuple[str, Table]]:
    facts = read_facts("triangles", "evaluate-triangles")
    mark = stale_mark(facts["basis"], probe_basis(params, params.evaluation.triangles))
    about = f"{facts['model']} on {facts['dataset']}, with {facts['vectors']} vectors"
    rows = [
        [left, right, f"{ours_p:.2f} ({p:.2f})", f"{ours_s:.2f} ({s:.2f})"]
        for left, right, p, s, ours_p, ours_s in facts["examples"]
    ]
    rows.append(["all test triangles", "", f"{facts['triangles']:,}", ""])
    rows.append(["both antonym sides found", "", f"{facts['sides']:.1%}", ""])
    rows.append(["and the third side refused", "", f"{facts['hold']:.1%}", ""])
    note = (
        f"Distances from {about}; ours are near below {facts['margin']:.2f}. Published outputs, "
        "near below 4.0, are in parentheses. The paper's example pairs may lie in our training "
        "part. A test triangle is two antonym test pairs that share a word; the last row is the "
        "share of them that hold."
    )
    header = ["Word 1", "Word 2", "Parasiamese", "Siamese"]
    yield (
        "table4",
        Table(f"Antonyms, Table 4: antitransitive triangles{mark}", header, rows, note, 2),
    )
    regions = facts["regions"]
    rows = [[label, *(f"{n:,}" for n in counts.values())] for label, counts in regions.items()]
    note = f"Test pairs by which of the two distances lie below the margin, for {about}."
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
    return Table("The context spaces", ["", *described], rows, note, 1 + len(described))
