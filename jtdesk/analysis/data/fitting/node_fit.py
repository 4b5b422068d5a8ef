"""One node's share in a fit: its numbers, its cases, and its recipe at other values."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from jtdesk.analysis.data.fitting.fitted_values import Estimates, Triplets
from jtdesk.analysis.data.fitting.likelihoods import AnyRecipe, FamilyCases, GateStrengths
from jtdesk.analysis.data.fitting.recipe_numbers import RecipeNumbers, with_definition
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.carried_expressions import is_same_number
from jtdesk.model.edits.named_parameters import evaluated
from jtdesk.model.errors import FindingError, ModelError
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.fit_record import FileLikelihood, FittedNumber
from jtdesk.model.named_parameter import NamedValues
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.arithmetic import names_in
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.table import Table

Likelihood = AnyRecipe | GateStrengths


class NodeFit:
    """A *place* is a number's among those of the whole fit."""

    def __init__(self, network: Network, key: NodeKey, progress: Progress) -> None:
        self.node, self._named_values = network.node(key), network.named_values
        self.numbers = RecipeNumbers(network.family(key), network.named_values)
        self.cases = FamilyCases(self.numbers.family, progress)
        used = self.node.definition.free_names.union(
            *map(names_in, self.numbers.expressions.values())
        )
        self.names = sorted(used & network.named_values.keys())
        self.own: dict[int, int] = {}
        """By place, the position among the recipe's numbers."""
        self.named: dict[int, str] = {}
        self.likelihoods: list[Likelihood] = []
        self.free = np.zeros(0, np.int64)
        self._varied = lru_cache(2)(self._worked_out)

    def recorded(self) -> Iterator[tuple[int, int | str, FittedNumber]]:
        """The numbers of its record that still count, each with its position or its name."""
        own: dict[int | str, float] = {at: each.value for at, each in self.numbers.own.items()}
        named: dict[int | str, float] = {name: self._named_values[name] for name in self.names}
        for place, record in enumerate(self.node.fit.numbers if self.node.fit else ()):
            left = named if record.is_named else own
            found = next((at for at in left if is_same_number(left[at], record.value)), None)
            if found is not None:
                del left[found]
                yield place, found, record

    def release(self, is_free: Flags, estimates: Estimates) -> None:
        """From now on, these numbers vary."""
        self._estimates, self.likelihoods = estimates, []
        own, named = ([at for at in each if is_free[at]] for each in (self.own, self.named))
        self.free = np.array([*own, *named], np.int64)
        is_gate = isinstance(self.node.definition, NoisyMax)
        if is_gate and own:
            positions, family = [self.own[at] for at in own], self.numbers.family
            self.likelihoods.append(GateStrengths(np.array(own), family, positions, estimates))
        if len(rest := self.free[len(own) * is_gate :]):
            self.likelihoods.append(
                AnyRecipe(rest, self.cases, estimates, partial(self.logs, rest))
            )

    def narrow_to(self, counts: Floats) -> None:
        self.cases.narrow_to(counts)
        self._varied.cache_clear()

    def logs(self, places: Integers, point: Floats) -> Floats | None:
        """Of its entries, with the numbers at `places` moved; None if the recipe forbids that."""
        found = self.varied(places, point)
        return found and found[1]

    def varied(self, places: Integers, point: Floats) -> tuple[Family, Floats] | None:
        values = self._estimates.values(point, places).tolist()
        return self._varied(tuple(zip(places.tolist(), values, strict=True)))

    def at(self, point: Floats) -> tuple[Family, Floats]:
        """Its family and the logs of its entries, at a point that the recipe allows."""
        found = self.varied(self.free, point[self.free])
        assert found is not None
        return found

    def family_at(self, use: Family, point: Floats) -> Family:
        """A table keeps the other rows that it has in this use."""
        if not isinstance(self.node.definition, Table):
            return self.at(point)[0]
        values = dict(
            zip(
                self.free.tolist(), self._estimates.values(point[self.free], self.free), strict=True
            )
        )
        return self._with_values(use, values)

    def _worked_out(self, values: tuple[tuple[int, float], ...]) -> tuple[Family, Floats] | None:
        try:
            family = self._with_values(self.numbers.family, dict(values))
            return None if family.node.definition.problem else (family, self.cases.logs(family))
        except (ModelError, FindingError, OverflowError):
            return None

    def _with_values(self, family: Family, values: Mapping[int, float]) -> Family:
        if named := {name: values[at] for at, name in self.named.items() if at in values}:
            every: NamedValues = {**self._named_values, **named}
            family = replace(family, node=evaluated(family, self.numbers.expressions, every))
        own = {position: values[at] for at, position in self.own.items() if at in values}
        return with_definition(family, self.numbers.with_own(family, own)) if own else family

    def summary(self, file: Fingerprint, point: Floats, counts: Floats) -> FileLikelihood:
        numbers, curvature = list[tuple[float, ...]](), list[tuple[int, int, float]]()
        for each in self.likelihoods:
            found = each.quadratic(own := point[each.places], counts)
            entries = Triplets.of(len(numbers) + np.arange(len(own)), found.information)
            curvature += (it for it in zip(*(e.tolist() for e in entries), strict=True) if it[2])
            columns = found.cases, own, found.slopes, each.skews(own, counts)
            numbers += zip(*(column.tolist() for column in columns), strict=True)
        return FileLikelihood(file, tuple(self.free.tolist()), tuple(numbers), tuple(curvature))

    def redundant(self, places: Integers, information: Floats) -> Iterator[int]:
        """Numbers that only do what others do, like the 720 beside the rate in exp(-2e-5*720).

        Whole numbers yield first, as they are seldom estimates, and then those nearest to 1.
        """
        values, sizes = self._estimates.before[places].tolist(), information.diagonal()
        ranks = [(each.is_integer(), -abs(math.log(abs(each) or 1))) for each in values]
        left = information.copy()
        for at in sorted(np.flatnonzero(sizes > 0).tolist(), key=ranks.__getitem__):
            if left[at, at] < 1e-6 * sizes[at]:
                yield int(places[at])
            else:
                left -= np.outer(left[at], left[at]) / left[at, at]
