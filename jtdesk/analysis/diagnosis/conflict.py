"""Whether the findings fit together: ln(∏ P(finding) / P(findings))."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from jtdesk.engine.probe import Probe
from jtdesk.model.findings import Evidence, Force, measurement
from jtdesk.model.node import NodeKey

NOTABLE = math.log(1.5)
"""Above this, the findings are clearly rarer together than they would be by chance."""


@dataclass(frozen=True)
class Conflict:
    measure: float
    suspect: NodeKey | None
    """If the conflict is notable, the finding that the others speak against most."""


def conflict(probe: Probe, evidence: Evidence, given: Collection[NodeKey] = ()) -> Conflict:
    """The findings on `given` stay in place throughout, and are never suspected.

    So do forces and options taken, which are no observations.
    """
    given = {*given, *(node.key for node in probe.network.decisions)}
    keys = [key for key, each in evidence.items() if not (key in given or isinstance(each, Force))]
    if len(keys) < 2:
        return Conflict(0.0, None)

    def log_weight(without: Collection[NodeKey]) -> float:
        found = probe.without(without)
        return found.log_evidence or 0.0 if found else 0.0

    together, nothing = log_weight(()), probe.without(set(keys), keys)
    if nothing is None:
        return Conflict(0.0, None)
    alone = {}
    for key in keys:
        if measurement(evidence[key]) is not None:
            alone[key] = log_weight(set(keys) - {key}) - (nothing.log_evidence or 0.0)
            continue
        likelihood = probe.weights[probe.span(key)]
        top = likelihood.max()
        scaled = nothing.marginals[probe.span(key)] @ (likelihood / top)
        alone[key] = math.log(scaled) + math.log(top)
    measure = math.fsum(alone.values()) - together + (nothing.log_evidence or 0.0)
    if measure <= NOTABLE:
        return Conflict(measure, None)

    def relief(key: NodeKey) -> float:
        """Up to a constant, ln(P(finding) / P(finding | the others))."""
        return alone[key] + log_weight([key])

    # Two findings are equally at odds with each other; then the rarer one is the suspect.
    return Conflict(measure, max(keys, key=lambda key: (round(relief(key), 9), -alone[key])))
