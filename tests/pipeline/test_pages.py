"""The pages, in a real browser."""

import base64
import csv
import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from pipeline.params import load_claims, load_params
from pipeline.report.cells import with_part
from pipeline.report.glossary import TERMS, Glossary
from pipeline.report.marks import MEANINGS
from pipeline.report.mistakes import mistakes_page
from pipeline.report.outline import Report, section
from pipeline.report.table import Table
from pipeline.report.write import report_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
MARKUP = '</script><b id="injected">&amp;'
COMMITTED = Path("reports/index.html").absolute()
PHONE, DESKTOP = (375, 667), (1280, 720)
# A4 less margins of a centimetre.
PAPER = (718, 1046)
UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page offline, and checks that it loads nothing and fits."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))

    def show(html=None, size=PHONE, anchor=""):
        file = tmp_path / "page.html" if html else COMMITTED
        if html:
            file.write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(file.as_uri() + anchor)
        assert page.evaluate("document.documentElement.scrollWidth") == size[0]
        return page

    yield show
    context.close()
    assert not faults


def page_of(table):
    sections = [section("One", "", {"headline": table}, Glossary())]
    return report_page(Report([], Table("", [], []), [], sections), MARKUP)


def column(page, number):
    return page.locator(f"tbody tr > :nth-child({number})").all_text_contents()


def test_tables_sort_by_number_with_empty_cells_last_and_summaries_in_place(show):
    rows = [["mean", "7"], ["b", ".5 (.9)"], [MARKUP, ""], ["c", "1,200"], ["a", "-.25"]]
    rows += [["d", "30%"], ["e", "<.001"], ["all", "9"]]
    page = show(page_of(Table(MARKUP, ["Word", "F1"], rows, summary_rows=[0, 7])))
    for heading, order in (
        ("F1", ["c", "d", "b", "e", "a", MARKUP]),
        ("F1", ["a", "e", "b", "d", "c", MARKUP]),
        ("Word", [MARKUP, "a", "b", "c", "d", "e"]),
    ):
        page.get_by_role("button", name=heading).click()
        assert column(page, 1) == ["mean", *order, "all"]
    assert page.locator("#injected").count() == 0


@pytest.mark.parametrize("refused", [False, True])
def test_a_table_is_copied_as_sorted_with_figures_unguarded_and_names_as_text(show, refused):
    rows = [["=cmd()", "-.031"], ["-foo", with_part("+.072", "published", "+.046")]]
    rows.append(["a\t=1", with_part("-.004", "SD", ".002", " ±{}")])
    page = show(page_of(Table("", ["@Word", "Lead"], [*rows, ['"=1"', "+.5"]])))
    page.evaluate("navigator.clipboard.writeText('')")
    if refused:
        page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject() }")
    page.get_by_role("button", name="Lead").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("status")).to_contain_text("refused" if refused else "Copied")
    if refused:
        page.keyboard.press("ControlOrMeta+C")
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == [
        "'@Word\tLead\tLead, published\tLead, SD",
        '"""=1"""\t0.5\t\t',
        "'-foo\t0.072\t0.046\t",
        '"a\t=1"\t-0.004\t\t0.002',
        "'=cmd()\t-0.031\t\t",
    ]
    assert column(page, 1) == ['"=1"', "-foo", "a\t=1", "=cmd()"]


def test_copy_gives_the_same_cells_as_the_csv_link(show):
    page = show()
    verdicts = page.locator("#table-verdicts")
    verdicts.get_by_role("button", name="Copy").click()
    expect(verdicts.get_by_role("status")).to_have_text("Copied")
    lines = page.evaluate("navigator.clipboard.readText()").splitlines()
    file = Path("reports", verdicts.get_by_role("link", name="CSV").get_attribute("href"))
    header, *rows = csv.reader(file.read_text(encoding="utf-8-sig").splitlines())
    assert [line.split("\t") for line in lines] == [header, *rows]
    assert min(float(row[header.index("Our lead")]) for row in rows) < 0


