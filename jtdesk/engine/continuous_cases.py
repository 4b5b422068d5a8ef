"""Answers for the cases of a model with continuous nodes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jtdesk.engine.case_runner import CaseRunner
from jtdesk.engine.engine import compile_network
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.case_rows import MISSING, Likelihoods, States, Values, distinct_rows, range_in
from jtdesk.model.continuous_refusals import refuse_continuous
from jtdesk.model.errors import FindingError, LimitError, TooWideError
from jtdesk.model.findings import Finding, Is, IsNot, Likelihood, finding_within
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress


class Answers(NamedTuple):
    """The first two are as from `CaseRunner.posteriors`."""

    beliefs: Floats
    logs: Floats
    is_estimate: Flags
    is_doubtful: Flags


class ContinuousCases:
    """A case that leaves a number to be integrated over has its own graph. The rest share one."""

    def __init__(self, network: Network, memory_mb: float | None, progress: Progress) -> None:
        self._engine = compile_network(network, "hugin", "quick", memory_mb, progress=progress)
        self._runner = CaseRunner(network, False, memory_mb, progress)

    def reload(self, network: Network) -> None:
        self._engine.reload(network)
        self._runner.reload(network)

    def posteriors(
        self, cases: States, targets: Sequence[NodeKey], progress: Progress
    ) -> tuple[Floats, Floats]:
        return self.answers(cases, targets, progress, {}, {})[:2]

    def answers(
        self,
        cases: States,
        targets: Sequence[NodeKey],
        progress: Progress,
        likelihoods: Likelihoods,
        values: Values,
    ) -> Answers:
        network = self._engine.network
        nodes = [network.node(key) for key in targets]
        refuse_continuous((n for n in nodes if len(n.states) == 1), "Answering cases")
        beliefs, logs = self._runner.posteriors(
            cases, targets, progress.silent, likelihoods, values
        )
        obstacles = self._runner.obstacles(cases, likelihoods, values, targets).values()
        flags = np.zeros((2, len(cases)), bool)
        left = np.flatnonzero(np.any([flags[0], *obstacles], axis=0))
        if not len(left):
            return Answers(beliefs, logs, *flags)
        numbers = (each[left] for each in (*likelihoods.values(), *values.values()))
        firsts, kinds = distinct_rows(cases[left], *numbers)
        beliefs[left] = np.nan
        for done, at in enumerate(left[firsts].tolist()):
            progress.advance(done / len(firsts))
            evidence = _findings(network, cases, likelihoods, values, at)
            try:
                found = self._engine.beliefs(evidence, progress.silent, targets)
            except (TooWideError, LimitError):
                logs[at] = np.nan
            except FindingError:
                logs[at] = -np.inf
            else:
                beliefs[at] = [share for key in targets for share in found.of(key)]
                logs[at] = found.log_evidence or 0.0
                flags[:, at] = not found.exact, bool(found.warnings)
        for each in (beliefs, logs, *flags):
            each[left] = each[left[firsts][kinds]]
        return Answers(beliefs, logs, *flags)


def _findings(
    network: Network, cases: States, likelihoods: Likelihoods, values: Values, at: int
) -> dict[NodeKey, Finding]:
    findings: dict[NodeKey, Finding] = {}
    for node, state in zip(network.nodes, cases[at].tolist(), strict=True):
        known = range_in(values[node.key][at]) if node.key in values else None
        if known is not None and not known.is_value and (found := finding_within(node, known)):
            findings[node.key] = found
        elif state != MISSING:
            findings[node.key] = Is(node.state_keys[state], known and known.low)
        elif node.key in likelihoods and (likelihoods[node.key][at] != 1).any():
            weights = dict(zip(node.state_keys, likelihoods[node.key][at].tolist(), strict=True))
            is_choice = set(weights.values()) == {0, 1}
            ruled_out = frozenset(key for key in weights if not weights[key])
            findings[node.key] = IsNot(ruled_out) if is_choice else Likelihood(weights)
    return findings
