"""Beliefs and Problems ask for a new table at the same time."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from jtdesk.model.errors import CancelledError
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.averaging import Averaging
from jtdesk.model.recipes.published.risk_factors import RiskFactors
from jtdesk.model.table import table_of
from tests.model.recipes.families import CHILD, YES_NO, family_of


def test_workers_share_one_table_and_a_waiting_one_can_be_cancelled(monkeypatch):
    family = family_of(YES_NO, RiskFactors.for_family, Smoker=YES_NO).family(CHILD)
    began, may_end, cancel, calls, real = Event(), Event(), Event(), [], Averaging.averages

    def held(averaging):
        calls.append(began.set())
        assert may_end.wait(60)
        return real(averaging)

    monkeypatch.setattr(Averaging, "averages", held)
    cancel.set()
    with ThreadPoolExecutor(3) as pool:
        tables = [pool.submit(table_of, family) for _ in range(2)]
        assert began.wait(60)
        with pytest.raises(CancelledError):
            pool.submit(table_of, family, Progress(cancel)).result()
        may_end.set()
    assert tables[0].result() is tables[1].result() and len(calls) == 1
