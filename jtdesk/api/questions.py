"""What the commands ask of one model and its findings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from jtdesk.api.arguments import as_list, opened_model, whole_number
from jtdesk.api.results import command_result, warn
from jtdesk.model.errors import JtdeskError

if TYPE_CHECKING:
    from jtdesk.api.arguments import AnyModel
    from jtdesk.engine.engine import Engine
    from jtdesk.model.findings import Evidence
    from jtdesk.model.named_findings import NamedFindings


def diagnose(
    engine: Engine,
    findings: NamedFindings | None = None,
    cause: str | tuple[str, str] | None = None,
    *,
    per_cost: bool = True,
    at: int | None = None,
) -> dict[str, Any]:
    """Causes, what to do, next checks, why and conflict, as `jtdesk diagnose --json` prints them.

    `cause` is a whole node or a (node, state). Without it, the model's marked causes are used.
    With `per_cost=False`, the checks are ranked by information alone. Here and below, `at` is the
    step of a model with time to advise on, by default the next decision's or the latest finding's.
    """
    from jtdesk.analysis.decisions.diagnosis import diagnosis_with_action
    from jtdesk.analysis.diagnosis.question import named_question
    from jtdesk.analysis.far_values import far_value_notices

    if not (isinstance(cause, str | None) or (isinstance(cause, tuple) and len(cause) == 2)):
        raise JtdeskError("The cause must be a node's identifier, or a tuple (node, state).")
    node, state = cause if isinstance(cause, tuple) else (cause, None)
    engine, evidence = _asked(engine, findings, at, node)
    question = named_question(engine.network, node, state, per_cost)
    warn(far_value_notices(engine.network, evidence))
    return diagnosis_with_action(engine, evidence, question)


def troubleshoot(
    engine: Engine,
    findings: NamedFindings | None = None,
    repaired: Iterable[str] = (),
    *,
    at: int | None = None,
) -> dict[str, Any]:
    """Causes, steps and expected cost, as `jtdesk troubleshoot --json` prints them.

    The findings were seen before any repair. Each of `repaired` was then done, and the complaint
    stayed.
    """
    from jtdesk.analysis.repairs import advice

    engine, evidence = _asked(engine, findings, at)
    now = advice.after_failed_repairs(engine.network, evidence, as_list(repaired))
    return advice.troubleshoot(engine, now).as_dict()


def decide(
    engine: Engine, findings: NamedFindings | None = None, *, at: int | None = None
) -> dict[str, Any]:
    """The best options and policies, and the checks' worth, as `jtdesk decide --json` prints them.

    A finding on a decision is the option taken.
    """
    from jtdesk.analysis.decisions.decide import recommend

    return recommend(*_asked(engine, findings, at)).as_dict()


def _asked(
    engine: Engine, findings: NamedFindings | None, at: int | None, cause: str | None = None
) -> tuple[Engine, Evidence]:
    from jtdesk.analysis.present_step import at_present
    from jtdesk.model.named_findings import read_findings

    evidence = read_findings(engine.network, {} if findings is None else findings)
    step = at if at is None else whole_number("at", at, 0)
    if (present := at_present(engine.network, evidence, step, cause)) is not engine.network:
        engine = engine.fork()
        engine.reload(present)
    return engine, evidence


def series(
    engine: Engine,
    findings: NamedFindings | None = None,
    *,
    as_known_then: bool = False,
    threshold: float = 0.5,
) -> dict[str, Any]:
    """The beliefs at every step, and when each cause has happened, as in `jtdesk query --json`.

    With `as_known_then`, each step rests only on the findings up to it.
    """
    from jtdesk.analysis.time_series import filtered_series, read_series
    from jtdesk.analysis.time_summary import summarise
    from jtdesk.model.named_findings import number_or_nan, read_findings

    evidence = read_findings(engine.network, {} if findings is None else findings)
    if as_known_then:
        steps = filtered_series(engine, evidence)
    else:
        steps = read_series(engine.network, engine.beliefs(evidence))
    found = summarise(engine, evidence, steps, bool(as_known_then), number_or_nan(threshold))
    return command_result(found.as_dict(), found.notices)


def importance(engine: Engine, failure: tuple[str, str] | None = None) -> dict[str, Any]:
    """Cut sets and importance measures, as `jtdesk importance --json` prints them.

    `failure` is a (node, state). Without it, the complaint is taken, or else the top gate.
    """
    from jtdesk.analysis.design_review.review import review, usual_failure
    from jtdesk.analysis.diagnosis.causes import Cause
    from jtdesk.model.named_findings import node_named, state_named

    if failure is None:
        return review(engine, usual_failure(engine.network)).as_dict()
    if not isinstance(failure, tuple) or len(failure) != 2:
        raise JtdeskError("The failure must be a tuple (node, state).")
    node = node_named(engine.network, failure[0])
    return review(engine, Cause(node.key, state_named(node, failure[1]))).as_dict()


def check(model: AnyModel, *, memory_mb: float | None = None) -> dict[str, Any]:
    """Errors, advice and the expectations' verdicts, as `jtdesk check --json` prints them.

    Here and below, `model` is a network, an engine or a file's path.
    """
    from jtdesk.analysis.model_check import check_model

    network, notices = opened_model(model, tells_unfinished=False)
    found = check_model(network, memory_mb)
    return command_result(found.as_dict(), notices, found.notices)


def sensitivity(
    model: AnyModel,
    findings: NamedFindings | None = None,
    target: str | tuple[str, str] | None = None,
    *,
    top: int | None = None,
    memory_mb: float | None = None,
) -> dict[str, Any]:
    """How a belief depends on every number, as `jtdesk sensitivity --json` prints it.

    `target` is a (node, state). Without it, or with its name, the next decision is examined.
    """
    from jtdesk.analysis.diagnosis.causes import Cause
    from jtdesk.analysis.sensitivity import json_results
    from jtdesk.model.named_findings import node_named, read_findings, state_named

    network, notices = opened_model(model)
    evidence = read_findings(network, {} if findings is None else findings)
    top = top if top is None else whole_number("top", top, 0)
    if isinstance(target, tuple) and len(target) == 2:
        node = node_named(network, target[0])
        cause = Cause(node.key, state_named(node, target[1]))
        found = json_results.derivatives(network, evidence, cause, memory_mb).as_dict(top)
    elif network.decisions and isinstance(target, str | None):
        switches = json_results.switches(network, evidence, target, top, memory_mb)
        found = json_results.switches_dict(network, switches)
    else:
        raise JtdeskError("The target must be a tuple (node, state).")
    return command_result(found, notices)