def test_mistakes_filter_by_test_model_label_and_word(show):
    pairs = [["Hot", "cold", "antonym"], [MARKUP, "big", "synonym"], ["shot", "=go()", "synonym"]]
    wrong = {"one": [[0, "synonym"], [1, "antonym"], [2, "antonym"]], "two": [[2, "antonym"]]}
    tests = [{"name": "first", "pairs": pairs, "wrong": wrong}]
    page = show(mistakes_page([*tests, {"name": "second", "pairs": pairs, "wrong": {"two": []}}]))
    assert (column(page, 1), column(page, 5)) == (["shot", "Hot", MARKUP], ["2", "1", "1"])
    assert page.locator("#injected").count() == 0 and column(page, 2)[0] == "=go()"
    page.fill("#word", "HOT")
    assert column(page, 1) == ["shot", "Hot"]
    page.select_option("#label", "antonym")
    assert column(page, 1) == ["Hot"]
    page.select_option("#model", "two")
    assert page.inner_text("#count") == "0 of 1 mistakes, on 3 pairs"
    page.select_option("#test", "second")
    assert page.inner_text("#count") == "0 of 0 mistakes, on 3 pairs"


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_the_first_screen_answers_and_the_contents_stay_in_view(show, size):
    page = show(size=size)
    assert page.locator(".outcome").count() == page.locator("#answer cite").count() == 2
    shown = page.locator(".outcome").all() if size == DESKTOP else []
    for part in [page.locator("#answer table"), *shown]:
        expect(part).to_be_in_viewport(ratio=0.99)
    page.get_by_role("navigation").get_by_text("Audit").click()
    expect(page.locator("#audit")).to_be_in_viewport(ratio=1)
    expect(page.locator("nav [aria-current]")).to_have_text("Audit")
    expect(page.locator("nav [aria-current]")).to_be_in_viewport()
    page.evaluate(UNFOLD)
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == page.locator("figcaption").count() == 5 and all(widths)


def test_detail_is_folded_until_a_link_leads_to_it(show):
    page = show(size=DESKTOP)
    assert page.evaluate("document.documentElement.scrollHeight") < 15_500
    expect(page.locator("#table-leaks table")).to_be_hidden()
    page.evaluate("location.hash = 'table-leaks'")
    expect(page.locator("#table-leaks thead")).to_be_in_viewport()


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_an_address_that_names_a_folded_block_opens_it(show, size):
    page = show(size=size, anchor="#table-leaks")
    expect(page.locator("#table-leaks tbody tr").first).to_be_in_viewport()
    assert page.locator("details[open]").count() == 1


def test_a_click_opens_a_folded_block_again_after_the_reader_has_closed_it(show):
    page = show(size=DESKTOP)
    for _ in range(2):
        expect(page.locator("#table-caveats table")).to_be_hidden()
        page.get_by_role("link", name="what each claim compares").click()
        expect(page.locator("#table-caveats thead")).to_be_in_viewport()
        page.locator("#table-caveats summary").click()


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_headings_stay_over_their_columns_at_the_far_corner_of_a_long_table(show, size):
    header = ["Model", *(f"column{n}" for n in range(30))]
    rows = [[f"model{n}", *[".500 ±.010"] * 30] for n in range(100)]
    page = show(page_of(Table("Long", header, rows)), size)
    heading, cell = page.locator("thead th").last, page.locator("tbody td").last
    cell.evaluate("cell => cell.scrollIntoView({block: 'center', inline: 'end'})")
    for part in (heading, cell, page.locator("tbody th").last):
        expect(part).to_be_in_viewport(ratio=0.9)
    box = heading.bounding_box()
    assert box["x"] == cell.bounding_box()["x"]
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    on_top = page.evaluate("([x, y]) => document.elementFromPoint(x, y).textContent", middle)
    assert on_top == header[-1]
    assert page.locator(".scroll:has(table)").bounding_box()["y"] < 0


def test_a_table_has_its_full_height_and_says_when_it_is_too_wide(show):
    rows = [[f"model{n}", *[".500 ±.010"] * 8] for n in range(100)]
    html = page_of(Table("Long", ["Model", *"abcdefgh"], rows))
    for size in (PHONE, DESKTOP):
        page = show(html, size)
        box = page.locator(".scroll:has(table)")
        assert box.evaluate("box => box.scrollHeight - box.clientHeight") == 0
        assert page.get_by_text("Scroll sideways").is_visible() == (size == PHONE)


