"""Which numbers of a model are fitted, and writing them back with a record of what they rest on."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from jtdesk.analysis.data.fitting.fitted_values import Estimates
from jtdesk.analysis.data.fitting.node_fit import NodeFit
from jtdesk.analysis.data.fitting.recipe_numbers import RecipeNumbers, is_rule
from jtdesk.analysis.data.shared_definitions import first_member, with_learned
from jtdesk.analysis.sensitivity.parameters import Parameters
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.edits.named_parameters import with_values
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.fit_record import FileLikelihood, Fit, FittedNumber
from jtdesk.model.learned_counts import citing, not_citing
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.recipe_parameter import RecipeParameter
from jtdesk.model.recipes.formula.arithmetic import names_in
from jtdesk.model.recipes.recipe import Recipe
from jtdesk.model.table import Table


class Unknowns:
    """The numbers of all recipes, and the named parameters that chance nodes use."""

    def __init__(
        self,
        network: Network,
        free: Collection[NodeKey],
        kept_parameters: Collection[str] = (),
        only_base_rates: bool = False,
        without: Collection[Fingerprint] = (),
        progress: Progress = UNWATCHED,
    ) -> None:
        """A parameter is free if all its users are. Free nodes forget the files `without`."""
        firsts = (n for n in network.nodes if first_member(network, n.key) == n.key)
        every = (NodeFit(network, n.key, progress) for n in firsts if _may_have_numbers(n))
        self.nodes = [each for each in every if each.names or each.numbers.own]
        self.numbers: list[RecipeParameter] = [
            RecipeParameter(each.name, each.value, each.low, each.high, each.is_probability)
            for each in (Parameters(network).named if network.parameters else ())
        ]
        self.named = {loose(each.label): at for at, each in enumerate(self.numbers)}
        """The place of each, by its `loose` name."""
        self._records = [FittedNumber(True, p.value, p.value, math.nan, None) for p in self.numbers]
        held = {self.named[name] for name in map(loose, kept_parameters) if name in self.named}
        self._known = {each.node.key: self._enter(each) for each in self.nodes}
        self.files = dict(self._known)
        """The earlier ones of each node, with their numbers' places in this fit."""
        learned = {n for n in self.nodes if n.node.key in free and not is_rule(n.node.definition)}
        for each in self.nodes:
            held.update(
                _held(each, only_base_rates) if each in learned else {*each.own, *each.named}
            )
        forgotten, staying = set[int](), {at: at for at in held}
        for key in (each.node.key for each in learned):
            # A number that stays keeps its record, so that the file can still be taken back.
            own = (it.moved(staying) if it.file in without else it for it in self._known[key])
            self.files[key] = [it for it in own if it.told]
            forgotten.update(*(it.told for it in self._known[key] if it.file in without))
        self.forgotten, self.held = sorted(forgotten), held
        self.estimates = Estimates(self.numbers, self._records)
        self.is_free: Flags = ~self.estimates.is_stuck
        self.is_free[list(held)] = False

    def _enter(self, fit: NodeFit) -> list[FileLikelihood]:
        """Give the node's numbers their places."""
        fit.named = {self.named[name]: name for name in fit.names}
        for position, each in fit.numbers.own.items():
            fit.own[len(self.numbers)], worth = position, fit.numbers.worth(position)
            self.numbers.append(each)
            self._records.append(FittedNumber(False, each.value, each.value, math.nan, worth))
        known = {found: place for place, found in (*fit.own.items(), *fit.named.items())}
        places = {}
        for at, found, record in fit.recorded():
            number = self.numbers[known[found]]
            if number.low <= record.before <= number.high:
                places[at] = known[found]
                self._records[known[found]] = record._replace(value=number.value)
        return [each.moved(places) for each in (fit.node.fit or Fit()).files]

    def written(
        self, network: Network, values: Floats, cases: Floats, new: Mapping[NodeKey, FileLikelihood]
    ) -> Network:
        """With the free numbers at these values, which rest on so many cases in all."""
        values, named = np.where(self.is_free, values, self.estimates.now), self.named.values()
        changed = {self.numbers[at].label: float(values[at]) for at in named if self.is_free[at]}
        network = with_values(network, changed) if changed else network
        nodes, files = [], dict(self.files)
        for each in self.nodes:
            node = network.node(key := each.node.key)
            files[key] = [it for it in (*files[key], new.get(key)) if it and it.told]
            if own := {at: position for at, position in each.own.items() if self.is_free[at]}:
                numbers = RecipeNumbers(family := network.family(key), network.named_values)
                recipe = numbers.with_own(
                    numbers.family, {p: float(values[at]) for at, p in own.items()}
                )
                worths = {p: self.estimates.worth[at] + cases[at] for at, p in own.items()}
                node = replace(node, definition=numbers.as_typed(recipe, worths))
                # Another way of stating them may round them.
                typed = RecipeNumbers(replace(family, node=node), network.named_values).own
                for at, position in own.items():
                    values[at] = typed[position].value if position in typed else values[at]
            if len(each.free) or len(files[key]) != len(self._known[key]):
                nodes.append(replace(node, fit=self._record(each, values, files[key])))
        parameters = []
        for it in network.parameters:
            source, place = it.source, self.named.get(loose(it.name), -1)
            for file in _telling(self._known, place):
                source = not_citing(source, file.label)
            for file in _telling(files, place):
                source = citing(source, file.label)
            parameters.append(replace(it, source=source))
        return replace(with_learned(network, nodes), parameters=tuple(parameters))

    def _record(self, fit: NodeFit, values: Floats, files: list[FileLikelihood]) -> Fit | None:
        estimates, told = self.estimates, set[int]().union(*(each.told for each in files))
        moved = (at for at in fit.named if values[at] != estimates.before[at])
        places, numbers = sorted(told.union(moved)), []
        for at in places:
            worth, information = (
                float(estimates.worth[at]),
                np.nan_to_num(estimates.information[at]),
            )
            own = map(float, (values[at], estimates.before[at], information))
            numbers.append(
                FittedNumber._make((at in fit.named, *own, None if math.isnan(worth) else worth))
            )
        order = {place: at for at, place in enumerate(places)}
        return Fit(tuple(numbers), tuple(each.moved(order) for each in files)) if places else None


