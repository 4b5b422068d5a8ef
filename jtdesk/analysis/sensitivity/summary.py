"""All that the window shows about the sensitivity of one belief, but for a number's curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.next_checks import leading
from jtdesk.analysis.sensitivity.error_bars import ErrorBar, error_bar, has_worth
from jtdesk.analysis.sensitivity.gradient import sensitivities
from jtdesk.analysis.sensitivity.tornado import ParameterRange, Tornado, tornado
from jtdesk.engine.engine import Engine
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress

_ERROR_BARS = 4


@dataclass(frozen=True)
class SensitivitySummary:
    network: Network
    target: Cause
    belief: float
    causes: list[Cause]
    """Those that compete for the lead, the likeliest first."""
    reach: ParameterRange
    tornado: Tornado
    error_bars: list[ErrorBar]
    """The target's, then its closest rivals'. None at all if no row has a worth."""

    def name(self, cause: Cause) -> str:
        """The cause's label, or only its state's if all causes are states of one node.

        It leaves out the step, which they all share.
        """
        node = self.network.node(cause.node)
        if len(node.states) > 2 and all(e.node == node.key for e in (self.target, *self.causes)):
            return node.states[cause.position(self.network)].label
        model = self.network.template or self.network
        return cause.timeless(model).label(model)


def study(
    engine: Engine,
    network: Network,
    subject: Sequence[Cause],
    causes: Sequence[Cause],
    reach: ParameterRange,
    most_bars: int,
    progress: Progress,
) -> SensitivitySummary:
    """For the likeliest of `subject`. With under two `causes`, the states of its node compete."""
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
    error_bars = [
        replace(error_bar(each), belief=chance(cause))
        for cause, each in zip(targets, found, strict=True)
        if is_rated
    ]
    bars = tornado(found[0], reach, most_bars)
    return SensitivitySummary(network, target, chance(target), ranked, reach, bars, error_bars)
