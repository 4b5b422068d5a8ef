"""Named parameters, and the numbers that follow them.

Definitions keep plain numbers, and a node notes the expression behind some of them. An expression
counts only while its number has its value, so no other edit can leave a false one in use.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from jtdesk.model.carried_expressions import is_same_number
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.errors import ModelError
from jtdesk.model.named_parameter import NamedParameter, NamedValues
from jtdesk.model.names import loose, unused
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey
from jtdesk.model.recipes.formula.arithmetic import RESERVED, evaluate, names_in, with_name_replaced
from jtdesk.model.recipes.formula.tokens import FormulaError, name_text, split
from jtdesk.model.table import Table

_LONGEST_NAME = 100


class Use(NamedTuple):
    node: NodeKey
    position: int | None
    """Among the definition's `typed_numbers`, or None in a formula."""


def expressions_of(family: Family, named: NamedValues) -> dict[int, str]:
    """Those that are in force, by position."""
    if not (noted := family.node.expressions):
        return {}
    numbers, values = family.node.definition.typed_numbers(family), {}
    for text in set(noted.values()):
        with suppress(FormulaError):
            values[text] = evaluate(text, named)
    return {
        at: text
        for at, text in sorted(noted.items())
        if 0 <= at < len(numbers) and text in values and is_same_number(numbers[at], values[text])
    }


def names_used(node: Node) -> set[str]:
    """The `loose` names of the parameters that the node needs."""
    return set(node.definition.free_names).union(*map(names_in, set(node.expressions.values())))


def uses(network: Network) -> dict[str, list[Use]]:
    """Of each parameter, by its name."""
    found: dict[str, list[Use]] = {name: [] for name in network.named_values}
    for node in network.defined_nodes if found else ():
        for name in node.definition.free_names & found.keys():
            found[name].append(Use(node.key, None))
        if node.expressions:
            for at, text in expressions_of(network.family(node.key), network.named_values).items():
                for name in names_in(text):
                    found[name].append(Use(node.key, at))
    return {each.name: found[loose(each.name)] for each in network.parameters}


def describe_number(family: Family, position: int | None) -> str:
    """Which of its node's numbers this is, such as "yes when Flu = no"."""
    node = family.node
    if position is None:
        return "the formula"
    if not isinstance(node.definition, Table | UtilityTable):
        return node.definition.parameters(family)[position].label
    row, column = divmod(position, len(node.states))
    given = family.conditions(row)
    return node.states[column].label + (given and f" when {given}")


def with_expressions(network: Network, key: NodeKey, texts: Mapping[int, str]) -> Network:
    """Note what some of the node's numbers came from. An empty text leaves a plain number."""
    node = network.node(key)
    if not node.expressions and not any(texts.values()):
        return network
    noted = Family(
        replace(node, expressions={**node.expressions, **texts}), network.family(key).parents
    )
    kept = expressions_of(noted, network.named_values)
    return with_nodes(network, [replace(node, expressions=kept)])


def check_parameter(parameter: NamedParameter, others: Iterable[NamedParameter]) -> None:
    name = parameter.name
    if not name[:1].isalpha() or len(name) > _LONGEST_NAME or name != " ".join(name.split()):
        raise ModelError(
            f"A parameter's name starts with a letter, and has up to {_LONGEST_NAME} characters."
        )
    if loose(name) in RESERVED:
        raise ModelError(f"“{name}” has a meaning in formulas. Choose another name.")
    if any(loose(each.name) == loose(name) for each in others):
        raise ModelError(f"There already is a parameter called “{name}”.")
    if not math.isfinite(parameter.value):
        raise ModelError(f"The value of “{name}” is not a finite number.")


def _check_name(network: Network, parameter: NamedParameter, old_name: str = "") -> None:
    check_parameter(parameter, (each for each in network.parameters if each.name != old_name))
    if loose(parameter.name) in _node_names(network):
        raise ModelError(f"A node is called “{parameter.name}”. Choose another name.")


def _node_names(network: Network) -> set[str]:
    return {loose(name) for node in network.nodes for name in (node.name, node.label)}


def add_parameter(network: Network, parameter: NamedParameter) -> Network:
    """Formulas that were waiting for this name start to work."""
    _check_name(network, parameter)
    result = replace(network, parameters=(*network.parameters, parameter))
    return _reworked(network, result, {loose(parameter.name)})


def with_values(network: Network, values: Mapping[str, float]) -> Network:
    """Change parameters, by name, and all that uses them. Raises ModelError if some cannot."""
    changed = (
        replace(each, value=values.get(each.name, each.value)) for each in network.parameters
    )
    result = replace(network, parameters=tuple(changed))
    try:
        return _reworked(network, result, set(map(loose, values)))
    except ModelError as error:
        first = next(each for each in result.parameters if each.name in values)
        raise ModelError(f"“{first.name}” cannot be {first.with_unit()}. {error}") from None


