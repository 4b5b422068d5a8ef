"""What to do in an influence diagram, and what is worth knowing first."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from jtdesk.analysis.decisions.advice_scope import best_without_awaited
from jtdesk.analysis.decisions.value_of_information import check_values
from jtdesk.analysis.diagnosis.causes import open_checks
from jtdesk.analysis.diagnosis.measured_checks import check_rounds, engine_for
from jtdesk.engine.engine import Engine
from jtdesk.model.findings import Evidence
from jtdesk.model.named_findings import named_row
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey, State
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.strategy import Policy, Strategy
from jtdesk.text.policies import policy_sentences

_MOST_ROWS = 10_000


@dataclass(frozen=True)
class Recommendation:
    network: Network
    strategy: Strategy
    gains: dict[NodeKey, float]
    """For each check, what knowing it before the next decision adds; the most first."""
    without_unknown: list[State]
    """The best options if the next decision is taken without what it is still to observe."""

    def as_dict(self) -> dict[str, Any]:
        strategy, node = self.strategy, self.network.node
        result: dict[str, Any] = {
            "expected_utility": _finite(strategy.expected_utility),
            "unit": self.network.utility_unit,
            "exact": strategy.exact,
            "decision": None,
            "options": None,
            "best": None,
            "unknown": [],
            "best_without_unknown": [state.name for state in self.without_unknown] or None,
        }
        if (key := strategy.next_decision) is not None:
            options, names = strategy.options[key], node(key).state_names
            result |= {
                "decision": node(key).name,
                "unknown": [node(k).name for k in options.unknown],
            }
            if not options.unknown:
                result["options"] = dict(zip(names, map(_finite, options.utilities), strict=True))
                result["best"] = [names[at] for at in options.best]
        return result | {
            "policies": {node(k).name: self._policy(each) for k, each in strategy.policies.items()},
            "utilities": {node(k).name: _finite(each) for k, each in strategy.utilities.items()},
            "next_checks": [
                {"node": node(k).name, "label": node(k).label, "value": _finite(gain)}
                for k, gain in self.gains.items()
            ],
        }

    def _policy(self, policy: Policy) -> dict[str, Any]:
        node, rows = self.network.node, policy.rows
        family = Family(node(policy.decision), tuple(map(node, policy.parents)))
        parents, names = [each.name for each in family.parents], family.node.state_names

        def described(row: int) -> dict[str, Any]:
            return {
                "given": named_row(family, row),
                "best": [names[at] for at in np.flatnonzero(rows.is_best[row])],
                "chance": float(rows.chances[row]),
                "options": dict(
                    zip(names, map(_finite, rows.utilities[row].tolist()), strict=True)
                ),
            }

        possible = np.flatnonzero(rows.is_possible).tolist()
        return {
            "parents": parents,
            "rows": list(map(described, possible)) if len(possible) <= _MOST_ROWS else None,
            "sentences": policy_sentences(self.network, policy),
        }


def recommend(engine: Engine, evidence: Evidence, progress: Progress = UNWATCHED) -> Recommendation:
    network, strategy = engine.network, engine.decide(evidence, progress)
    gains: dict[NodeKey, float] = {}
    blind: list[State] = []
    if (key := strategy.next_decision) is not None:
        if strategy.options[key].unknown:
            blind = best_without_awaited(engine, evidence, network.node(key), progress)
        keys = open_checks(network, evidence, ())
        for some, cut in check_rounds(engine, network, evidence, keys, progress):
            own = engine_for(engine, network, cut, progress)
            with check_values(own, evidence, some, progress) as values:
                if (found := values.given()) is not None:
                    gains |= zip(values.columns, found.gains.tolist(), strict=True)
    gains = dict(sorted(gains.items(), key=lambda it: -it[1]))
    return Recommendation(network, strategy, gains, blind)


def _finite(value: float | None) -> float | None:
    """JSON has no infinity."""
    return value if value is not None and math.isfinite(value) else None
