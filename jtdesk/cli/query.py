"""jtdesk query: beliefs, joint probabilities and the most probable explanation."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click

from jtdesk.analysis.time_series import USUAL_THRESHOLD, filtered_series, read_series
from jtdesk.analysis.time_summary import TimeSummary, summarise
from jtdesk.cli import findings, options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.cli.step_tables import step_table
from jtdesk.engine.engine import compile_network
from jtdesk.engine.options import EXACT_METHODS
from jtdesk.lowering.beliefs import Beliefs, Explanation, JointTable
from jtdesk.lowering.density import Density
from jtdesk.model.address import key_and_step
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence, Force, Is, describe
from jtdesk.model.named_findings import node_named, nodes_named
from jtdesk.model.network import Network
from jtdesk.model.numeric_states import moments_text, named_states, rounded_text
from jtdesk.text.phrases import RARE, first_few, from_log, percent, percents
from jtdesk.text.utilities import utility_text

_EXPLANATIONS = {"mpe": "Most probable explanation", "map": "Most probable combination"}


@dataclass(frozen=True)
class _Answer:
    method: str
    beliefs: Beliefs
    nodes: Sequence[str]
    """Those whose beliefs are shown."""
    joint_nodes: Sequence[str]
    joint: JointTable
    explanations: Mapping[str, Explanation]
    bare: Collection[str]
    """The continuous nodes without cut-points, which have moments only, and the utilities."""
    utilities: Mapping[str, float]
    """The expectations of those that are shown."""
    over_time: TimeSummary | None


def _nodes_option(flag: str, name: str, purpose: str) -> click.Option:
    return click.Option([flag, name], metavar="NODE", multiple=True, help=f"{purpose} Repeatable.")


@click.command(
    "query",
    params=[
        _nodes_option("--node", "nodes", "Ask about this node only."),
        _nodes_option("--joint", "joint_nodes", "The joint probabilities of these nodes."),
        _nodes_option("--map", "map_nodes", "The most probable combination of these nodes."),
    ],
)
@options.model
@click.option("--mpe", is_flag=True, help="The most probable combination of all nodes.")
@click.option("--as-known-then", is_flag=True, help="With time: use no later findings at a step.")
@click.option(
    "--threshold",
    default=USUAL_THRESHOLD,
    metavar="P",
    help="With time: say when a cause has happened with a chance above P (0.5).",
)
@findings.options
@options.method
@options.triangulation("quick")  # The search for the best tree costs more than one answer gains.
@options.seed
@options.common
@pass_invocation
def command(
    run: Invocation,
    model: Path,
    nodes: Sequence[str],
    joint_nodes: Sequence[str],
    map_nodes: Sequence[str],
    mpe: bool,
    as_known_then: bool,
    threshold: float,
    method: str,
    triangulation: str,
    seed: int,
) -> None:
    """Print the beliefs of MODEL, given some findings.

    Nodes and states go by their identifiers. Only the findings given here apply. With time,
    Wear@3 is a node at one step, and --node Wear asks about all its steps.
    """
    network = run.open(model)
    evidence = run.findings(network)
    if as_known_then and (mpe or joint_nodes or map_nodes):
        raise JtdeskError("--as-known-then does not go with --joint, --map or --mpe.")
    nodes = [node.name for name in nodes for node in nodes_named(network, name)]
    nodes, joint_nodes, map_nodes = (
        [node_named(network, name).name for name in dict.fromkeys(names)]
        for names in (nodes, joint_nodes, map_nodes)
    )
    asked = nodes or list(dict.fromkeys([*joint_nodes, *map_nodes]))

    run.interpret_small_work()
    engine = compile_network(network, method, triangulation, run.memory_mb, seed)
    named = {network.node(key).name: finding for key, finding in evidence.items()}
    beliefs = engine.infer(named, asked or None)
    run.notify(beliefs.warnings)
    explanations = {"mpe": engine.mpe(named)} if mpe else {}
    if map_nodes:
        explanations["map"] = engine.map(map_nodes, named)
    joint = engine.joint(joint_nodes, named) if joint_nodes else JointTable()
    bare = {node.name for node in network.nodes if not named_states(node)}
    bare.update(node.name for node in network.utilities)
    shown, expected = asked or list(beliefs), beliefs.strategy.utilities if beliefs.strategy else {}
    names = set(shown)
    utilities = {n.name: expected[n.key] for n in network.utilities if n.name in names}
    over_time = None
    if network.template is not None or as_known_then:
        series = (
            filtered_series(engine, evidence) if as_known_then else read_series(network, beliefs)
        )
        keys = {key_and_step(network.by_name[name].key)[0] for name in shown}
        series = {key: each for key, each in series.items() if key in keys}
        over_time = summarise(engine, evidence, series, as_known_then, threshold)
        run.notify(over_time.notices)
    answer = _Answer(
        method, beliefs, shown, joint_nodes, joint, explanations, bare, utilities, over_time
    )
    run.print(_as_json(answer), _as_text(answer, network, evidence))


def _as_json(answer: _Answer) -> dict[str, object]:
    beliefs = answer.beliefs
    result: dict[str, Any] = {
        "method": answer.method,
        "exact": beliefs.exact,
        "log_evidence": beliefs.log_evidence,
        "posteriors": {name: beliefs[name] for name in answer.nodes if name not in answer.bare},
    }
    if moments := beliefs.moments:
        result["moments"] = moments
    if beliefs.strategy is not None:
        result["expected_utility"] = beliefs.strategy.expected_utility
        result["utilities"] = answer.utilities
    if not beliefs.exact:
        result["estimated"] = beliefs.estimated
    if beliefs.is_density:
        result["is_density"] = True
    if (errors := beliefs.errors) is not None:
        result["errors"] = {name: errors[name] for name in answer.nodes}
    if answer.joint:
        result["joint_exact"] = answer.joint.exact
        result["joint"] = [
            {"states": dict(zip(answer.joint_nodes, states, strict=True)), "probability": p}
            for states, p in answer.joint.items()
        ]
    if (found := answer.over_time) is not None:
        own = found.as_dict(set(answer.nodes))
        if found.is_filtered:
            result.pop("errors", None)
            for key in own.keys() & {"posteriors", "moments", "utilities"}:
                result[key] = result.get(key, {}) | own[key]
            if "estimated" in own:
                estimated = dict.fromkeys([*result.get("estimated", ()), *own["estimated"]])
                result |= {"exact": False, "estimated": list(estimated)}
        result |= {key: own[key] for key in ("steps", "as_known_then", "threshold", "happened_by")}
    return result | {key: asdict(each) for key, each in answer.explanations.items()}


def _spread(error: float) -> str:
    """Only a belief that is known exactly may show no error."""
    return " ± <0.01%" if 0 < error < 1e-4 else f" ± {error:>6.2%}"


def _as_text(answer: _Answer, network: Network, evidence: Evidence) -> Iterator[str]:
    beliefs, errors = answer.beliefs, answer.beliefs.errors
    how = "continuous nodes are sampled" if answer.method in EXACT_METHODS else answer.method
    yield "Exact beliefs" if beliefs.exact else f"Estimated beliefs ({how}), not exact"
    found, names = answer.over_time, set(answer.nodes)
    words = [describe(finding, network.node(key)) for key, finding in evidence.items()]
    yield f"Findings: {first_few(words, 12 if found else len(words), '; ') or 'none'}"
    if found and found.is_filtered:
        yield "As known then: each step rests only on the findings up to it."
    if evidence and beliefs.log_evidence is not None:
        name = "Density of the findings" if beliefs.is_density else "P(findings)"
        yield f"{name} {'=' if beliefs.exact else '≈'} {from_log(beliefs.log_evidence, 4)}"
    if beliefs.strategy is not None and beliefs.strategy.next_decision is not None:
        yield "Decisions that are not yet taken follow their best policies."
    for name in answer.nodes:
        node = network.by_name[name]
        if found and key_and_step(node.key)[0] in found.series:
            continue
        if name in answer.utilities:
            figure = utility_text(answer.utilities[name], node.unit, 6)
            yield from ("", _heading(name, node.title), f"  Expected utility: {figure}")
            continue
        is_exact = beliefs.is_exact(node.key)
        yield from ("", _heading(name, node.title) + ", exact" * (is_exact and not beliefs.exact))
        is_known = is_exact or isinstance(evidence.get(node.key), Is | Force)
        shares = percents(beliefs[name].values(), exact=is_known)
        spreads = [] if errors is None else list(map(_spread, errors[name].values()))
        if density := beliefs.density(node.key):
            yield f"  {_number_text(density, node.unit)}"
        for at, state in enumerate(named_states(node)):
            spread = spreads[at] if spreads else ""
            yield f"{shares[at]:>8}{spread}  {_heading(state.name, state.title)}"
    if found is not None:
        for series in found.series.values():
            yield from ("", _heading(series.node.name, series.node.title))
            yield from step_table(found, series, evidence, names)
    if answer.joint:
        kind = "Joint" if answer.joint.exact else "Estimated joint"
        yield from ("", f"{kind} probabilities of {', '.join(answer.joint_nodes)}")
        shares = percents(answer.joint.values(), exact=answer.joint.exact)
        for states, share in zip(answer.joint, shares, strict=True):
            yield f"{share:>8}  {', '.join(states)}"
    for key, explanation in answer.explanations.items():
        # An explanation is never impossible, though its probability may underflow.
        share = percent(max(explanation.probability, math.ulp(0)))
        yield from (
            "",
            f"{_EXPLANATIONS[key]}{'' if explanation.exact else ', estimated'}: {share}",
        )
        if math.isfinite(explanation.log_probability):
            joint = from_log(explanation.log_probability, 4)
            both = "these states and the findings"
            name = f"Density of {both}" if beliefs.is_density else f"P({both})"
            yield f"{name} {'=' if explanation.exact else '≈'} {joint}"
        yield from (f"  {name} = {state}" for name, state in explanation.states.items())
    if beliefs.exact and any(0 < p < RARE for name in answer.nodes for p in beliefs[name].values()):
        yield from ("", "A figure without % is a probability: 1.0e-6 is 1 in a million.")


def _number_text(density: Density, unit: str) -> str:
    if not math.isfinite(density.mean + density.sd):
        return "Its numbers are too large to work out."
    text = moments_text(density.mean, density.sd, unit)
    if density.sd <= abs(density.mean) * 1e-9:
        return text
    low, high = (rounded_text(density.quantile(share), density.sd) for share in (0.05, 0.95))
    return f"{text} (mean ± SD); 90% between {low} and {high}"


def _heading(name: str, title: str) -> str:
    return name if title in ("", name, name.replace("_", " ")) else f"{name} ({title})"
