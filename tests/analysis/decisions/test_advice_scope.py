"""Which causes the advice on a decision is about."""

import jtdesk
from jtdesk.analysis.decisions.adviser import what_to_do
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.model.findings import Is
from jtdesk.model.progress import UNWATCHED


def test_a_question_about_an_earlier_decision_still_gets_advice():
    build = jtdesk.Builder()
    build.decision("First", ["a", "b"])
    build.decision("Act", ["wait", "mend"], ["First"])
    build.utility("Gain", ["First", "Act"], [[1, 3], [2, 0]])
    network = build.network()
    first = network.by_name["First"]
    taken, question = {first.key: Is(first.state_keys[0])}, Question(node=first.key)
    assert what_to_do(jtdesk.compile(network), network, taken, question, UNWATCHED).action == "mend"
