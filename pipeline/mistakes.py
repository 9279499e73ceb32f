from lexrel.files import write_text
from lexrel.reporting.pages import mistakes_page
from pipeline import paths
from pipeline.params import load_params
from pipeline.runs import by_test_set
from pipeline.tables import read_gold


def mistakes() -> None:
    """Write a page of the pairs that each model gets wrong. It holds data, so git ignores it."""
    params = load_params()
    tests = []
    for (group, dataset, split), runs in by_test_set(params).items():
        gold, task = read_gold(group, dataset, split), params.groups[group].task
        targets = task.targets(gold)
        wrong = {}
        for run in runs:
            said, _ = run.predictions()
            rows = (said != targets).nonzero()[0].tolist()
            wrong[run.model] = [[row, task.labels[said[row]]] for row in rows]
        tests.append({"name": f"{dataset}, {split}", "pairs": gold.rows(), "wrong": wrong})
    write_text(paths.REPORTS / "mistakes.html", mistakes_page(tests))
