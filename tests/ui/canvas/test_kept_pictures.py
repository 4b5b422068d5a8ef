"""What is kept from frame to frame never differs from what would be painted afresh."""

import pytest
from PySide6.QtCore import QPointF

from jtdesk.document.highlight_relatives import descendants
from jtdesk.model.findings import Force
from jtdesk.ui.canvas import backdrop, paint_cards
from tests.networks import clinic


@pytest.fixture
def user(user, monkeypatch):
    monkeypatch.setattr(paint_cards, "_PICTURE_SECONDS", 1e9)
    user.start_with(clinic())
    return user


def test_each_change_looks_as_if_nothing_had_been_kept(user):
    canvas, document, cancer = user.canvas, user.document, user.node("Cancer")
    last = canvas.grab().toImage()
    for change in (
        lambda: user.click_state("Xray", "yes"),
        lambda: document.toggle(user.node("Smoker").key, cancer.state_keys[0]),
        lambda: document.propose("Force", {cancer.key: Force(cancer.state_keys[0])}),
        lambda: user.press("Ctrl+Z"),
        lambda: user.point_at("Cancer"),
        lambda: user.select("Smoker"),
        lambda: user.drag(canvas, at := user.title_at("Cancer"), at + QPointF(70, 20)),
        lambda: document.light(descendants(document.network, [cancer.key])),
        lambda: user.scroll(QPointF(5, 5), 1),
        lambda: canvas.zoom_to(0.7),
    ):
        change()
        user.settle()
        kept = canvas.grab().toImage()
        canvas.backdrop.forget()
        canvas.cards.pictures.clear()
        canvas.cards.forget()
        assert kept == canvas.grab().toImage() != last
        last = kept


def test_a_finding_does_not_paint_the_arcs_again(user, monkeypatch):
    painted, xray = [], user.node("Xray")
    monkeypatch.setattr(backdrop, "BACKDROP", [lambda *_: painted.append(True)])
    user.document.toggle(xray.key, xray.state_keys[0])
    user.settle()
    assert user.reads("Cancer") == "9.7%" and not painted
    user.select("Cancer")
    assert painted
