import jtdesk
from jtdesk.analysis.sensitivity import decision_switches as module
from jtdesk.engine.engine import compile_network
from jtdesk.model.unrolling import unroll


def test_of_many_shared_numbers_those_that_pull_most_are_tried(monkeypatch):
    build = jtdesk.Builder(steps=2)
    build.chance("Rain", ["much", "little"], table=[0.9, 0.1])
    build.decision("Restore", ["yes", "no"])
    rows = [[[0.7, 0.3], [0.35, 0.65]], [[0.6, 0.4], [0.3, 0.7]]]
    build.chance("Habitat", ["good", "poor"], ["Rain", "Restore"], table=rows)
    build.utility("Value", ["Habitat", "Restore"], [[70, 100], [-30, 0]])
    engine = compile_network(unroll(build.network()))
    thorough = module.decision_switches(engine, {}, 4)
    monkeypatch.setattr(module, "_MOST_TRIED", 0)
    monkeypatch.setattr(module, "_PROMISING", 0)
    found = module.decision_switches(engine, {}, 4)
    assert not found.is_thorough and found.switches == thorough.switches
    # Restoring leads by 4.5, and a row for much rain moves that by 90 times its own change.
    values = {round(each.value, 6) for each in found.switches if each.parameter.is_probability}
    assert values and values <= {0.4, 0.65}
