"""What to check next: how much each check would tell about the causes.

One propagation for each state of a cause gives its joint distribution with every check at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from jtdesk.analysis.causes import Cause
from jtdesk.inference.probe import Probe
from jtdesk.model.arrays import Floats
from jtdesk.model.node import NodeKey

_ROUNDING = 1e-13


@dataclass(frozen=True)
class Outlook:
    """Every result of every check, against every cause. Results lie side by side in columns."""

    causes: list[Cause]
    """Single states: the rows of `after`."""
    before: Floats
    after: Floats
    """P(cause | result); NaN under a result that cannot occur."""
    chances: Floats
    """P(result)."""
    columns: dict[NodeKey, slice]
    bits: dict[Cause, Floats]
    """For each cause asked about, its mutual information with each check, in their order."""

    def could_change_the_lead(self) -> bool:
        """Whether some result of some check would put another cause first."""
        lead = self.after[self.before.argmax()]
        return bool((self.after > lead + _ROUNDING).any())


@dataclass(frozen=True)
class RankedCheck:
    node: NodeKey
    bits: float
    bits_per_cost: float
    """A check without a cost counts as costing 1. A free one that tells anything is infinite."""


def outlook(probe: Probe, causes: Sequence[Cause], checks: Sequence[NodeKey]) -> Outlook:
    network, spans = probe.network, [probe.span(key) for key in checks]
    results = np.array([at for span in spans for at in range(span.start, span.stop)], np.int64)
    starts = [0, *accumulate(span.stop - span.start for span in spans)]
    nodes = list(dict.fromkeys(cause.node for cause in causes))
    marginals = probe.solve([*checks, *nodes]).marginals.copy()
    chances = marginals[results]
    singles: list[Cause] = []
    before, joints, bits = [], [], {}
    for done, key in enumerate(nodes):
        probe.progress.advance(done / len(nodes))
        node, own = network.node(key), [cause for cause in causes if cause.node == key]
        states = list(dict.fromkeys(each for cause in own for each in cause.states(network)))
        # A row for each state of interest, and one for all the others together.
        masks = np.array([[cause.state == each for each in node.state_keys] for cause in states])
        masks = np.vstack([masks, ~masks.any(axis=0)])
        shares = masks @ marginals[probe.span(key)]
        joint = np.zeros((len(masks), len(results)))
        for row in np.flatnonzero(shares):
            given = probe.suppose({key: masks[row] * probe.weights[probe.span(key)]}, checks)
            if given is not None:
                joint[row] = shares[row] * given.marginals[results]
        for cause in own:
            if cause.state is None:
                bits[cause] = _information(joint, shares, chances, starts)
            else:
                others = np.arange(len(masks)) != states.index(cause)
                sides = np.array([~others, others], np.float64)
                bits[cause] = _information(sides @ joint, sides @ shares, chances, starts)
        singles += states
        before += shares[:-1].tolist()
        joints.append(_given(joint))
    columns = dict(zip(checks, map(slice, starts, starts[1:]), strict=False))
    return Outlook(singles, np.array(before), np.vstack(joints), chances, columns, bits)


def rank_checks(
    probe: Probe, found: Outlook, causes: Sequence[Cause], per_cost: bool = False
) -> list[RankedCheck]:
    """Best first, by the sum of the information about each of the causes."""
    ranked = []
    totals = np.sum([found.bits[cause] for cause in causes], axis=0).tolist()
    for key, bits in zip(found.columns, totals, strict=True):
        check = probe.network.node(key).check
        cost = 1.0 if check is None or check.cost is None else check.cost
        ranked.append(RankedCheck(key, bits, bits / cost if cost > 0 else np.inf if bits else 0.0))
    return sorted(ranked, key=lambda each: (-each.bits_per_cost if per_cost else 0, -each.bits))


def _given(joint: Floats) -> Floats:
    """All rows but the last, given each column. Only what is certain comes out as 1."""
    with np.errstate(invalid="ignore"):
        given: Floats = joint[:-1] / joint.sum(axis=0)
    return np.where(
        np.count_nonzero(joint, axis=0) > 1, np.minimum(given, np.nextafter(1, 0)), given
    )


def _information(joint: Floats, shares: Floats, chances: Floats, starts: list[int]) -> Floats:
    if len(starts) == 1:
        return np.zeros(0)
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log2(joint) - np.log2(shares)[:, None] - np.log2(chances)
        terms = np.where(joint > 0, joint * logs, 0)
    bits = np.add.reduceat(terms.sum(axis=0), starts[:-1])
    return np.where(bits > _ROUNDING, bits, 0)