def fit_source(network: Network, key: NodeKey) -> str:
    """A sentence on the files that some number of the node's recipe still rests on, if any."""
    node = network.node(key)
    if node.fit is None or not _may_have_numbers(node):
        return ""
    valid = {at for at, _, _ in NodeFit(network, key, UNWATCHED).recorded()}
    files = dict.fromkeys(each.file for each in node.fit.files if not valid.isdisjoint(each.told))
    labels = [each.label for each in files]
    start = "Fitted" if len(valid) == len(node.fit.numbers) else "In part fitted"
    return f"{start} to {'; '.join(labels)}." if labels else ""


def _telling(files: Mapping[NodeKey, list[FileLikelihood]], place: int) -> list[Fingerprint]:
    every = (each for own in files.values() for each in own)
    return list(dict.fromkeys(each.file for each in every if place in each.told))


def _may_have_numbers(node: Node) -> bool:
    if isinstance(recipe := node.definition, Table):
        return bool(node.expressions)
    return node.kind is NodeKind.CHANCE and isinstance(recipe, Recipe) and recipe.problem is None


def _held(fit: NodeFit, only_base_rates: bool) -> Iterator[int]:
    """The places of the numbers that stay as they are, although the node is being learned."""

    def is_held(number: RecipeParameter) -> bool:
        return number.is_given or number.is_fixed or (is_narrow and not number.is_baseline)

    is_narrow, numbers = only_base_rates and bool(fit.node.parents), fit.numbers
    yield from (at for at, position in fit.own.items() if is_held(numbers.own[position]))
    names = set(fit.node.definition.free_names if is_narrow else ())
    for position, text in numbers.expressions.items():
        if numbers.all and is_held(numbers.all[position]):
            names |= names_in(text)
    yield from (at for at, name in fit.named.items() if name in names)
