"""jtdesk decide: the best options and policies, and what is worth knowing first."""

import math
from collections.abc import Iterator
from pathlib import Path

import click

from jtdesk.analysis.decisions.advice_scope import missed_notice
from jtdesk.analysis.decisions.decide import Recommendation, recommend
from jtdesk.analysis.present_step import at_present
from jtdesk.cli import findings, options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.engine.engine import compile_network
from jtdesk.model.findings import Evidence, describe
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.strategy import Strategy
from jtdesk.text.phrases import and_more, joined
from jtdesk.text.policies import policy_sentences, told_policies
from jtdesk.text.utilities import utility_text, utility_texts

_MOST_CHECKS, _MOST_RULES = 8, 20


@click.command("decide")
@options.model
@findings.options
@options.triangulation("quick")
@options.at
@options.common
@pass_invocation
def command(run: Invocation, model: Path, triangulation: str) -> None:
    """Print what to do in MODEL, an influence diagram, and what is worth knowing first.

    A finding on a decision is the option taken.
    """
    network = run.open(model)
    evidence = run.findings(network)
    network = at_present(network, evidence, run.at)
    run.interpret_small_work()
    engine = compile_network(network, triangulation=triangulation, memory_mb=run.memory_mb)
    found = recommend(engine, evidence)
    run.print(found.as_dict(), _as_text(found, evidence))


def _as_text(found: Recommendation, evidence: Evidence) -> Iterator[str]:
    network, strategy = found.network, found.strategy
    listed = "; ".join(describe(finding, network.node(key)) for key, finding in evidence.items())
    yield f"Findings: {listed or 'none'}"
    yield from filter(None, [missed_notice(network, evidence)])
    if not strategy.exact:
        yield "The figures are estimates, as continuous nodes are sampled."
    upcoming = strategy.next_decision
    if strategy.expected_utility == -math.inf:
        yield "A forbidden outcome can happen, whatever is chosen now."
    else:
        how = "" if upcoming is None else " with the best choices"
        figure = utility_text(strategy.expected_utility, network.utility_unit, 6)
        yield f"Expected utility{how}: {figure}"
    if upcoming is None:
        yield "Every decision is taken." if strategy.order else "The model has no decision."
        return
    yield from _next_decision(network, strategy, upcoming)
    if best := " or ".join(f"“{state.label}”" for state in found.without_unknown):
        yield f"  If you must do without that, choose {best}."
    later = [strategy.policies[key] for key in strategy.order[strategy.order.index(upcoming) + 1 :]]
    for label, sentences in told_policies(network, later, _MOST_RULES):
        yield from ("", f"Later decision: {label}", *(f"  {each}" for each in sentences))
    yield from _checks(found, network.node(upcoming).label)


def _next_decision(network: Network, strategy: Strategy, key: NodeKey) -> Iterator[str]:
    node, found = network.node(key), strategy.options[key]
    yield from ("", f"Next decision: {node.label}")
    if not found.unknown:
        known = [value for value in found.utilities if value is not None]
        texts = iter(utility_texts(known, network.utility_unit))
        figures = ["ruled out" if value is None else next(texts) for value in found.utilities]
        mark = " (best)" if len(found.best) == 1 else " (equal best)"
        for at, (state, figure) in enumerate(zip(node.states, figures, strict=True)):
            width = max(map(len, figures))
            yield f"  {figure:>{width}}  {state.label}{mark if at in found.best else ''}"
        return
    unknown = joined([network.node(each).label for each in found.unknown])
    yield f"  It is made knowing {unknown}, which the findings do not give."
    sentences = policy_sentences(network, strategy.policies[key], _MOST_RULES)
    yield from (f"  {sentence}" for sentence in sentences)


def _checks(found: Recommendation, decision: str) -> Iterator[str]:
    network = found.network
    useful = [(network.node(key).label, gain) for key, gain in found.gains.items() if gain > 0]
    if useful:
        yield from ("", f"Gain from knowing one node before “{decision}”, its cost aside")
    shown = [(label, utility_text(gain, network.utility_unit)) for label, gain in useful]
    width = max([len(text) for _, text in shown[:_MOST_CHECKS]], default=0)
    for (label, text), (_, gain) in zip(shown[:_MOST_CHECKS], useful, strict=False):
        if gain == math.inf:
            yield f"  {label} lowers the risk of a forbidden outcome."
        else:
            yield f"  {text:>{width}}  {label}"
    if len(useful) > _MOST_CHECKS:
        yield f"  {and_more(len(useful) - _MOST_CHECKS)}, which --json lists"
    if idle := [network.node(key).label for key, gain in found.gains.items() if not gain]:
        yield from ("", f"No gain on its own before “{decision}”: {joined(idle, _MOST_CHECKS)}.")
