import re
from dataclasses import replace
from threading import Event
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QFontMetricsF, QImage

from jtdesk.engine.options import InferenceSettings
from jtdesk.model.diagram_layout import Diagram, Group, Note
from jtdesk.model.errors import CancelledError
from jtdesk.model.findings import Is
from jtdesk.model.progress import Progress
from jtdesk.reports.report_kinds import DiagramPicture
from jtdesk.ui.report.render_context import RenderContext
from jtdesk.ui.report.rendering import render
from jtdesk.ui.widgets import theme
from tests.networks import build, clinic, enumerate_beliefs, yes_no
from tests.ui.report.samples import (
    AWKWARD,
    consulting_room,
    made,
    needs_poppler,
    pdf_text,
    svg_texts,
)

pytestmark = pytest.mark.usefixtures("dispatcher")


@pytest.mark.parametrize(
    ("findings", "named", "caption"),
    [({}, {}, "before any finding"), ({0: Is(0)}, {"Smoker": "yes"}, "Findings: Smoker = yes.")],
)
def test_it_shows_the_findings_that_it_is_given_and_no_others(findings, named, caption):
    texts = svg_texts(made(DiagramPicture, consulting_room(), ".svg", findings=findings))
    beliefs, _ = enumerate_beliefs(clinic(), named)
    shares = [100 * node["yes"] for name, node in beliefs.items() if name not in named]
    figures = [float(each[:-1]) for each in texts if each.endswith("%")]
    assert figures == pytest.approx(shares, rel=0.05) and texts.count("yes") == len(named)
    assert caption in texts[-1]


def test_an_svg_keeps_names_as_text_and_needs_no_icon_font():
    network = build(*(yes_no(name, [], 0.5) for name in [*AWKWARD, "bell\x07"]))
    data = made(DiagramPicture, replace(network, title="<i>&"), ".svg", findings={0: Is(0)})
    assert all(name in "".join(svg_texts(data)) for name in AWKWARD)
    assert not re.search("[\U000f0000-\U000fffff]|<script", data.decode())


def test_every_arc_has_its_head_however_many_there_are():
    chain = [yes_no(f"n{at}", [f"n{at - 1}"], 0.2, 0.7) for at in range(1, 270)]
    positions = {key: (300 * (key % 20), 200 * (key // 20)) for key in range(270)}
    network = replace(build(yes_no("n0", [], 0.5), *chain), diagram=Diagram(positions))
    heads = ElementTree.fromstring(made(DiagramPicture, network, ".svg")).findall(".//{*}polygon")
    assert [each.get("fill") for each in heads] == [theme.LIGHT.arc.name()] * 269


def test_text_in_an_svg_stays_inside_its_card():
    names = ["W" * 90, "A long and rather ordinary title that goes on", "温度" * 30, "Short"]
    network = build(*((name, [name, "no"], [], [[0.5, 0.5]]) for name in names))
    svg = ElementTree.fromstring(made(DiagramPicture, network, ".svg"))
    cards = [each for each in svg.iterfind("{*}g") if each.find("{*}rect") is not None]
    assert len(cards) == len(names)
    for card in cards:
        width = max(float(each.get("width")) for each in card.iterfind("{*}rect"))
        for text in card.iterfind("{*}text"):
            font = theme.canvas_font(int(text.get("font-size")))
            matrix = text.get("transform", f"matrix(1 0 0 1 {text.get('x')} 0)")
            squeeze, _, _, _, x, _ = map(float, matrix[7:-1].split())
            length = squeeze * QFontMetricsF(font).horizontalAdvance(text.text)
            assert text.get("text-anchor") or x + length < width


@needs_poppler
def test_a_pdf_is_one_page_with_notes_and_groups():
    layout = Diagram(
        {key: (300 * key, 0) for key in range(5)},
        notes=(Note(0, "A remark", (0, 200)),),
        groups=(Group(0, "Lungs", frozenset({1, 2}), collapsed=True),),
    )
    text = pdf_text(made(DiagramPicture, replace(clinic(), diagram=layout), ".pdf"))
    assert text.count("\f") == 1
    assert all(each in text for each in ("Smoker", "Lungs", "A remark")) and "Cancer" not in text


def test_it_is_light_in_a_dark_window(monkeypatch):
    light = made(DiagramPicture, clinic(), ".png")
    monkeypatch.setattr(theme, "_current", theme.DARK)
    assert made(DiagramPicture, clinic(), ".png") == light
    assert theme.colours() is theme.DARK


def test_a_vast_diagram_gives_a_bounded_image_and_says_so():
    network = replace(clinic(), diagram=Diagram({key: (1e5 * key, 0) for key in range(5)}))
    data, notices = render(
        DiagramPicture(network, "Vast", InferenceSettings(), {}), ".png", RenderContext()
    )
    assert 15_990 < QImage.fromData(data).width() <= 16_000
    assert "drawn at 4%" in notices[0]


def test_cancelled_painting_is_closed():
    stop, closed = Event(), []

    def endless():
        try:
            while True:
                stop.set()
                yield 0.0
        finally:
            closed.append(True)

    steps = endless()
    with pytest.raises(CancelledError):
        RenderContext(progress=Progress(stop)).run(steps)
    assert closed


def test_a_long_caption_is_written_whole():
    names = [f"{letter} " + "long " * 30 for letter in "ABC"]
    network = build(*(yes_no(name, [], 0.5) for name in names))
    network = replace(network, diagram=Diagram({key: (3000 * key, 0) for key in range(3)}))
    caption = svg_texts(
        made(DiagramPicture, network, ".svg", findings=dict.fromkeys(range(3), Is(0)))
    )[-1]
    assert len(caption) > 400 and caption.endswith("= yes.")
