"""Continuous nodes in the window, against the normal distribution worked out by hand."""

import math

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication
from scipy import stats

import jtdesk
from jtdesk.document.outline import OutlineItemKind, wording
from jtdesk.layout.density_curve import curve_of
from jtdesk.layout.shapes import Rect
from jtdesk.model.findings import describe
from jtdesk.text.finding_reader import FindingReader
from tests.cli.conftest import Terminal


def tank(reading="normal(Level, 3)"):
    build = jtdesk.Builder()
    build.chance("Leak", ["yes", "no"], table=[0.1, 0.9], cause="yes", position=(0, 0))
    build.number("Level", "normal(50, 4)", unit="cm", position=(200, 0))
    build.number("Gauge", reading, ["Level"], unit="cm", position=(200, 120))
    flow = 'normal(if Leak = "yes" then 60 else 100, 20)'
    build.number("Flow", flow, ["Leak"], unit="L/min", cost=1, position=(0, 120))
    return build.network()


def entered(user):
    network = user.document.network
    return [describe(each, network.node(key)) for key, each in network.findings.items()]


def text_of(user, label):
    node = user.node(label)
    return node.definition.text(user.document.network.family(node.key))


def test_pointing_gives_the_tail_and_clicking_asks_for_a_value(user):
    user.start_with(tank())
    curve = user.card("Level").curve
    assert (curve.mean, curve.range, curve.is_estimate) == ("50.0 cm", "42.2 to 57.8", False)
    plot = user.point_at("Level").plot
    box = user.canvas.open_rect((plot.x, plot.y, plot.x + plot.width, plot.y + plot.height))
    user.move(user.canvas, box.center() + QPointF(box.width() / 4, 0))
    value = user.canvas.hover.value
    assert 55 < value < 57
    assert curve.above(value) == (f"above {value:g} cm", f"{stats.norm.sf(value, 50, 4):.1%}")
    user.click(user.canvas, user.row_at("Gauge", 0))
    user.type("high\n")
    assert QApplication.activePopupWidget().remark.text().startswith("Type a number")
    user.press("Ctrl+A")
    user.type("60 cm\n")
    assert entered(user) == ["Gauge = 60 cm"] and "Exact" in user.status
    assert user.card("Level").curve.spread == "56.4 ± 2.4 cm"
    assert user.card("Gauge").headline.text == "60 cm"
    user.click(user.canvas, user.row_at("Gauge", 0))
    user.press("Return")
    assert not entered(user)


def test_values_and_ranges_in_the_evidence_panel_outline_and_comparison(user):
    user.start_with(tank())
    user.click_evidence("Flow", 0)
    user.type("70\n")
    ill, well = stats.norm.pdf(70, [60, 100], 20) * [0.1, 0.9]
    assert user.card("Leak").beliefs[0] == pytest.approx(ill / (ill + well))
    user.click(user.panel("Evidence").search)
    user.type("level above 50\n")
    assert entered(user)[1:] == ["Level is above 50 cm"]
    half = 50 + 4 * math.sqrt(2 / math.pi)
    assert user.card("Gauge").curve.density.mean == pytest.approx(half, abs=0.1)
    user.select("Gauge")
    outline = user.panel("Outline").list
    outline.setFocus()
    user.press("Right")
    said = [wording(e, user.document) for e in outline.rows if e.kind is OutlineItemKind.NUMBER]
    assert said == user.card("Gauge").curve.facts
    user.menu("Panels", "Compare")
    comparison = user.panel("Compare").comparison
    comparison.choose_nodes([user.node("Gauge").key])
    user.settle()
    (row,) = comparison.rows
    assert comparison.columns[0].figure(row).value == pytest.approx(half, abs=0.1)


def test_the_consultation_asks_for_the_value(user):
    user.start_with(tank())
    user.press("F5")
    user.type("70 L/min\n")
    assert entered(user) == ["Flow = 70 L/min"]


