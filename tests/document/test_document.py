import pytest

from jtdesk.document import answered_model
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.beliefs import engines
from jtdesk.document.update import Update
from jtdesk.engine.engine import Engine
from jtdesk.model.edits.arcs import add_arc
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.edits.nodes import remove_nodes, retitle_node
from jtdesk.model.edits.states import move_state
from jtdesk.model.findings import Is
from tests.document.bench import PATIENCE
from tests.edits import set_rows
from tests.networks import build, clinic, enumerate_beliefs, yes_no
from tests.temporal import wear

SMOKER, CANCER, XRAY = 0, 2, 4
A, B, C = range(3)
YES, NO = range(2)


def copying():
    return build(yes_no("A", [], 0.3), yes_no("B", ["A"], 1, 0), yes_no("C", ["A"], 0.8, 0.1))


def smokers(share):
    return lambda network: set_rows(network, SMOKER, {0: [share, 1 - share]})


@pytest.mark.parametrize(
    ("change", "calls"),
    [
        (lambda d: d.edit("", lambda n: move_nodes(n, {SMOKER: (5, 5)})), []),
        (lambda d: d.edit("", lambda n: retitle_node(n, SMOKER, "Smokes")), []),
        (lambda d: d.toggle(XRAY, YES), ["beliefs"]),
        (lambda d: d.edit("", smokers(0.5)), ["reload", "beliefs"]),
        (lambda d: d.edit("", lambda n: add_arc(n, SMOKER, XRAY)), ["compile", "beliefs"]),
    ],
    ids=["position", "title", "finding", "table", "structure"],
)
def test_a_change_and_its_undo_cost_only_what_they_need(bench, spy, change, calls):
    document = bench.open(clinic())
    spy.take()
    change(document)
    bench.settle()
    assert spy.take() == calls
    document.undo()
    bench.settle()
    assert spy.take() == calls


def test_a_result_that_goes_stale_on_the_worker_is_never_shown(bench, spy):
    document, shown = bench.open(clinic()), []
    document.listen(
        lambda update: Update.BELIEFS in update and shown.append(bench.belief("Smoker"))
    )
    with spy.holding():
        document.edit("", smokers(0.2))
        assert spy.is_waiting.wait(PATIENCE)
        document.edit("", smokers(0.3))
        document.edit("", smokers(0.4))
    bench.settle()
    assert shown == [pytest.approx(0.4)]


def test_a_result_that_goes_stale_on_its_way_is_never_shown(bench):
    document = bench.open(clinic())
    document.edit("", smokers(0.2))
    deliver = bench.next_result()
    document.edit("", smokers(0.3))
    deliver()
    assert bench.belief("Smoker") == pytest.approx(0.1)
    bench.settle()
    assert bench.belief("Smoker") == pytest.approx(0.3)


def test_clicks_during_a_compile_do_not_restart_it(bench, spy):
    with spy.holding():
        bench.document.replace(clinic(), "")
        assert spy.is_waiting.wait(PATIENCE)
        bench.document.toggle(SMOKER, YES)
        bench.document.toggle(XRAY, YES)
    bench.settle()
    assert spy.take() == ["compile", "beliefs"]
    expected, _ = enumerate_beliefs(clinic(), {"Smoker": "yes", "Xray": "yes"})
    assert bench.belief("Cancer") == pytest.approx(expected["Cancer"]["yes"])
    assert len(bench.document.history.steps) == 3


def test_an_impossible_finding_changes_nothing(bench):
    document = bench.open(copying())
    for key in (A, C):
        document.toggle(key, YES)
        bench.settle()
    document.undo()
    bench.settle()
    before = document.network, document.answer, document.previous, list(document.history.steps)
    document.toggle(B, NO)
    bench.settle()
    assert before == (document.network, document.answer, document.previous, document.history.steps)
    assert document.redo_label == "Enter C = yes"
    [message] = document.messages
    assert "B = no is impossible: it contradicts A = yes" in message.text
    assert set(message.nodes) == {A, B}


@pytest.mark.parametrize(
    ("clicks", "left", "steps"),
    [
        ([(A, YES), (B, NO), (C, NO)], {A: Is(YES), C: Is(NO)}, 2),
        ([(A, YES), (B, NO), (A, YES)], {}, 2),
        ([(A, YES), (B, NO), (B, YES)], {A: Is(YES), B: Is(YES)}, 2),
    ],
)
def test_hasty_clicks_are_judged_one_by_one(bench, spy, clicks, left, steps):
    document = bench.open(copying())
    with spy.holding():
        for click in clicks:
            document.toggle(*click)
    bench.settle()
    assert document.network.findings == left
    assert document.history.position == steps
    assert "B = no is impossible" in document.messages[0].text
    named = {"ABC"[key]: ("yes", "no")[finding.state] for key, finding in left.items()}
    assert bench.belief("A") == pytest.approx(enumerate_beliefs(copying(), named)[0]["A"]["yes"])


