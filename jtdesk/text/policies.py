"""A policy as a few rules and as sentences, the same in the window, the commands and reports."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from jtdesk.model.address import key_and_step
from jtdesk.model.arrays import Flags
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.strategy import Policy
from jtdesk.text.steps import steps_text

MOST_RULES = 200


class PolicyRule(NamedTuple):
    given: dict[NodeKey, list[int]]
    """The positions of some parents' states. The other parents make no difference."""
    options: list[int]
    """The positions of the options that are best throughout."""


def policy_rules(network: Network, policy: Policy) -> Iterator[PolicyRule]:
    """Each possible row falls under exactly one rule. Impossible rows are left out or merged in."""
    return _rules(*_arrays(network, policy, policy.rows.is_possible), {})


def deciding_parents(network: Network, policy: Policy) -> list[NodeKey]:
    """Those that the choice hangs on, as long as earlier decisions follow their policies."""
    return _without_idle(*_arrays(network, policy, policy.rows.chances > 0))[2]


def policy_sentences(network: Network, policy: Policy, most: int = MOST_RULES) -> list[str]:
    """Such as "If Seismic is open or closed, choose drill." A last one says if there are more."""
    decision, sentences = network.node(policy.decision), []
    for given, options in islice(policy_rules(network, policy), most + 1):
        conditions = (
            f"{_seen_from(network, policy.decision, key)} is {either(network.node(key), states)}"
            for key, states in given.items()
        )
        choice = either(decision, options) + (" (equally good)" if len(options) > 1 else "")
        lead = f"If {' and '.join(conditions)}, choose" if given else "Choose"
        sentences.append(f"{lead} {choice}.")
    if len(sentences) > most:
        sentences[most] = f"There are more rules than these {most:,}."
    return sentences


def told_policies(
    network: Network, policies: Iterable[Policy], most: int
) -> list[tuple[str, list[str]]]:
    """Each decision's name and sentences. Steps in a row that have the same are told once."""
    runs: list[tuple[list[NodeKey], list[str]]] = []
    latest: dict[NodeKey, int] = {}
    for policy in policies:
        key, sentences = key_and_step(policy.decision)[0], policy_sentences(network, policy, most)
        if key not in latest or runs[latest[key]][1] != sentences:
            latest[key] = len(runs)
            runs.append(([], sentences))
        runs[latest[key]][0].append(policy.decision)

    def name(addresses: list[NodeKey]) -> str:
        if len(addresses) == 1 or (model := network.template) is None or model.timeline is None:
            return network.node(addresses[0]).label
        steps = steps_text(model.timeline, [key_and_step(each)[1] or 0 for each in addresses])
        return f"{model.node(model.original(addresses[0])).label}, {steps}"

    return [(name(addresses), sentences) for addresses, sentences in runs]


def _seen_from(network: Network, decision: NodeKey, address: NodeKey) -> str:
    """A node's label, with its step only if that is not the decision's."""
    (key, step), now = key_and_step(address), key_and_step(decision)[1]
    if (model := network.template) and model.timeline and step is not None and now is not None:
        label = model.node(key).label
        return label if step == now else f"{label} ({model.timeline.when(step - now)})"
    return network.node(address).label


def either(node: Node, positions: list[int], marks: str = "“”") -> str:
    """States as "“a”, “b” or “c”"."""
    *first, last = (f"{marks[:1]}{node.states[at].label}{marks[1:]}" for at in positions)
    return f"{', '.join(first)} or {last}" if first else last


def _arrays(network: Network, policy: Policy, counts: Flags) -> tuple[Flags, Flags, list[NodeKey]]:
    """With an axis for each parent: the best options, and the rows that count."""
    parents = [key for key in policy.parents if len(network.node(key).states) > 1]
    sizes = [len(network.node(key).states) for key in parents]
    allowed = policy.rows.is_best | ~counts[:, None]
    return allowed.reshape(*sizes, -1), counts.reshape(sizes), parents


def _without_idle(
    allowed: Flags, counts: Flags, parents: list[NodeKey]
) -> tuple[Flags, Flags, list[NodeKey]]:
    """A parent is idle if some option is best in all its states, whatever the others are."""
    kept: list[NodeKey] = []
    for key in parents:
        common = np.asarray(allowed.all(len(kept)))
        if common.any(-1).all():
            allowed, counts = common, np.asarray(counts.any(len(kept)))
        else:
            kept.append(key)
    return allowed, counts, kept


def _rules(
    allowed: Flags, counts: Flags, parents: list[NodeKey], given: dict[NodeKey, list[int]]
) -> Iterator[PolicyRule]:
    allowed, counts, parents = _without_idle(allowed, counts, parents)
    if not parents:
        yield from [PolicyRule(given, np.flatnonzero(allowed).tolist())] if counts else ()
        return

    def settled_share(axis: int) -> float:
        others = tuple(each for each in range(len(parents)) if each != axis)
        return float(np.asarray(allowed.all(others)).any(-1).mean())

    axis = max(range(len(parents)), key=settled_share)
    allowed, counts = np.moveaxis(allowed, axis, 0), np.moveaxis(counts, axis, 0)
    alike: dict[bytes, list[int]] = {}
    for state in (at for at in range(len(counts)) if counts[at].any()):
        common = allowed[state].reshape(-1, allowed.shape[-1]).all(0)
        alike.setdefault((common if common.any() else allowed[state]).tobytes(), []).append(state)
    rest = parents[:axis] + parents[axis + 1 :]
    for states in alike.values():
        merged = np.asarray(allowed[states].all(0)), np.asarray(counts[states].any(0))
        yield from _rules(*merged, rest, given | {parents[axis]: states})