def test_each_verdict_links_to_a_table_that_has_its_scores(show):
    page = show(size=DESKTOP)
    claims = load_claims(load_params())
    for row in page.locator("#table-verdicts tbody tr").all():
        claim = claims[row.locator("th").inner_text().removesuffix(" †")]
        models = page.locator(f"{row.locator('a').get_attribute('href')} tbody th")
        assert set(claim.models) <= {name.split()[0] for name in models.all_text_contents()}


def test_the_latex_link_downloads_the_file_from_a_page_on_disk(show):
    page = show()
    with page.expect_download() as started:
        page.locator("#table-verdicts").get_by_role("link", name="LaTeX").click()
    assert started.value.suggested_filename == "verdicts.tex" and page.url == COMMITTED.as_uri()
    assert started.value.path().read_bytes() == Path("reports/tables/verdicts.tex").read_bytes()


@pytest.mark.parametrize("folded", [True, False])
def test_no_term_is_used_before_the_part_that_explains_it(show, folded):
    page = show()
    if not folded:
        page.evaluate(UNFOLD)
    parts = page.locator("main > :not(details:not([open]))").all_inner_texts()
    for term in TERMS:
        used = next(n for n, text in enumerate(parts) if term in Glossary().new_in(text))
        # A section's terms follow its first paragraph.
        assert term.meaning in " ".join(parts[: used + 2]), term.name
    for mark, meaning in MEANINGS.items():
        assert all(meaning in text for text in parts if mark in text), mark


def test_each_table_links_to_the_same_cells_as_csv_and_to_its_latex(show):
    tables = show().evaluate(
        """[...document.querySelectorAll("[id^=table-]")].map(block => [
            [...block.querySelectorAll(".tools a")].map(link => link.getAttribute("href")),
            [...block.querySelector("table").rows].map(row => row.dataset.copy),
        ])"""
    )
    assert len(tables) == len(list(Path("reports/tables").glob("*.md")))
    for (as_csv, as_latex, _), rows in tables:
        with Path("reports", as_csv).open(encoding="utf-8-sig", newline="") as file:
            assert list(csv.reader(file)) == list(map(json.loads, rows))
        latex = base64.b64decode(as_latex.partition(",")[2])
        assert latex == Path("reports", as_csv).with_suffix(".tex").read_bytes()


def test_on_a_phone_the_first_column_stays_in_view_and_leaves_room(show):
    page = show()
    page.evaluate(UNFOLD)
    edges = page.evaluate(
        """[...document.querySelectorAll("table")].map(table => {
            table.parentNode.scrollLeft = 9999;
            const {left, right} = table.tBodies[0].rows[0].cells[0].getBoundingClientRect();
            return [left, table.parentNode.scrollLeft ? right : 0];
        })"""
    )
    assert any(right for _, right in edges)
    assert all(left >= 0 and right < PHONE[0] / 2 for left, right in edges)


def test_the_keyboard_alone_unfolds_sorts_scrolls_and_copies(show):
    page, press = show(), lambda *keys: [page.keyboard.press(key) for key in keys]
    press("Tab", "Tab", "Tab", "Tab", "Enter")
    expect(page).to_have_url(f"{COMMITTED.as_uri()}#scores")
    page.focus("#table-overview summary")
    press("Enter", "Tab", "ArrowRight")
    page.wait_for_function("document.activeElement.scrollLeft > 0")
    press("Tab", "Tab", "Enter")
    scores = [float(cell.split()[0]) for cell in column(page.locator("#table-overview"), 2) if cell]
    assert scores == sorted(scores, reverse=True)
    press(*["Tab"] * (page.locator("#table-overview thead th").count() - 1), "Space")
    expect(page.locator("#table-overview [role=status]")).to_have_text("Copied")


def test_printing_unfolds_everything_and_cuts_no_column(show):
    page = show(size=PAPER)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    boxes = page.evaluate(
        "[...document.querySelectorAll('table, img')].map(each => each.getBoundingClientRect())"
    )
    assert all(box["height"] and box["right"] <= PAPER[0] for box in boxes)
    assert page.locator("details:not([open])").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("details[open]").count() == 0