def test_a_waiting_finding_can_be_undone_and_goes_with_its_node(bench, spy):
    document = bench.open(copying())
    with spy.holding():
        document.toggle(C, YES)
        document.toggle(A, YES)
        document.undo()
        assert document.findings == {C: Is(YES)}
        document.edit("", lambda network: remove_nodes(network, [C]))
    assert bench.settle().findings == {}
    assert bench.belief("A") == pytest.approx(0.3)


def test_a_table_that_rules_out_the_findings_takes_the_beliefs_away(bench):
    document = bench.open(set_findings(copying(), {A: Is(YES), C: Is(NO)}))
    document.edit("", lambda network: set_rows(network, C, {0: [1, 0]}))
    bench.settle()
    assert document.answer is None
    assert "A = yes and C = no" in document.messages[0].text
    document.toggle(C, NO)
    bench.settle()
    assert document.messages == []
    assert bench.belief("C") == 1


def test_findings_that_arrive_impossible_are_named(bench):
    document = bench.open(set_findings(copying(), {A: Is(YES), B: Is(NO)}))
    assert document.answer is None
    assert set(document.messages[0].nodes) == {A, B}


def test_old_beliefs_follow_their_states_when_those_are_reordered(bench):
    document = bench.open(clinic())
    document.edit("", lambda network: move_state(network, SMOKER, YES, 1))
    assert bench.belief("Smoker", 1) == pytest.approx(0.1)


def test_the_tuned_engine_is_swapped_in_with_the_latest_numbers(bench, monkeypatch):
    tuned, askers, tune, ask = [], [], Engine.tuned, Engine.beliefs
    monkeypatch.setattr(engines, "IDLE_SECONDS", 0)
    monkeypatch.setattr(Engine, "tuned", lambda *args: tuned.append(tune(*args)) or tuned[-1])
    monkeypatch.setattr(Engine, "beliefs", lambda *args: askers.append(args[0]) or ask(*args))
    document = bench.open(clinic())
    document.edit("", smokers(1))
    bench.run_until(lambda: not document.scheduler.jobs(Priority.TUNING))
    document.toggle(XRAY, YES)
    bench.settle()
    assert askers[-1] is tuned[0]
    assert bench.belief("Smoker") == 1


def test_a_click_does_not_wait_for_an_analysis_and_a_newer_one_cancels_it(bench):
    document, results = bench.open(clinic()), []

    def endless(engine, network, progress):
        assert progress.cancel.wait(PATIENCE)
        return "stale"

    def cancer(engine, network, progress):
        return engine.beliefs(network.findings).of(CANCER)[YES]

    job = document.analyse("Thinking…", endless, results.append, key="question")
    document.toggle(XRAY, YES)
    bench.run_until(lambda: not document.is_answering)
    assert document.network.findings and job in document.jobs
    document.analyse("Thinking…", cancer, results.append, key="question")
    bench.settle()
    assert results == [pytest.approx(0.0965877, abs=1e-7)]


def test_a_fault_in_background_work_is_told_and_the_thread_goes_on(bench):
    document, results = bench.open(clinic()), []
    document.analyse("", lambda *_: 1 / 0, results.append)
    document.analyse("", lambda *_: 7, results.append)
    bench.settle()
    assert "ZeroDivisionError" in document.messages[0].text
    assert results == [7]


def test_an_edit_of_a_long_model_is_unrolled_by_a_worker_unless_a_command_needs_it(
    bench, monkeypatch
):
    monkeypatch.setattr(answered_model, "_MOST_UNROLLED_AT_ONCE", 5)
    document, drawn = bench.open(wear()), []
    key = document.network.by_name["Wear"].key

    def label():
        return document.unrolled.node(document.address(key)).label

    assert "Wear" in label()
    document.listen(lambda _: drawn.append(label()))
    document.edit("", lambda network: retitle_node(network, key, "Rust"))
    assert "Wear" in drawn[-1]
    bench.settle()
    assert "Rust" in drawn[-1]
    document.edit("", lambda network: retitle_node(network, key, "Crack"))
    assert "Rust" in drawn[-1] and "Crack" in label()
