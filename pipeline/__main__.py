import importlib
import os
import sys

import typer

from lexrel.errors import run_command
from pipeline import paths
from pipeline.costs import recorded
from pipeline.params import load_params

# Each command, and the module that holds it.
COMMANDS = {
    "watch": "data.watch",
    "check": "check",
    "settings": "inspection.settings",
    "fetch": "data.fetch",
    "parse": "data.parse",
    "split": "data.split",
    "corpus": "features.corpus",
    "parse-corpus": "features.parse_corpus",
    "skipgram": "features.skipgram",
    "count": "features.count",
    "embed": "features.embed",
    "embed-context": "features.embed",
    "encode": "features.encode",
    "cross-encode": "features.cross_encode",
    "search": "tuning.search",
    "choose": "tuning.choose",
    "presets": "training.presets",
    "train": "training.train",
    "finetune": "finetune",
    "score": "training.score",
    "audit": "evaluation.audit",
    "evaluate": "evaluation.evaluate",
    "evaluate-claims": "evaluation.claims",
    "evaluate-ceiling": "evaluation.ceiling",
    "evaluate-level": "evaluation.level",
    "evaluate-triangles": "evaluation.triangles",
    "evaluate-rules": "evaluation.rules",
    "evaluate-gates": "evaluation.gates",
    "plots": "evaluation.plots",
    "report": "report.write",
    "mistakes": "report.mistakes",
    "ship": "ready.ship",
    "ready-lexicon": "ready.material.lexicon",
    "ready-words": "ready.material.words",
    "ready-pairs": "ready.material.pairs",
    "ready-teacher": "ready.student.teacher",
    "ready-tokens": "ready.student.tokens",
    "ready-practise": "ready.student.training",
    "ready-distil": "ready.student.training",
    "ready-export": "ready.student.export",
    "ready-choose": "ready.judging.choose",
    "ready-pack": "ready.pack",
    "ready-rival": "ready.judging.scoring",
    "ready-score": "ready.judging.scoring",
    "ready-card": "ready.judging.card",
    "errors": "evaluation.ceiling",
    "compare": "tuning.compare",
    "experiments": "experiments",
    "paper": "paper",
    "starter": "starter",
    "wordnet": "data.wordnet",
}


def _place_jobs(context: typer.Context) -> None:
    """Stages of the lexrel pipeline. Run them beside params.yaml."""
    if paths.PARAMS.exists() and context.invoked_subcommand not in ("starter", "paper"):
        execution = load_params().execution
        os.environ.setdefault("LEXREL_JOBS", str(execution.jobs or ""))
        os.environ.setdefault("LEXREL_SCHEDULER", execution.scheduler or "")
        os.environ.setdefault("LEXREL_DEVICE", execution.device)


def build_app(commands: list[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_place_jobs)
    for command in commands:
        module = importlib.import_module(f"pipeline.{COMMANDS[command]}")
        app.command(command)(getattr(module, command.replace("-", "_")))
    return app


if __name__ == "__main__":
    # Every stage is a new process, so it imports only its own module.
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    with recorded():
        run_command(build_app(named or [*COMMANDS]))
