"""Noisy-OR and noisy-MAX: independent causes, of which the most severe effect shows."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import ModelError
from jtdesk.model.node import Family, FamilyChange, NodeKey, StateKey
from jtdesk.model.recipes.gate import Gate
from jtdesk.model.table import ROW_TOLERANCE

Effect = tuple[float, ...]
"""A probability for each of a gate's levels."""


@dataclass(frozen=True)
class NoisyMax(Gate):
    """With the levels listed the other way round, this is a noisy-AND or noisy-MIN."""

    levels: tuple[StateKey, ...]
    """All the node's states, from "absent" to the most severe."""
    leak: Effect
    """What happens when no parent acts."""
    effects: Mapping[NodeKey, Mapping[StateKey, Effect]]
    """What each parent state would cause alone, leak excluded. One not listed causes nothing."""

    def start(self, family: Family) -> Floats:
        return np.array(self.leak)[self._ranks(family)]

    def stages(self, family: Family) -> list[Floats]:
        ranks = self._ranks(family)
        count = len(ranks)
        nothing = (1.0,) + (0.0,) * (count - 1)
        same = np.eye(count)[:, None, :]
        above = np.triu(np.ones((count, count)), 1)[:, None, :]
        stages = []
        for parent in family.parents:
            listed = self.effects.get(parent.key, {})
            effects = np.array([listed.get(key, nothing) for key in parent.state_keys])
            by_rank = above * effects + same * effects.cumsum(axis=1)
            stages.append(np.ascontiguousarray(by_rank[ranks][:, :, ranks]))
        return stages

    def _ranks(self, family: Family) -> list[int]:
        rank_of = {key: rank for rank, key in enumerate(self.levels)}
        return [rank_of[key] for key in family.node.state_keys]

    def follow(self, change: FamilyChange) -> NoisyMax:
        keys = change.new.node.state_keys
        kept = [key for key in self.levels if key in keys]
        added = [key for key in keys if key not in self.levels]

        def carried(effect: Effect) -> Effect:
            # A deleted level's share passes to the next milder one, so causes stay independent.
            shares = [0.0] * len(keys)
            rank = -1
            for key, share in zip(self.levels, effect, strict=True):
                rank += key in kept
                shares[max(rank, 0)] += share
            return tuple(shares)

        effects = {
            parent.key: {
                key: carried(effect)
                for key, effect in self.effects[parent.key].items()
                if key in parent.state_positions
            }
            for parent in change.new.parents
            if parent.key in self.effects
        }
        return NoisyMax((*kept, *added), carried(self.leak), effects)

    def rekeyed(self, mapping: Mapping[NodeKey, NodeKey]) -> NoisyMax:
        return replace(self, effects={mapping.get(k, k): each for k, each in self.effects.items()})

    def validate(self, family: Family) -> None:
        label = family.node.label
        limits.check_cell_count(label, len(self.levels) ** 2 * sum(family.parent_sizes))
        parents = {parent.key: parent.state_positions.keys() for parent in family.parents}
        if sorted(self.levels) != sorted(family.node.state_keys) or any(
            key not in parents or not listed.keys() <= parents[key]
            for key, listed in self.effects.items()
        ):
            raise ModelError(f"The noisy gate “{label}” does not fit its states and parents.")
        for effect in (self.leak, *(e for each in self.effects.values() for e in each.values())):
            if not (
                len(effect) == len(self.levels)
                and all(0 <= share <= 1 + ROW_TOLERANCE for share in effect)
                and abs(math.fsum(effect) - 1) <= ROW_TOLERANCE
            ):
                raise ModelError(
                    f"The noisy gate “{label}” has a row that is not a set of probabilities "
                    "summing to 1."
                )
