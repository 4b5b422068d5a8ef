"""Made-up cases that follow the model."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jtdesk.engine.engine import compile_network
from jtdesk.inference.queries.sampling import PosteriorSampler
from jtdesk.lowering.continuous.part import draw_given_state
from jtdesk.model.arrays import Floats
from jtdesk.model.case_rows import MISSING, States
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence, Hold, measurement
from jtdesk.model.network import Network
from jtdesk.model.numeric_states import has_cut_points
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.recipes.formula.conditional_distribution import Conditional, Points
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS
from jtdesk.model.recipes.formula.equation import Equation
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.formula.type_checking import OWN_STATE, compile_tokens
from jtdesk.model.recipes.gate import Gate

_CELLS_PER_BLOCK = 200_000
_MOST_TRIES = 300


class Simulated(NamedTuple):
    states: States
    numbers: dict[int, Floats]
    """By column. They take the place of the states that are not missing, unless they are NaN."""


def simulate(
    network: Network,
    count: int,
    evidence: Evidence | None = None,
    missing: float = 0.0,
    seed: int = 0,
    memory_mb: float | None = None,
    progress: Progress = UNWATCHED,
    values: bool = False,
) -> Iterator[Simulated]:
    """Blocks of cases, exact given the findings. Each value is blanked with the chance `missing`.

    A seed gives the same cases whatever `missing` is, and a larger count only adds to them. With
    `values`, the same cases also have numbers within the intervals of the nodes that have curves.
    """
    if len(network.nodes) == len(network.utilities):
        only = " but utilities" if network.nodes else ""
        raise JtdeskError(f"The model has no nodes{only}, so there is nothing to simulate.")
    if not 0 <= missing < 1:
        raise JtdeskError(f"The share of missing values must be from 0 to below 1, not {missing}.")
    evidence, quiet = evidence or {}, progress.silent
    # Elimination compiles nothing beforehand, but it fits holds slowly and cannot sweep over gates.
    has_holds = any(isinstance(each, Hold) for each in evidence.values())
    has_gates = any(isinstance(network.node(key).definition, Gate) for key in evidence)
    method = "hugin" if has_holds or has_gates else "elimination"
    drawing, blanking, measuring = np.random.default_rng(seed).spawn(3)
    curves = list(curves_in(network, evidence)) if values else []
    size = min(max(_CELLS_PER_BLOCK // len(network.nodes), 500), 5000)
    is_exact = False
    for start in range(0, count, size):
        progress.advance(start / count)
        # Sampled numbers are drawn from a pool, so each block gets a new one.
        if not is_exact:
            engine = compile_network(network, method, "quick", memory_mb, seed + start, quiet)
            with engine.probe(evidence, quiet) as probe:
                sampler = PosteriorSampler(probe.solver, probe.weights, quiet)
            continuous, variables = probe.continuous, probe.map.variables(network.index)
            parts = continuous.parts if continuous else ()
            is_exact = all(part.is_exact for part in parts)
            variables += continuous.sample_variables if continuous else []
        drawn = sampler.draw(size, variables, drawing, quiet)
        numbers = continuous.draw(list(network.index), drawn, drawing) if continuous else {}
        points = Points(size, dict(zip(network.index, drawn.T, strict=False)), numbers)
        numbers = numbers | {
            each.node.key: _within_state(each, points, measuring) for each in curves
        }
        cases = drawn[: count - start, : len(network.nodes)].astype(np.int16)
        cases[blanking.random(cases.shape) < missing] = MISSING
        for key in (n.key for n in network.nodes if n.is_continuous and n.key not in numbers):
            # Its formula has a problem.
            cases[:, network.index[key]] = MISSING
        yield Simulated(cases, {network.index[key]: numbers[key][: len(cases)] for key in numbers})


def curves_in(network: Network, evidence: Evidence) -> Iterator[Conditional]:
    """Of the nodes with intervals whose numbers can be drawn after all the states.

    That excludes one whose number a child may use, as the child's state would not agree with it.
    """
    known = {key: found for key, each in evidence.items() if (found := measurement(each))}
    for node in network.nodes:
        children = map(network.node, network.children[node.key])
        is_taken = node.key in known or any(each.definition.uses_measurements for each in children)
        if is_taken or node.is_continuous or not has_cut_points(node):
            continue
        formula = node.definition.as_formula(family := network.family(node.key))
        if isinstance(formula, Formula) and formula.problem is None:
            program = compile_tokens(formula.tokens, formula.scales, formula.if_true)
            if OWN_STATE not in (names := {it.name for it in program}) and names & {*DISTRIBUTIONS}:
                yield Conditional(family, Equation(program, formula.scales, formula.if_true), known)


def _within_state(curve: Conditional, points: Points, rng: np.random.Generator) -> Floats:
    """NaN where it lies beyond all the intervals, or where rejection sampling finds none."""
    states = points.states[curve.node.key]
    if curve.is_closed:
        numbers = draw_given_state(curve, points, rng)
    else:
        numbers = np.full(points.size, np.nan)
        for _ in range(_MOST_TRIES):
            tried = curve.draw(points._replace(noise=rng.normal(size=(curve.slots, points.size))))
            is_new = np.isnan(numbers) & (curve.bins.states[curve.bins.holding(tried)] == states)
            numbers[is_new] = tried[is_new]
    low, high = np.array([state.interval for state in curve.node.states])[states].T
    return np.where((low <= numbers) & (numbers <= high), numbers, np.nan)
