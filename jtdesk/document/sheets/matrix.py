"""The open model as a fault matrix: what each cell shows, and entering text in cells."""

from collections import defaultdict
from collections.abc import Mapping

from jtdesk.document.document import Document
from jtdesk.document.sheets.importing import placed
from jtdesk.files.cases.numbers import split_cost
from jtdesk.files.sheets import nodes, values
from jtdesk.files.sheets.any_fault import any_fault, over_all_faults
from jtdesk.files.sheets.content import COSTS, EXAMPLE_STRENGTH, TICK, Role, Value
from jtdesk.files.sheets.headings import hours_per, tidy
from jtdesk.files.sheets.import_record import read_record
from jtdesk.files.sheets.merge import set_up
from jtdesk.files.sheets.nodes import Field, value_of, with_cells
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.named_parameters import with_expressions
from jtdesk.model.edits.nodes import add_node
from jtdesk.model.errors import JtdeskError, ModelError
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.numeric_states import number_text
from jtdesk.model.recipes.formula.tokens import UnknownNameError
from jtdesk.text.phrases import excerpt
from jtdesk.text.probabilities import Scale, is_number
from jtdesk.text.typed_numbers import is_expression, read_amount, read_probability
from jtdesk.text.typed_states import read_number

FAULT_COLUMNS = Role.PROBABILITY, Role.REPAIR_COST
SYMPTOM_ROWS = Role.LEAK, Role.CHECK_COST

CellIndex = tuple[int, int]


