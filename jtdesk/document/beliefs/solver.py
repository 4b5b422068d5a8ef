"""Working out the beliefs for a click, and which of its findings are possible."""

from collections.abc import Sequence
from functools import partial

from jtdesk.analysis.far_values import FarValues
from jtdesk.document.beliefs.answer import Answer, Proposal, RefusedProposal, Response
from jtdesk.document.beliefs.engine_cache import EngineCache
from jtdesk.document.shown_step import Moment
from jtdesk.engine.concurrent_questions import quick_nodes
from jtdesk.engine.options import OFFERED_ESTIMATE, USUAL_METHOD, InferenceSettings
from jtdesk.layout.decision_cards import prospects
from jtdesk.model.decisions.order import UndecidedError
from jtdesk.model.errors import CancelledError, ImpossibleFindingsError, JtdeskError, TooWideError
from jtdesk.model.findings import Evidence, Force, Hold
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.model.unrolling import unroll


class BeliefWorker:
    """For one thread at a time."""

    def __init__(self, memory_mb: float | None) -> None:
        self.usual = EngineCache(USUAL_METHOD, memory_mb)
        """Analyses use this one whatever the method, so none rests on an estimate unawares."""
        self._other = self.usual
        self._far_values = FarValues()

    def _cache(self, method: str) -> EngineCache:
        if method == USUAL_METHOD:
            return self.usual
        if method != self._other.method:
            self._other = EngineCache(method, self.usual.memory_mb)
        return self._other

    def answer(
        self,
        network: Network,
        moment: Moment,
        settings: InferenceSettings,
        compiling: Progress,
        progress: Progress,
        evidence: Evidence,
    ) -> Answer | JtdeskError:
        try:
            flat = unroll(network, moment.step)
            engine = self._cache(settings.method).engine(flat, compiling)
            progress.check()
            cliques = None if engine.tree is None else len(engine.tree.cliques)
            is_staged = settings.method == USUAL_METHOD and not settings.may_estimate
            first = quick_nodes(engine, evidence, progress) if is_staged else None
            beliefs = engine.beliefs(evidence, progress, first)
            if len(known := moment.known(evidence)) < len(evidence):
                # All findings must be possible together, also where the later ones do not count.
                beliefs = engine.beliefs(known, progress, first)
            return Answer(
                flat,
                beliefs,
                cliques,
                settings.method,
                is_partial=first is not None,
                prospects=prospects(flat, beliefs.strategy),
                step=moment.step,
                far=self._far_values.among(flat, known),
            )
        except CancelledError:
            raise
        except JtdeskError as error:
            if not (settings.may_estimate and isinstance(error, TooWideError)):
                return error.with_traceback(None)
        estimate = InferenceSettings(OFFERED_ESTIMATE)
        return self.answer(network, moment, estimate, compiling, progress, evidence)

    def respond(
        self,
        network: Network,
        moment: Moment,
        settings: InferenceSettings,
        proposals: Sequence[Proposal],
        compiling: Progress,
        progress: Progress,
    ) -> Response:
        """Judge the proposals in order, as if each had waited for its own answer."""
        ask = partial(self.answer, network, moment, settings, compiling, progress)
        trials = [network.findings]
        for proposal in proposals:
            trials.append(proposal.applied_to(trials[-1]))
        result = ask(trials[-1])
        is_possible = not isinstance(result, ImpossibleFindingsError | UndecidedError)
        if not proposals or (
            is_possible and all(_implies_possible(trials[-1], t) for t in trials[1:-1])
        ):
            return Response(tuple(proposals), (), result)

        evidence, accepted, refusals = network.findings, [], []
        standing = None
        for proposal in proposals:
            trial = proposal.applied_to(evidence)
            outcome = result if trial == trials[-1] else ask(trial)
            if isinstance(outcome, ImpossibleFindingsError):
                # If the findings were impossible already, allow what adds no conflict.
                standing = standing or ask(evidence)
                was_possible = not isinstance(standing, ImpossibleFindingsError)
                if was_possible or any(key in proposal.changes for key in outcome.nodes):
                    refusals.append(RefusedProposal(proposal, trial, outcome.nodes))
                    continue
            # With time, the options that are missing may lie many steps from the one shown.
            is_entry = proposal.origin is None and any(proposal.changes.values())
            if isinstance(outcome, UndecidedError) and network.timeline and is_entry:
                standing = standing or ask(evidence)
                if isinstance(standing, Answer):
                    refusals.append(RefusedProposal(proposal, trial, (), outcome))
                    continue
            evidence, standing = trial, outcome
            accepted.append(proposal)
        return Response(tuple(accepted), tuple(refusals), standing or ask(evidence))


def _implies_possible(possible: Evidence, part: Evidence) -> bool:
    """Whether `part` must be possible too, so that one propagation settles both.

    A force can be what makes the others possible, and holds are fitted to all the findings.
    """
    is_plain = not any(isinstance(each, Force | Hold) for each in possible.values())
    return is_plain and part.items() <= possible.items()
