"""A model's problems and the verdicts on its expectations, as the command and Python give them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from jtdesk.analysis.expectations.verdicts import ExpectationChecker, Verdict, bounds
from jtdesk.analysis.problems.catalogue import ModelChecker, by_kind
from jtdesk.analysis.problems.dead_states import dead_states
from jtdesk.analysis.problems.problem import Problem
from jtdesk.engine.engine import Engine, compile_network
from jtdesk.model.errors import LimitError, TooWideError
from jtdesk.model.expectation_text import describe
from jtdesk.model.expectations import Within
from jtdesk.model.named_findings import named_row
from jtdesk.model.network import Network


@dataclass(frozen=True)
class ModelCheck:
    network: Network
    problems: list[Problem]
    verdicts: list[Verdict]
    notices: list[str]

    def as_dict(self) -> dict[str, object]:
        errors = sum(problem.kind.is_error for problem in self.problems)
        problems = (each for group in by_kind(self.problems).values() for each in group)
        return {
            "errors": errors,
            "advice": len(self.problems) - errors,
            "failed": sum(not verdict.passes for verdict in self.verdicts),
            "problems": [_entry(self.network, each) for each in problems],
            "expectations": [_verdict_entry(self.network, each) for each in self.verdicts],
        }


def check_model(network: Network, memory_mb: float | None) -> ModelCheck:
    @cache
    def engine() -> Engine:
        return compile_network(network, triangulation="quick", memory_mb=memory_mb)

    review = ModelChecker().review(model := network.template or network)
    problems, notices = list(review.problems), []
    if review.suspects:
        try:
            priors = engine().beliefs({}, nodes=review.suspects)
            problems += dead_states(network, review.suspects, priors)
        except (TooWideError, LimitError) as error:
            notices.append(f"States that can never occur were not looked for. {error}")
    return ModelCheck(model, problems, _judge(network, engine), notices)


def _judge(network: Network, engine: Callable[[], Engine]) -> list[Verdict]:
    cases = [case for case in network.cases if case.expectations]
    if not cases:
        return []
    try:
        return list(ExpectationChecker(network).verdicts(engine(), cases))
    except (TooWideError, LimitError) as error:
        return [Verdict(c, each, False, str(error)) for c in cases for each in c.expectations]


def _verdict_entry(network: Network, verdict: Verdict) -> dict[str, object]:
    expectation, node = verdict.expectation, network.node(verdict.expectation.node)
    entry: dict[str, object] = {
        "case": verdict.case.name,
        "expected": describe(expectation, network),
        "passes": verdict.passes,
        "provisional": verdict.is_provisional,
        "message": verdict.sentence,
        "node": node.name,
        "state": node.state(expectation.state).name,
        "probability": verdict.probability,
    }
    if isinstance(expectation, Within):
        entry["low"], entry["high"] = bounds(expectation)
    elif verdict.action is not None:
        entry["best"] = [node.state_names[at] for at in verdict.action.best]
    elif verdict.rival is not None:
        rival = network.node(verdict.rival.node)
        entry["rival"] = {
            "node": rival.name,
            "state": rival.state_names[verdict.rival.position(network)],
            "probability": verdict.rival_probability,
        }
    return entry


def _entry(network: Network, problem: Problem) -> dict[str, object]:
    family = network.family(problem.node)
    entry: dict[str, object] = {
        "severity": "error" if problem.kind.is_error else "advice",
        "kind": problem.kind.name,
        "node": family.node.name,
        "message": problem.text,
    }
    if problem.row is not None:
        entry["given"] = named_row(family, problem.row)
    if problem.column is not None:
        entry["state"] = family.node.states[problem.column].name
    if problem.parents:
        entry["parents"] = [network.node(key).name for key in problem.parents]
    return entry
