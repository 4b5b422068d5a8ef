import re
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from PySide6.QtGui import QFontDatabase

import jtdesk
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.engine.options import InferenceSettings
from jtdesk.files.examples import EXAMPLES
from jtdesk.files.native.version_content import pack
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.expectations import Within
from jtdesk.model.findings import Case, Hold, Is, Likelihood
from jtdesk.model.named_findings import read_findings
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.table import RowStatus, Table
from jtdesk.model.unrolling import unroll
from jtdesk.model.version import Version
from jtdesk.reports.report_kinds import CaseReport, ModelReport
from jtdesk.reports.snapshot import Snapshot
from jtdesk.text.phrases import percent
from jtdesk.ui.recipes.kinds import KINDS
from tests.networks import build, clinic, enumerate_beliefs, random_field, yes_no
from tests.temporal import forward_backward, wear
from tests.ui.report.samples import (
    AWKWARD,
    SECRETS,
    changed,
    consulting_room,
    diagram_texts,
    made,
    needs_poppler,
    page,
    pdf_text,
    rows,
    traces,
)

pytestmark = pytest.mark.usefixtures("dispatcher")


def model_page(network, *more, **named):
    return page(made(ModelReport, network, ".html", *more, **named))


def case_page(network, findings, **named):
    return page(made(CaseReport, network, ".html", Question(), findings=findings, **named))


def chance(node, **findings):
    return percent(enumerate_beliefs(clinic(), findings)[0][node]["yes"])


def test_a_model_report_has_tables_and_results_but_nothing_private():
    data = made(ModelReport, consulting_room(), ".html")
    soup = page(data)
    assert ["no", "yes", "70%", "30%"] in rows(soup)
    assert ["✓ passes", "Cancer = yes is between 5% and 20%", "10.0%"] in rows(soup)
    assert ["✗ fails", "Tuberculosis = yes is at least 50%", "5.0%"] in rows(soup)
    assert traces(data) == [] and "Smoker = yes" not in soup.get_text()
    breath = enumerate_beliefs(clinic(), {})[0]["Breath"]["yes"]
    assert f"{breath:.0%}" in diagram_texts(soup) and "100%" not in diagram_texts(soup)


def test_a_model_report_has_the_utilities_and_the_best_policies():
    soup = model_page(next(each for each in EXAMPLES if each.name == "oil").load())
    assert ["drill", "dry", "−$70,000"] in rows(soup)
    assert ["1. Seismic test", "Choose “test”."] in rows(soup)
    assert "the expected utility is $22,500" in soup.get_text()


def test_cases_are_named_on_request():
    text = model_page(consulting_room(), True).get_text()
    assert all(each in text for each in (*SECRETS[:2], "Findings: Smoker = yes."))


def test_an_impossible_case_does_not_give_its_findings_away():
    case = Case("x", {0: Is(0)}, expectations=(Within(1, 0, 0.5),))
    network = replace(build(yes_no("Rash", [], 0), yes_no("B", [], 0.5)), cases=(case,))
    soup = model_page(network)
    assert rows(soup)[-1][2] == "no answer" and "Rash = yes" not in soup.get_text()


def test_a_case_files_name_in_an_old_models_source_is_not_reported():
    table = Table.of([[0.1, 0.9]], RowStatus.MEASURED, "Book; Ada Smith.csv", 61)
    text = model_page(changed(clinic(), "Smoker", definition=table)).get_text()
    assert "Book; a case file" in text and "Smith" not in text


def test_rows_show_their_basis_and_source():
    status = [RowStatus.MEASURED, RowStatus.ESTIMATED, RowStatus.UNFILLED, RowStatus.ESTIMATED]
    cells = [[1e-12, 1 - 1e-12], [0.7, 0.3], [0.5, 0.5], [0.1, 0.9]]
    table = Table.of(cells, status, ["Survey", "", "", ""], [50, np.nan, np.nan, np.nan])
    soup = model_page(changed(clinic(), "Breath", definition=table.typed({3: (0.2, 0.9)})))
    for row in (
        ["yes", "yes", "1e-10%", "99.9999999999%", "measured · worth 50 cases · source: Survey"],
        ["yes", "no", "70%", "30%", "estimated"],
        ["no", "yes", "–", "–", "not filled in"],
        ["no", "no", "20%", "90%", "unfinished: does not sum to 100%"],
        ["Survey", "Breath", "1"],
    ):
        assert row in rows(soup)
    assert "Unfinished: Breath." in soup.get_text() and "provisional" in soup.get_text()


