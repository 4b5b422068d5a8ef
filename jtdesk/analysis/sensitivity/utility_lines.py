"""Each option's expected utility as a function of every probability, with later policies fixed.

Times P(findings), it is a straight line. Two propagations for each option and term give them all.
"""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.decisions.chance_network import has_clear_best, utility_network
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.sensitivity.gradient import sensitivities
from jtdesk.analysis.sensitivity.parameters import Parameters, log_odds
from jtdesk.analysis.sensitivity.recipes import RecipeDependence
from jtdesk.engine.engine import Engine, compile_network
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.decisions.undecided import open_decisions
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.errors import FindingError, TooWideError
from jtdesk.model.findings import Evidence, Force, Hold, repairs_in
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.progress import Progress
from jtdesk.model.table import Table

_ROUNDING = 1e-11


class UtilityLines(NamedTuple):
    now: Floats
    """Each option's expected utility."""
    ends: Floats
    """That times P(findings), at 0 and at 1: (options, 2, numbers). NaN where it is no line."""
    stakes: Floats
    """The same with losses counted as gains, to tell rounding by."""
    recipes: dict[int, RecipeDependence]
    """For recipes' numbers that are no lines. Their `weights` are like `ends`."""
    derivatives: Floats
    """Of `now`, also in numbers that steps share: (options, numbers). NaN where unknown."""

    @property
    def is_line(self) -> Flags:
        return np.asarray(~np.isnan(self.ends).any(axis=(0, 1)))

    def crossings(self, now: Floats, is_varied: Flags) -> tuple[Integers, Floats, Integers]:
        """The numbers with which an option overtakes, its value and the option. Nearest first."""
        best = int(self.now.argmax())
        gaps, behind = self.ends - self.ends[best], (self.now[best] - self.now)[:, None, None]
        overtakes = is_varied & (gaps > _ROUNDING * (self.stakes + self.stakes[best]))
        parts = np.divide(behind, behind + gaps, out=np.full(gaps.shape, np.inf), where=overtakes)
        sides, places = np.nonzero(overtakes.any(axis=0))
        parts, gaps = parts[:, sides, places], gaps[:, sides, places]
        first = parts.min(axis=0)
        # Of several that overtake at one value, the steepest is best beyond it.
        options = np.where(parts <= first * (1 + 1e-9), gaps, -np.inf).argmax(axis=0)
        values = now[places] + (sides - now[places]) * first
        order = np.argsort(np.abs(log_odds(values) - log_odds(now[places])), kind="stable")
        return places[order], values[order], options[order]


def utility_lines(
    engine: Engine, parameters: Parameters, evidence: Evidence, decision: Node, progress: Progress
) -> UtilityLines | None:
    """None where the model has no such lines, or rounding hides which option is best."""
    network = parameters.network
    is_fitted = repairs_in(evidence) or any(isinstance(f, Hold) for f in evidence.values())
    if is_fitted or decision.key in evidence or (plain := utility_network(network)) is None:
        return None
    targets = [Cause(key, state) for key in plain.terms for state in (0, 1)]
    worths, shares = plain.worths.reshape(-1, 3)[:, :2].ravel(), []
    both = np.full((2, len(decision.states), 2, len(parameters)), np.nan)
    derivatives = np.full((len(decision.states), len(parameters)), np.nan)
    slopes: dict[int, list[Floats]] = defaultdict(list)
    recipes: dict[int, RecipeDependence] = {}
    for at, option in enumerate(decision.state_keys):
        taken = {**evidence, decision.key: Force(option)}
        try:
            fixed = _with_policies(plain.network, engine, taken, progress)
            own = compile_network(fixed, "elimination", "quick", engine.memory_mb, 0, progress)
            found = sensitivities(own, fixed, taken, targets, progress, has_slopes=False)
        except (TooWideError, FindingError):
            return None
        shares.append([each.belief for each in found])
        lines = np.tensordot([worths, np.abs(worths)], [each.joint for each in found], 1)
        tangents = worths @ [each.derivatives for each in found]
        for node in (n for n in network.nodes if n is fixed.node(n.key)):
            span = found[0].parameters.span(node.key)
            both[:, at, :, parameters.span(node.key)] = lines[..., span]
            derivatives[at, parameters.span(node.key)] = tangents[span]
        for place in {place for each in found for place in each.nonlinear}:
            parts = [each.nonlinear.get(place) for each in found]
            own_parts = [part for part in parts if isinstance(part, RecipeDependence)]
            if len(own_parts) == len(parts):
                first = own_parts[0]
                place = parameters.span(first.family.node.key).start + first.position
                slopes[place].append(worths @ [part.slopes[0] for part in own_parts])
                recipes[place] = first
    recipes = {
        place: replace(each, slopes=np.array(slopes[place]))
        for place, each in recipes.items()
        if len(slopes[place]) == len(shares)
    }
    if not has_clear_best(np.array(shares), worths):
        return None
    return UtilityLines(np.array(shares) @ worths, both[0], both[1], recipes, derivatives)


def _with_policies(
    plain: Network, engine: Engine, evidence: Evidence, progress: Progress
) -> Network:
    def following(node: Node) -> Node:
        policy = policies[node.key]
        table = Table.of(np.eye(len(node.states))[policy.best])
        return replace(node, parents=policy.parents, definition=table, link=None)

    if not (later := open_decisions(engine.network, evidence)):
        return plain
    policies = engine.decide(evidence, progress).policies
    return with_nodes(plain, map(following, later))
