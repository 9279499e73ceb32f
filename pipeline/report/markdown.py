"""The report as one Markdown file."""

from collections.abc import Iterator, Sequence

from markupsafe import escape

from pipeline.report.glossary import Term
from pipeline.report.marks import legend
from pipeline.report.outline import Block, Report
from pipeline.report.pictures import Picture
from pipeline.report.table import Table, escaped


def _terms(terms: Sequence[Term]) -> str:
    return "".join(f"- **{escaped(term.name)}.** {escaped(term.meaning)}\n" for term in terms)


def _picture(picture: Picture, base: str) -> str:
    caption = " ".join([picture.caption, *legend(picture.caption)])
    return f"![{picture.title}]({base}figures/{picture.path.name})\n\n{escaped(caption)}\n"


def _block(block: Block) -> Iterator[str]:
    title = block.content.title
    yield (
        f"<details><summary>{escape(title)}</summary>\n"
        if block.folded
        else f"### {escaped(title)}\n"
    )
    yield _terms(block.terms)
    if isinstance(block.content, Table):
        yield block.content.body()
        yield f"[CSV](tables/{block.name}.csv) · [LaTeX](tables/{block.name}.tex)\n"
    else:
        yield _picture(block.content, "")
    yield "</details>\n" * block.folded


def opening(report: Report, base: str = "") -> str:
    """`base` leads from the file that shows it to the reports."""
    picture = [_picture(report.picture, base)] if report.picture else []
    parts = [*(answer.markdown() for answer in report.answers), *picture]
    return "\n".join(parts + [f"{meaning}\n" for meaning in legend("".join(parts))])


def _parts(report: Report) -> Iterator[str]:
    yield "# Results\n"
    yield opening(report)
    yield _terms(report.terms)
    yield (
        "`make report` writes this file, and [the same as a page](index.html). Published figures "
        "are labelled as such, and lexrel measured all others. [results.csv](results.csv) has "
        "every test score, unrounded. The LaTeX needs booktabs and graphicx.\n"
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
