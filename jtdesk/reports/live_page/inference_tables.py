"""The model as the page's script takes it: variables with tables, and an order to eliminate in."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from jtdesk.inference.decisions.diagram import Diagram
from jtdesk.inference.decisions.utility_parts import total
from jtdesk.inference.factor_graph import FactorGraph, GateChain
from jtdesk.inference.trees.triangulation import has_tree_within, triangulate
from jtdesk.lowering.lower import lower_with_placeholders
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import LimitError
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress

MOST_ENTRIES, MOST_NUMBERS, MOST_POLICY_CELLS = 30_000_000, 2_000_000, 2_000
"""What a phone can hold, and work through while its user waits."""
_SMALL_TREE, _HOPELESS_TREE = 3e5, 1e10
_WIDEST_UTILITIES = 1e9
"""The largest over the median. Beyond it, rounding could decide between options."""


def compiled(network: Network, progress: Progress) -> dict[str, Any]:
    """The first variables are the nodes. Raises LimitError."""
    graph, variables = lower_with_placeholders(network, progress)
    owners, terms = list(variables.owners), list[dict[str, Any]]()
    if variables.decisions is not None:
        graph = _with_policies(graph, variables.decisions.diagram)
        graph, terms = _with_terms(graph, variables.decisions.diagram)
        owners += range(len(owners), len(graph.sizes))
    if (count := sum(map(len, graph.tables))) > MOST_NUMBERS:
        raise LimitError(f"The model has {count:,} numbers, and a page holds {MOST_NUMBERS:,}.")
    order, last_gates = _order(graph, progress)
    factors = [
        {"scope": list(scope), "table": _numbers(table if graph.is_directed else _scaled(table))}
        for scope, table in zip(graph.scopes, graph.tables, strict=True)
    ]
    listed: list[dict[str, Any]] = [
        {"size": size, "owner": owner} for size, owner in zip(graph.sizes, owners, strict=True)
    ]
    for variable, factor in enumerate(factors if graph.is_directed else ()):
        listed[variable] |= factor
    for variable, gate in graph.gates.items():
        listed[variable] |= _gate(graph, gate, variable in last_gates)
    return {
        "variables": listed,
        "factors": [] if graph.is_directed else factors,
        "order": order,
        "isWide": bool(last_gates),
        "terms": terms,
    }


def _numbers(values: Floats) -> list[float]:
    """To 15 digits, so that what was typed as 0.1 is as short."""
    return [int(each) if each in (0, 1) else float(f"{each:.15g}") for each in values.tolist()]


def _scaled(weights: Floats) -> Floats:
    return np.ravel(weights / (weights.max() or 1))


def _with_policies(graph: FactorGraph, diagram: Diagram) -> FactorGraph:
    """Each decision gets a table over its policy's family, which the page fills in."""
    scopes, tables = list(graph.scopes), list(graph.tables)
    cells = [math.prod(graph.sizes[v] for v in family) for family in diagram.families]
    if sum(cells) > MOST_POLICY_CELLS:
        raise LimitError(
            f"The decisions have {sum(cells):,} combinations of options and what is known by "
            f"then, and a page weighs {MOST_POLICY_CELLS:,}."
        )
    for family, count in zip(diagram.families, cells, strict=True):
        scopes[family[-1]], tables[family[-1]] = family, np.full(count, 1 / graph.sizes[family[-1]])
    return replace(graph, scopes=scopes, tables=tables)


def _with_terms(graph: FactorGraph, diagram: Diagram) -> tuple[FactorGraph, list[dict[str, Any]]]:
    """A variable for each term, whose beliefs times its states' worths add up to its expectation.

    The states are a gain, a loss, a forbidden outcome, and the rest.
    """
    sizes, scopes, tables, terms = [*graph.sizes], [*graph.scopes], [*graph.tables], []
    utilities = [total(parts, diagram.has_forbidden) for parts in diagram.terms]
    every = np.abs(np.concatenate([np.zeros(0), *utilities]))
    every = every[np.isfinite(every) & (every > 0)]
    if len(every) and every.max() > _WIDEST_UTILITIES * np.quantile(every, 0.25):
        raise LimitError(
            f"A utility of {every.max():.3g} in size is too far beyond the others for a page. "
            "Write “forbidden” for an outcome that must never happen."
        )
    for scope, values in zip(diagram.scopes, utilities, strict=True):
        finite = np.nan_to_num(values, neginf=0)
        gain, loss = float(finite.max(initial=0)), float(finite.min(initial=0))
        shares = [finite.clip(0) / (gain or 1), finite.clip(max=0) / (loss or -1), values < finite]
        terms.append({"variable": len(sizes), "gain": gain, "loss": loss})
        terms[-1]["mayForbid"] = bool(shares[2].any())
        scopes.append((*scope, len(sizes)))
        tables.append(np.column_stack([*shares, 1 - np.sum(shares, axis=0)]).ravel())
        sizes.append(4)
    return replace(graph, sizes=sizes, scopes=scopes, tables=tables, ids=range(len(sizes))), terms


def _order(graph: FactorGraph, progress: Progress) -> tuple[list[int], set[int]]:
    """Also the childless gates, if it is they that make the tree wide."""
    if graph.gates and not has_tree_within(graph, _SMALL_TREE):
        last = {v for v in graph.gates if len(graph.holders[v]) == 1}
        left_out = last.union(*(graph.gates[v].helpers for v in last))
        inner = graph.part(v for v in range(len(graph.sizes)) if v not in left_out)[0]
        if last and has_tree_within(inner, _SMALL_TREE):
            return _sweep(graph), last
    found = triangulate(graph, "quick", progress)
    if _SMALL_TREE < found.entries < _HOPELESS_TREE:
        found = triangulate(graph, "best", progress)
    if found.entries > MOST_ENTRIES:
        raise LimitError(
            "The model is too tightly connected for a page: its junction tree has "
            f"{found.entries:,.0f} entries, and a page works through {MOST_ENTRIES:,}."
        )
    return found.order.tolist(), set()


def _sweep(graph: FactorGraph) -> list[int]:
    """All gates take in one parent before the next, so k positive ones need 2^k cells."""
    links = {v for own, gate in graph.gates.items() for v in (own, *gate.helpers)}
    turns = [scope[0] if v in links else max(scope) for v, scope in enumerate(graph.scopes)]
    ends = [max(turns[table] for table in tables) for tables in graph.holders]
    return sorted(range(len(ends)), key=lambda v: (ends[v], v not in links))


def _gate(graph: FactorGraph, gate: GateChain, is_last: bool) -> dict[str, Any]:
    """At its lowest level, all helpers are at theirs. P(level ≤ l) is a product over parents."""
    levels = gate.accumulator
    if levels.adds:
        return {"isLast": is_last}
    found = {"isLast": is_last, "outcomes": levels.outcomes, "helpers": list(gate.helpers)}
    if is_last:
        starts = np.cumsum([graph.sizes[parent] for parent in gate.parents])[:-1]
        found["start"] = _numbers(levels.start.cumsum()[:-1])
        found["upTo"] = [
            list(map(_numbers, np.split(level, starts)))
            for level in levels.effects.cumsum(axis=1).T[:-1]
        ]
    return found
