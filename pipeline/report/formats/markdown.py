"""The report as one Markdown file."""

from collections.abc import Iterator, Sequence

from markupsafe import escape

from pipeline.report.answer import Answer
from pipeline.report.figures import Picture
from pipeline.report.glossary import Term
from pipeline.report.marks import legend
from pipeline.report.outline import Block, Report
from pipeline.report.table import Table, escaped


def _terms(terms: Sequence[Term]) -> str:
    return "".join(f"- **{escaped(term.name)}.** {escaped(term.meaning)}\n" for term in terms)


def _picture(picture: Picture) -> str:
    caption = " ".join([picture.caption, *legend(picture.caption)])
    return f"![{picture.title}](figures/{picture.path.name})\n\n{escaped(caption)}\n"


def _block(block: Block) -> Iterator[str]:
    title = block.content.title
    yield (
        f"<details><summary>{escape(title)}</summary>\n"
        if block.folded
        else f"### {escaped(title)}\n"
    )
    yield _terms(block.terms)
    if isinstance(block.content, Table):
        yield block.content.body("tables/")
        yield f"[CSV](tables/{block.name}.csv) · [LaTeX](tables/{block.name}.tex)\n"
    else:
        yield _picture(block.content)
    yield "</details>\n" * block.folded


def answer_markdown(answer: Answer) -> str:
    return f"**{escaped(answer.outcome)}** {escaped(answer.details)}".rstrip()


def _cited(answer: Answer) -> str:
    paper = answer.paper
    return f"{answer.about} is [*{escaped(paper.title)}*]({paper.link}), {escaped(paper.source)}."


def _parts(report: Report) -> Iterator[str]:
    yield "# Results\n"
    yield report.chief_claims.body("tables/") if report.chief_claims.rows else ""
    answers = "\n".join(f"{answer_markdown(each)}\n" for each in report.answers)
    yield answers
    yield from (f"{meaning}\n" for meaning in legend(answers))
    yield "".join(f"- {_cited(each)}\n" for each in report.answers)
    yield _terms(report.terms)
    yield (
        "`make report` writes this file, and [the same as a page](index.html). Published figures "
        "are labelled as such, and lexrel measured all others. Every test score that is not shown "
        "here is in [results.csv](results.csv), unrounded and for each seed. "
        "[intervals.csv](intervals.csv) has each model's 95% interval, and [scores/](scores) its "
        "validation scores and confusion matrices.\n"
    )
    yield " · ".join(f"[{each.title}](#{each.title.lower()})" for each in report.sections) + "\n"
    for section in report.sections:
        yield f"## {section.title}\n"
        yield escaped(section.lede) + "\n" * bool(section.lede)
        yield _terms(section.terms)
        for block in section.blocks:
            yield from _block(block)


def report_markdown(report: Report) -> str:
    return "\n".join(filter(None, _parts(report)))