def test_pictures_and_reports_have_the_figures(tmp_path):
    jtdesk.save(tank(), model := tmp_path / "tank.jtdesk")
    pages = {"a.svg": ["-e", "Gauge=60"], "case.html": ["-e", "Gauge=60"], "model.html": []}
    for name, flags in pages.items():
        Terminal().run("report", model, "-o", tmp_path / name, *flags)
        pages[name] = (tmp_path / name).read_text("utf-8")
        assert "any number" not in pages[name]
    assert ">56.4 cm<" in pages["a.svg"] and "95%: 51.7 to 61.1" in pages["a.svg"]
    assert "56.4 ± 2.4 cm" in pages["case.html"] and "normal(Level, 3)" in pages["model.html"]


def test_a_long_tail_gets_a_logarithmic_axis():
    build = jtdesk.Builder()
    build.number("Marker", "lognormal(ln(300), 1.5)")
    network = build.network()
    curve = curve_of(network.nodes[0], jtdesk.compile(network).infer())
    assert curve.value_at(0.5) == 300 and curve.above(300)[1] == "50.0%"
    peak = min(curve.outline(Rect(0, 0, 200, 50)), key=lambda point: point[1])
    assert peak[0] == pytest.approx(100, abs=4)


def test_an_estimate_looks_like_one(user):
    user.start_with(tank("lognormal(ln(abs(Level) + 1), 0.3)"))
    assert user.card("Gauge").curve.mean.startswith("≈") and "Estimate" in user.status
    assert not user.told


def test_a_name_may_end_in_a_digit_before_a_negative_value():
    build = jtdesk.Builder()
    build.number("CO2_level", "normal(0, 1)")
    (piece,) = FindingReader(build.network().nodes).read("co2 -0.9")
    assert not piece.problem and piece.readings[0].value.measured == -0.9


def test_a_number_is_added_copied_cut_into_intervals_and_undone(user):
    user.start_with(tank())
    user.push("Kinds of node")
    user.pick("Add number")
    user.type("Dose\n")
    assert user.node("Dose").is_continuous
    panel = user.panel("Table")
    user.click(panel.recipe.formula.box.viewport())
    user.press("Ctrl+A")
    user.type("normal(10, 2)\n")
    assert panel.density.isVisible() and not panel.view.isVisible()
    assert panel.density.lines() == (
        "Before any finding: mean ± SD 10.0 ± 2.0",
        "95% range 6.1 to 13.9",
    )
    user.select("Dose")
    user.press("Ctrl+C", "Ctrl+V")
    assert user.card(user.document.network.nodes[-1].label).curve.mean == "10.0"
    user.press("Ctrl+Z")
    user.select("Dose")
    user.click(user.panel("Node").numbers.kind)
    user.pick("Cut it into intervals")
    assert not user.node("Dose").is_continuous
    assert user.card("Dose").beliefs == pytest.approx([0.2] * 5, abs=0.02)
    user.click(user.panel("Node").numbers.kind)
    user.pick("A continuous number")
    assert text_of(user, "Dose") == "normal(10, 2)" and user.card("Dose").curve.mean == "10.0"
    user.select("Dose")
    user.press(*["Ctrl+Z"] * 4)
    assert len(user.document.network.nodes) == 4


def test_a_formula_that_gives_a_number_offers_to_make_the_node_one(user):
    user.start_with(tank())
    user.select("Leak")
    user.push("Table or recipe", user.panel("Table"))
    user.pick("Formula")
    user.press("Ctrl+A")
    user.type("normal(5,")
    assert not user.button("Make it a continuous number")
    user.type(" 1)\n")
    user.push("Make it a continuous number")
    assert user.node("Leak").is_continuous and text_of(user, "Leak") == "normal(5, 1)"
    assert "check “Flow”" in user.told


def test_no_panel_raises_and_other_kinds_of_finding_are_refused(user):
    user.start_with(tank())
    user.click_evidence("Flow", 0)
    user.type("70\n")
    user.select("Level")
    user.press("F")
    assert "“Level” is continuous, so its finding" in user.told
    user.press("C")
    assert "needs a node with states" in user.told
    for title in user.window.docks.panels:
        if (panel := user.panel(title)).isVisible():
            assert not panel.grab().isNull()
    assert "any number" not in " ".join(user.evidence_rows())
