from threading import Event

import pytest

from jtdesk.document.background.part import Part
from jtdesk.model.edits.numbers import set_rows
from tests.document.bench import PATIENCE
from tests.networks import build, yes_no


def test_what_follows_clicks_and_edits_does_not_wait_for_a_long_job(bench):
    document = bench.open(build(yes_no("A", [], 0.2), yes_no("B", ["A"], 0.9, 0.1)))
    started, finish, engines = Event(), Event(), []

    def long_job(engine, network, progress):
        engines.append(engine)
        started.set()
        finish.wait(PATIENCE)

    def chance_of_b(engine, network, progress):
        assert engine is not engines[0]
        return engine.beliefs(network.findings).of(1)[0]

    def reads():
        bench.run_until(lambda: part.is_current)
        return part.value

    job = document.analyse("Thinking…", long_job, lambda _: None)
    try:
        assert started.wait(PATIENCE)
        part = Part(document, lambda: chance_of_b)
        part.want(True)
        assert reads() == pytest.approx(0.26)
        document.edit("Type", lambda network: set_rows(network, 1, {0: [0.6, 0.4]}))
        assert reads() == pytest.approx(0.2)
        document.toggle(0, 0)
        assert reads() == pytest.approx(0.6)
        assert document.jobs == [job]
    finally:
        finish.set()