@pytest.mark.parametrize(
    "kind",
    [each for each in KINDS if each.name != "Table" and each.suits(clinic().family(3))],
    ids=lambda k: k.name,
)
def test_every_recipe_is_described_in_terms_of_its_parents(kind):
    recipe = kind.for_family(clinic().family(3))
    block = model_page(changed(clinic(), "Breath", definition=recipe))("h3")[3].find_parent("div")
    block.find(class_="facts").decompose()
    assert kind.name.upper() in block.get_text() and "Tuberculosis" in block.get_text()


def test_a_gate_of_forty_causes_needs_no_table():
    causes = [yes_no(f"c{at}", [], 0.01) for at in range(40)]
    gate = NoisyMax((1, 0), (0.9, 0.1), {at: {0: (0.2, 0.8)} for at in range(40)})
    listed = rows(model_page(build(*causes, ("e", ("yes", "no"), [c[0] for c in causes], gate))))
    assert ["c39 = yes", "80%"] in listed and ["No listed cause (the leak)", "10%"] in listed


def huge():
    parents = [yes_no(f"p{at}", [], 0.5) for at in range(10)]
    chances = np.arange(1, 1025) / 10_000
    network = build(*parents, yes_no("c", [each[0] for each in parents], *chances))
    return changed(network, "c", definition=network.nodes[-1].definition.emptied(np.array([1000])))


def test_a_huge_table_is_cut_with_a_word_about_it():
    text = model_page(huge()).get_text()
    assert "500 of 1,024 rows shown" in text and "Of those left out, 1 is unfinished." in text


@needs_poppler
def test_no_row_is_lost_or_repeated_where_pages_break():
    text = pdf_text(made(ModelReport, huge(), ".pdf"))
    shown = re.findall(r"(?:yes|no) +(0\.\d+)% +99\.\d+% +estimated", text)
    assert shown == [f"{at / 100:g}" for at in range(1, 65)]
    assert "64 of 1,024 rows shown" in text


def test_a_case_report_agrees_with_enumeration():
    soup = case_page(consulting_room(), {0: Is(0), 3: Is(0)})
    both, listed = {"Smoker": "yes", "Breath": "yes"}, rows(soup)
    causes = [[name, "", chance(name), chance(name, **both)] for name in ("Cancer", "Tuberculosis")]
    assert listed[1:5] == [["Smoker", "yes"], ["Breath", "yes"], *causes]
    without = {row[0]: row[5] for row in listed if len(row) == 6}
    assert without == {
        "Smoker: yes": chance("Cancer", Breath="yes"),
        "Breath: yes": chance("Cancer", Smoker="yes"),
    }
    check = next(row for row in listed if row[0].startswith("Xray · cost 40"))
    assert "yes (85.0%): changes little" in check[1]
    check = next(row for row in rows(case_page(consulting_room(), {})) if "· cost 40" in row[0])
    assert f"raises Cancer to {chance('Cancer', Xray='yes')}" in check[1]
    assert traces(soup.encode()) == SECRETS[3:]  # The version that it was made from.


def test_a_case_report_gives_the_repair_plan():
    build = jtdesk.Builder()
    build.chance("Leak", ["yes", "no"], table=[0.01, 0.99], cause="yes", repair_cost=30)
    build.chance("Jam", ["yes", "no"], table=[0.02, 0.98], cause="yes", repair_cost=10)
    build.chance("Stops", ["yes", "no"], ["Leak", "Jam"], logic="any", complaint="yes")
    soup = case_page(build.network(), {2: Is(0)})
    jam, leak = (percent(each / (1 - 0.99 * 0.98)) for each in (0.02, 0.01))
    assert [row for row in rows(soup) if row[0].startswith("Repair")] == [
        ["Repair: Jam", f"Chance that it is at fault: {jam}", "10"],
        ["Repair: Leak", f"Chance that it is at fault: {leak}", "30"],
    ]
    assert "Expected cost until it is fixed: 20.1." in soup.get_text()


def test_estimates_are_marked():
    soup = case_page(consulting_room(), {3: Is(0)}, settings=InferenceSettings("loopy"))
    assert "These beliefs are estimates" in soup.get_text()
    assert "≈" in soup.find(class_="leader").get_text()
    assert soup.get_text().count("Not available.") == 2


def test_without_causes_a_case_report_lists_what_moved():
    listed = rows(case_page(clinic(), {4: Is(0), 0: Hold({0: 0.25, 1: 0.75})}))
    assert ["Smoker", "held at yes 25%, no 75%"] in listed and listed[2][0] == "Breath"


def test_an_unreliable_report_is_told_as_it_was_entered():
    listed = rows(case_page(clinic(), {4: Likelihood({0: 0.2, 1: 0.8})}))
    assert ["Xray", "no, by a report that is right 80% of the time"] in listed