class Matrix:
    """A row for each fault and a column for each symptom, and one more of each for a new one."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.rows: list[Node | Role] = [*SYMPTOM_ROWS, *nodes.faults_of(network)]
        self.columns: list[Node | Role] = [*FAULT_COLUMNS, *nodes.symptoms_of(network)]

    def target(self, row: int, column: int) -> tuple[Node, Field] | None:
        """What the cell is about, if anything."""
        if row >= len(self.rows) or column >= len(self.columns):
            return None
        match self.rows[row], self.columns[column]:
            case Node() as fault, Node() as symptom:
                return symptom, fault.key
            case (Node() as node, Role() as role) | (Role() as role, Node() as node):
                return node, Role.RATE if role is Role.PROBABILITY and nodes.rate_of(node) else role
        return None

    def name(self, row: int, column: int) -> str:
        pair = self.rows[row], self.columns[column]
        return ", ".join(each.label if isinstance(each, Node) else each.value for each in pair)

    def value(self, row: int, column: int) -> Value | None:
        target = self.target(row, column)
        return value_of(self.network, *target) if target else None

    def expression(self, row: int, column: int) -> str:
        """What the cell's number follows, if anything."""
        target = self.target(row, column)
        if target is None or not target[0].expressions:
            return ""
        position = nodes.position_of(self.network.family(target[0].key), target[1])
        return "" if position is None else target[0].expressions.get(position, "")

    def text(self, row: int, column: int) -> str:
        """With every digit, so that entering it changes nothing."""
        target, followed = self.target(row, column), self.expression(row, column)
        if target and followed:
            return f"{followed}/h" if target[1] is Role.RATE else followed
        return self.number_text(row, column)

    def number_text(self, row: int, column: int) -> str:
        if (target := self.target(row, column)) is None:
            return ""
        value = value_of(self.network, *target)
        if value is None or isinstance(value, str):
            return value or ""
        if target[1] is Role.RATE:
            return f"{value!r}/h"
        return number_text(value) if target[1] in COSTS else Scale.PERCENT.exact(value)

    def shown(self, row: int, column: int) -> tuple[str, str]:
        """The text, and the name of its colour. An example number is marked with a tilde."""
        if (target := self.target(row, column)) is None:
            return "", "text"
        (node, field), value = target, self.value(row, column)
        if reason := nodes.why_fixed(node, field):
            return reason, "muted"
        if value == TICK:
            return f"~{Scale.PERCENT.shown(EXAMPLE_STRENGTH)}", "warning"
        if value is None and field is Role.LEAK and (gate := nodes.gate_of(node)):
            return f"~{Scale.PERCENT.shown(gate.leak[1])}", "warning"
        if not isinstance(value, float | int):
            return ("?", "warning") if field is Role.PROBABILITY else ("", "text")
        if field in COSTS:
            return number_text(value), "text"
        text = f"{value:.3g}/h" if field is Role.RATE else Scale.PERCENT.shown(value)
        followed = self.expression(row, column)
        return (f"{text} = {followed}", "accent") if followed else (text, "text")

    def chances(self, texts: Mapping[CellIndex, str]) -> list[str]:
        """Those of the texts that are for probabilities."""
        targets = ((self.target(*cell), text) for cell, text in texts.items())
        return [*{text for each, text in targets if each and each[1] not in (*COSTS, Role.RATE)}]

    def entered(self, texts: Mapping[CellIndex, str], scale: Scale) -> Network:
        """All or nothing. `scale` is that of bare numbers."""
        network = self.network
        changes: dict[NodeKey, dict[Field, Value | None]] = defaultdict(dict)
        links: dict[tuple[NodeKey, Field], tuple[CellIndex, str]] = {}
        has_words = any(text[:1].isalpha() for text in texts.values())
        words = read_record(network.sheet if has_words else "").choices.words
        for cell, text in texts.items():
            if (target := self.target(*cell)) is None or text == self.text(*cell):
                continue
            try:
                field, value, followed = self._read(
                    target[1], text, scale, words.get(Role.STRENGTH, {})
                )
            except UnknownNameError as error:
                said = f"{self.name(*cell)}: {error}"
                raise UnknownNameError(said, error.span, error.name) from None
            except JtdeskError as error:
                raise ModelError(f"{self.name(*cell)}: {error}") from None
            changes[target[0].key][field] = value
            if followed or self.expression(*cell):
                links[target[0].key, field] = cell, followed
        network = with_cells(network, changes, nodes.mission_time(network))
        for (key, field), (cell, followed) in links.items():
            if (position := nodes.position_of(network.family(key), field)) is not None:
                network = with_expressions(network, key, {position: followed})
            elif followed:
                raise ModelError(
                    f"{self.name(*cell)}: to follow {followed} here, type it in the node's recipe."
                )
        return network

    def _read(
        self, field: Field, text: str, scale: Scale, words: Mapping[str, float]
    ) -> tuple[Field, Value | None, str]:
        """Which number the text gives, its value, and the expression that it is to follow."""
        role = field if isinstance(field, Role) else Role.STRENGTH
        if not text or values.is_blank(text, role):
            return field, None, ""
        if role in COSTS:
            (number, unit), own = split_cost(text), self.network.cost_unit
            if loose(text) in self.network.named_values:
                raise ModelError("A cost is a plain number, and cannot follow a parameter.")
            if not own.casefold().startswith(unit.casefold()):
                raise ModelError(f"Type the number alone. Costs are in {own or 'no unit'}.")
            if (cost := read_number(number)) < 0:
                raise ModelError("A cost must be zero or more.")
            return field, cost, ""
        if role in (Role.PROBABILITY, Role.RATE):
            number, unit = values.split_rate(text)
            if period := hours_per(unit):
                return Role.RATE, read_number(number) / period, ""
            amount, _, unit = text.rpartition("/")
            if is_expression(amount) and (period := hours_per(f"/{unit}")):
                per_hour = amount if period == 1 else f"({amount})/{number_text(period)}"
                rate = read_amount(per_hour, self.network)
                return Role.RATE, rate.value, rate.expression
            if role is Role.RATE and not text.endswith("%"):
                raise ModelError("Type a rate with its unit, such as 2e-5/h, or a percentage.")
            field = Role.PROBABILITY
        word = tidy(text)
        value = words.get(word, values.usual_value(word, role))
        is_word = value is not None and loose(text) not in self.network.named_values
        if role is Role.STRENGTH and is_word and not is_number(text):
            return field, value, ""
        if is_expression(text):
            typed = read_probability(text, scale, self.network)
            return field, typed.value, typed.expression
        return field, float(scale.parse(text)), ""


def add(document: Document, name: str, is_fault: bool) -> bool:
    def edit(network: Network) -> Network:
        if tidy(name) in {tidy(node.label) for node in network.nodes}:
            raise ModelError(f"There already is a node called {excerpt(name)}.")
        new = add_node(network, name)
        new = with_nodes(new, [set_up(new.nodes[-1], is_fault)])
        return placed(over_all_faults(new, any_fault(network)))

    return document.edit("Add fault" if is_fault else "Add symptom", edit)
