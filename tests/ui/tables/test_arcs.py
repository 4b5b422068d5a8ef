from jtdesk.document.editing import arcs
from tests.journeys.recipes import choose
from tests.journeys.user import wait_until
from tests.networks import build, yes_no


def idle():
    return build(yes_no("A", [], 0.5), yes_no("B", ["A"], 0.3, 0.3), yes_no("C", [], 0.5))


def test_an_idle_arc_shows_the_table_to_mend(user):
    user.start_with(idle())
    wait_until(lambda: user.window.problems.is_current)
    user.press("F8")
    assert user.document.selection.arcs == ((0, 1),)
    user.click_cell(0, 0)
    user.type("90\n")
    assert user.reads("B") == "60.0%"
    user.push("Table or recipe")
    choose(user, "Noisy-OR")
    user.menu("Table", "Turn into a plain table")
    user.push("Add state")
    assert len(user.node("B").states) == 3


def test_a_long_table_gets_its_arc_in_the_background(user, monkeypatch):
    monkeypatch.setattr(arcs, "_QUICK_ROWS", 1)
    user.start_with(idle())
    arcs.connect(user.document, 2, 1)
    assert user.node("B").parents == (0,)
    user.settle()
    assert user.node("B").parents == (0, 2)
    user.press("Ctrl+Z")
    assert user.node("B").parents == (0,)