def test_a_model_that_is_too_wide_still_gets_its_report():
    soup = model_page(huge(), settings=InferenceSettings(memory_mb=0.001))
    assert "No beliefs are shown" in soup.get_text() and ["50%", "50%"] in rows(soup)


def test_a_field_and_an_empty_model():
    field = random_field(2)
    assert len(model_page(field)("h3")) == len(field.nodes) + len(field.factors)
    assert "0 nodes" in model_page(Network()).get_text()
    assert made(ModelReport, Network(), ".pdf").startswith(b"%PDF")


@needs_poppler
@pytest.mark.parametrize("name", ["chest", "pump"])
def test_an_ordinary_case_fits_one_page_with_the_models_title_and_version(name):
    network = next(each for each in EXAMPLES if each.name == name).load()
    network = replace(network, versions=(Version("Audited", "", datetime.now(UTC), pack(network)),))
    case = network.cases[0]
    text = pdf_text(
        made(CaseReport, network, ".pdf", Question(), case.name, findings=case.findings)
    )
    assert text.count("\f") == 1
    assert f"{network.title} · Version “Audited”" in text
    assert all(network.node(key).label in " ".join(text.split()) for key in case.findings)


def awkward():
    """Each name is a node's, a state's, a description and a source."""
    specs = [(n, (n, "01"), [], Table.of([[0.25, 0.75]], sources=n)) for n in AWKWARD]
    network = build(*specs)
    for name in AWKWARD:
        network = changed(network, name, description=name)
    return replace(network, title="</title><b>&amp;", description="<img src=x>\n<hr>")


@pytest.mark.parametrize("suffix", [".html", pytest.param(".pdf", marks=needs_poppler)])
def test_users_text_stays_text(suffix):
    findings = {key: Is(0) for key in range(1, len(AWKWARD))}
    model = made(ModelReport, awkward(), suffix)
    case = made(CaseReport, awkward(), suffix, Question(0), "<i>case", findings=findings)
    # A PDF holds only what some font can draw.
    has_chinese = (is_html := suffix == ".html") or QFontDatabase.families(
        QFontDatabase.WritingSystem.SimplifiedChinese
    )
    names = [name for name in AWKWARD if has_chinese or name != "温度"]
    for data, least, own in ((model, 5, "<img src=x>"), (case, 1 + 2 * is_html, "<i>case")):
        text = pdf_text(data) if suffix == ".pdf" else page(data).get_text()
        assert [name for name in names if text.count(name) < least] == []
        assert own in text and "</title><b>&amp;" in text
        if suffix == ".html":
            soup = page(data)
            links = [tag.get("src") or tag["href"] for tag in soup.select("[src], [href]")]
            assert all(link.startswith(("data:", "#")) for link in links)
            assert not soup("script") and not re.search(r"url\(|@import", soup.style.string)


def test_a_verdict_on_unfilled_rows_is_marked_provisional():
    network = consulting_room()
    table = network.by_name["Cancer"].definition
    unfilled = replace(table, status=np.full_like(table.status, RowStatus.UNFILLED))
    soup = model_page(changed(network, "Cancer", definition=unfilled))
    verdicts = [row[0] for row in rows(soup) if row[0][:1] in ("✓", "✗")]
    assert verdicts == ["✓ passes provisional", "✗ fails"]
    assert "A provisional verdict rests on unfinished tables." in soup.get_text()


@needs_poppler
@pytest.mark.parametrize(
    ("width", "height", "words"),
    [(1800, 1000, "last page shows the diagram larger"), (90_000, 0, "too large to be read")],
)
def test_paper_says_where_a_small_diagram_can_be_read(width, height, words):
    places = {key: (width * key / 4, height * (key % 2)) for key in range(5)}
    assert words in pdf_text(made(ModelReport, move_nodes(clinic(), places), ".pdf"))


def test_a_case_report_with_time_has_a_chart_and_says_when():
    network = wear()
    findings = read_findings(unroll(network), {"Sign@4": "yes", "Sign@1": "no"})
    soup = case_page(network, findings)
    first = next(at for at, p in enumerate(forward_backward(6, {4: 0, 1: 1})[1]) if p[0] > 0.5)
    assert f"Wear has happened is above 50% by month {first}." in soup.get_text()
    assert [each["alt"] for each in soup("img")][:1] == ["The beliefs at every step"]
    assert rows(soup).index(["Sign (month 1)", "no"]) < rows(soup).index(["Sign (month 4)", "yes"])
    snapshot = Snapshot(network, findings, "", InferenceSettings(), UNWATCHED)
    heights = snapshot.card(network.by_name["Wear"]).sparkline.heights
    assert heights == pytest.approx([p[0] for p in forward_backward(6, {4: 0, 1: 1})[1]])