def change_parameter(network: Network, name: str, new: NamedParameter) -> Network:
    """Give it another name, value, unit or source."""
    if new.name != name:
        _check_name(network, new, name)
    old = next(each for each in network.parameters if each.name == name)
    listed = (replace(new, value=old.value) if p is old else p for p in network.parameters)
    result = replace(network, parameters=tuple(listed))
    if new.name != name:
        result = _rewritten(result, name, name_text(new.name))
    return result if new.value == old.value else with_values(result, {new.name: new.value})


def remove_parameter(network: Network, name: str) -> Network:
    """Its value takes its place, so no belief moves."""
    gone = next(each for each in network.parameters if each.name == name)
    number = gone.text(digits=15)
    result = replace(network, parameters=tuple(p for p in network.parameters if p is not gone))
    return _rewritten(result, name, f"({number})" if gone.value < 0 else number)


def _rewritten(network: Network, name: str, text: str) -> Network:
    """With other text wherever the name stands."""

    def rewritten(node: Node) -> Node:
        new = {
            old: "".join(token.text for token in with_name_replaced(split(old), loose(name), text))
            for old in set(node.expressions.values())
        }
        kept = {at: new[old] for at, old in node.expressions.items() if names_in(new[old])}
        definition = node.definition.with_name_replaced(loose(name), text)
        return replace(
            node, definition=definition.with_named(network.named_values), expressions=kept
        )

    return with_nodes(
        network, [rewritten(n) for n in network.nodes if loose(name) in names_used(n)]
    )


def _reworked(
    old: Network, new: Network, names: Collection[str], skipped: Collection[NodeKey] = ()
) -> Network:
    """`new`, with the users of these parameters at its values."""
    users = (node for node in new.nodes if not names_used(node).isdisjoint(names))
    families = (new.family(node.key) for node in users if node.key not in skipped)
    nodes = [evaluated(f, expressions_of(f, old.named_values), new.named_values) for f in families]
    return with_nodes(new, nodes)


def evaluated(family: Family, expressions: Mapping[int, str], named: NamedValues) -> Node:
    """The family's node, with its formula and these expressions at these values."""
    node, old = family.node, family.node.definition
    try:
        definition = old.with_named(named)
        values = {text: evaluate(text, named) for text in set(expressions.values())}
        if numbers := {at: values[text] for at, text in expressions.items()}:
            _check_ranges(family, expressions, numbers)
            definition = definition.with_typed(family, numbers)
            definition.validate(family)
        if definition.problem is not None and old.problem is None:
            raise ModelError(definition.problem)
    except ModelError as error:
        raise ModelError(f"In “{node.label}”: {error}") from None
    return replace(node, definition=definition, expressions=dict(expressions))


def _check_ranges(family: Family, texts: Mapping[int, str], numbers: Mapping[int, float]) -> None:
    if isinstance(family.node.definition, UtilityTable):
        return
    own = family.node.definition.parameters(family)
    for at, value in numbers.items():
        low, high = (own[at].low, own[at].high) if own else (0, 1)
        if not low <= value <= high:
            write = (
                (lambda x: f"{100 * x:.6g}%")
                if not own or own[at].is_probability
                else "{:g}".format
            )
            limit = f"more than {write(high)}" if value > high else f"less than {write(low)}"
            raise ModelError(
                f"{texts[at]} would be {write(value)}, but “{describe_number(family, at)}” "
                f"cannot be {limit}."
            )


def with_parameters_for(network: Network, clipping: Network) -> tuple[Network, Network]:
    """The model with the clipping's parameters, and the clipping under their names there.

    One whose name has another value in the model gets a name of its own, so no number changes.
    """
    for parameter in clipping.parameters:
        taken = {*network.named_values, *clipping.named_values, *_node_names(network)}
        known = network.named_values.get(loose(parameter.name))
        if known == parameter.value:
            continue
        if known is not None or loose(parameter.name) in _node_names(network):
            ending = unused(loose(parameter.name), taken, " ").rpartition(" ")[2]
            renamed = replace(parameter, name=f"{parameter.name[: _LONGEST_NAME - 6]} {ending}")
            clipping, parameter = change_parameter(clipping, parameter.name, renamed), renamed
        network = add_parameter(network, parameter)
    return network, clipping


def parameters_of(network: Network, nodes: Iterable[Node]) -> tuple[NamedParameter, ...]:
    """Those that these nodes need."""
    names = set[str]().union(*map(names_used, nodes)) if network.parameters else set()
    return tuple(each for each in network.parameters if loose(each.name) in names)


def with_parameters_taken(
    network: Network, taken: Iterable[NamedParameter], leaving: Collection[NodeKey]
) -> Network:
    """With these parameters as given. Their users follow, but for nodes about to be replaced."""
    listed = {loose(each.name): each for each in (*network.parameters, *taken)}
    result = replace(network, parameters=tuple(listed.values()))
    changed = dict(result.named_values.items() - network.named_values.items())
    return _reworked(network, result, changed, leaving)
