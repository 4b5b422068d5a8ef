"""All that the window shows about the sensitivity of one belief, but for a number's curve."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jtdesk.analysis.advice import leading
from jtdesk.analysis.causes import Cause
from jtdesk.analysis.sensitivity.error_bars import ErrorBar, error_bar, has_worth
from jtdesk.analysis.sensitivity.gradient import sensitivities
from jtdesk.analysis.sensitivity.tornado import Reach, Tornado, tornado
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress

if TYPE_CHECKING:
    from jtdesk.inference.engine import Engine

_ERROR_BARS = 4


@dataclass(frozen=True)
class Study:
    network: Network
    target: Cause
    belief: float
    causes: list[Cause]
    """Those that compete for the lead, the likeliest first."""
    reach: Reach
    tornado: Tornado
    error_bars: list[ErrorBar]
    """The target's, then its closest rivals'. None at all if no row has a worth."""


def study(
    engine: Engine,
    network: Network,
    subject: Sequence[Cause],
    causes: Sequence[Cause],
    reach: Reach,
    most_bars: int,
    progress: Progress,
) -> Study:
    """Of the likeliest of `subject`. Without two `causes`, the states of its node compete."""
    nodes = list(dict.fromkeys(each.node for each in (*subject, *causes)))
    beliefs = engine.beliefs(network.findings, progress, nodes)

    def chance(cause: Cause) -> float:
        return cause.chance(network, beliefs.of(cause.node))

    target = subject[leading([chance(each) for each in subject])]
    rivals = causes if len(causes) > 1 else Cause(target.node).states(network)
    ranked = sorted(rivals, key=lambda each: -chance(each))
    is_rated, targets = has_worth(network), [target]
    if is_rated and target in ranked:
        targets += [each for each in ranked if each != target][: _ERROR_BARS - 1]
    found = sensitivities(engine, network, network.findings, targets, progress)
    error_bars = [error_bar(each) for each in found if is_rated]
    bars = tornado(found[0], reach, most_bars)
    return Study(network, target, chance(target), ranked, reach, bars, error_bars)
