"""The ways to define a node, each with its form. A new recipe needs a line here."""

from typing import Any, NamedTuple

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.editing.kinds import redefine_utility
from jtdesk.document.editing.tables import make_plain
from jtdesk.document.message import Message, Tone
from jtdesk.model.decisions.decision import Decision
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.edits.continuous import make_continuous
from jtdesk.model.edits.numbers import define
from jtdesk.model.network import Network
from jtdesk.model.node import Definition, Family, NodeKind
from jtdesk.model.recipes.deterministic import Deterministic
from jtdesk.model.recipes.formula.distributions import special
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.interpolated import Interpolated
from jtdesk.model.recipes.logic import Logic
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.published.diagnostic_test import DiagnosticTest
from jtdesk.model.recipes.published.failure_rate import FailureRate
from jtdesk.model.recipes.published.measurement import Measurement
from jtdesk.model.recipes.published.risk_factors import RiskFactors
from jtdesk.model.recipes.ranked import Ranked
from jtdesk.model.recipes.recipe import Recipe
from jtdesk.model.table import Table
from jtdesk.ui.recipes.forms.deterministic import DeterministicForm
from jtdesk.ui.recipes.forms.form import Form
from jtdesk.ui.recipes.forms.logic import LogicForm
from jtdesk.ui.recipes.forms.noisy_max import NoisyMaxForm
from jtdesk.ui.recipes.forms.published import PublishedForm
from jtdesk.ui.recipes.forms.weighted import InterpolatedForm, RankedForm


class DefinitionKind(NamedTuple):
    purpose: str
    form: type[Form[Any]] | None = None
    """A table and a formula have editors of their own."""


KINDS: dict[type[Definition], DefinitionKind] = {
    Table: DefinitionKind("a number for every row and state"),
    DiagnosticTest: DefinitionKind("sensitivity and specificity, or a 2 × 2 table", PublishedForm),
    RiskFactors: DefinitionKind("a baseline risk and odds ratios", PublishedForm),
    Measurement: DefinitionKind("median and quartiles, or mean and SD", PublishedForm),
    FailureRate: DefinitionKind("a rate or MTBF, and a time", PublishedForm),
    NoisyMax: DefinitionKind("causes that can each bring it about", NoisyMaxForm),
    Logic: DefinitionKind("AND, OR, NOT or k of n", LogicForm),
    Deterministic: DefinitionKind("one certain state in each row", DeterministicForm),
    Ranked: DefinitionKind("low to high, from weighted parents", RankedForm),
    Interpolated: DefinitionKind("between a best and a worst case", InterpolatedForm),
    Formula: DefinitionKind("conditions, arithmetic and distributions"),
    UtilityTable: DefinitionKind("a number for each outcome"),
    UtilityFormula: DefinitionKind("conditions, arithmetic, or weights on other utilities"),
    Decision: DefinitionKind("the best option is worked out"),
}


def selected_family(document: Document) -> Family | None:
    network, key = document.network, document.selection.table_node
    return None if key is None or network.is_undirected else network.family(key)


def kind_of(family: Family) -> DefinitionKind:
    return KINDS[type(family.node.definition)]


def becomes_number(document: Document, kind: type[Definition]) -> bool:
    """Whether it makes the selected node continuous. Only a blank node loses nothing by that."""
    family = selected_family(document)
    if kind is not Measurement or family is None or kind.suits(family):
        return False
    table, network = family.node.definition, document.network
    is_used = network.children[family.node.key] or family.node.cause_states
    return isinstance(table, Table) and not (table.status.any() or is_used or network.timeline)


def get_ready(document: Document) -> None:
    """Import in the background what some recipes need, while the user is choosing."""
    document.start(Priority.FILE, "", lambda _: special(), lambda _: None)


def choose(document: Document, kind: type[Definition]) -> None:
    """Define the selected node in another way."""
    family = selected_family(document)
    if family is None or kind is type(family.node.definition):
        return
    node = family.node
    if node.kind is NodeKind.UTILITY:
        redefine_utility(document, node.key)
        return
    if not issubclass(kind, Recipe):
        make_plain(document, node.key)
        return
    title, old = kind.title(node), node.definition
    is_new_number = becomes_number(document, kind)

    def edit(network: Network) -> Network:
        network = make_continuous(network, node.key) if is_new_number else network
        return define(network, node.key, kind.for_family(network.family(node.key)))

    is_made = document.edit(f"Define {node.label} as {title}", edit)
    if is_made and (not isinstance(old, Table) or old.status.any()):
        what = "table" if isinstance(old, Table) else "earlier recipe"
        text = f"“{node.label}” is now worked out as {title}, in place of its {what}."
        document.tell(Message(text, Tone.NOTE, remedy="undo"))
