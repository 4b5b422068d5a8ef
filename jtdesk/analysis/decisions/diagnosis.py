"""A diagnosis together with what to do, as `jtdesk diagnose --json` prints it."""

from dataclasses import asdict
from typing import Any

from jtdesk.analysis.decisions.advice import WhatToDo
from jtdesk.analysis.decisions.advice_scope import has_choice
from jtdesk.analysis.decisions.adviser import what_to_do
from jtdesk.analysis.diagnosis.full_diagnosis import diagnose, exact_part
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.engine.engine import Engine
from jtdesk.model.findings import Evidence
from jtdesk.model.progress import UNWATCHED


def diagnosis_with_action(engine: Engine, evidence: Evidence, question: Question) -> dict[str, Any]:
    network = engine.network
    found = diagnose(engine, network, evidence, question).as_dict()
    found["what_to_do"] = None
    if has_choice(network, evidence):
        advice = exact_part(what_to_do, network, evidence, question)(engine, UNWATCHED)
        if isinstance(advice, WhatToDo):
            found["what_to_do"] = asdict(advice)
        else:
            found["unavailable"]["what_to_do"] = advice.reason
    return found
