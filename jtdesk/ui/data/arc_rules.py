"""Stating the tiers and the fixed and forbidden arcs, and remembering them for each model."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from jtdesk.analysis.structure.constraints import Arc, ArcRules, has_table
from jtdesk.model.errors import JtdeskError
from jtdesk.model.identity import identity_of
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.ui.data.controls import strip
from jtdesk.ui.settings import remember, setting
from jtdesk.ui.widgets.grid import Cell, ReadOnlyGrid
from jtdesk.ui.widgets.headings import Heading
from jtdesk.ui.widgets.layouts import below, hbox, vbox
from jtdesk.ui.widgets.picker import Choice, Picker
from jtdesk.ui.widgets.plain_text import button, label
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.windows import Dialog

_TIERS = "No arc leads back to an earlier tier: say, causes 1 and symptoms 2."
_ARCS = "A fixed arc is always there, and a forbidden one never."
_KEPT = (
    "These rules stay on this computer, and are not saved with the model. Anyone else who opens it "
    "searches without them, and may get other arcs."
)
_FEWEST_TIERS = 4


def _place(network: Network) -> str:
    return f"arc_rules/{identity_of(network).encode().hex()[:80]}"


def kept_rules(network: Network) -> ArcRules:
    try:
        fixed, forbidden, tiers = json.loads(setting(_place(network), ""))
        arcs = (frozenset((parent, child) for parent, child in it) for it in (fixed, forbidden))
        return ArcRules(next(arcs), next(arcs), dict(tiers))
    except (ValueError, TypeError):
        return ArcRules()


def keep_rules(network: Network, rules: ArcRules) -> None:
    remember(
        _place(network), json.dumps([[*rules.fixed], [*rules.forbidden], [*rules.tiers.items()]])
    )


class _Options(ReadOnlyGrid):
    """Each row has one of a few options. Enter or Space takes the next."""

    def __init__(self, name: str, pick: Callable[[int, int], object]) -> None:
        super().__init__(name, self._click, row_padding=8)
        self._pick, self._chosen = pick, list[int]()
        self.horizontalHeader().setStretchLastSection(False)

    def present(self, headings: Sequence[Heading], names: list[str], chosen: list[int]) -> None:
        def cell(row: int, column: int) -> Cell:
            if not column:
                return Cell(names[row])
            if chosen[row] == column - 1:
                return Cell("", "accent", "radiobox-marked", tip="Chosen")
            return Cell("", "arc", "radiobox-blank")

        self._chosen = chosen
        self.refill(headings, len(names), cell)

    def _click(self, row: int, column: int) -> None:
        following = (self._chosen[row] + 1) % (len(self.cells.headings) - 1)
        if column:
            self._pick(row, following if column < 0 else column - 1)
            self.setCurrentIndex(self.cells.index(row, max(column, 0)))


class RulesDialog(Dialog):
    def __init__(
        self, parent: QWidget, network: Network, rules: ArcRules, done: Callable[[ArcRules], object]
    ) -> None:
        super().__init__(parent, "Rules for arcs")
        self._network, self.rules, self._done = network, rules, done
        self._nodes = [node for node in network.nodes if has_table(node)]
        present = (arc for arc in network.arcs() if has_table(network.node(arc[1])))
        self._arcs = list(dict.fromkeys([*sorted(rules.fixed | rules.forbidden), *present]))
        self.tiers, self.arcs = _Options("Tiers", self._set_tier), _Options("Arcs", self._set_arc)
        groups = button("Use the diagram’s groups, top to bottom", self._use_groups, "link")
        groups.setEnabled(bool(network.diagram.groups))
        self._others = [
            button("Fix another…", lambda: self._ask_arc(1), "link"),
            button("Forbid another…", lambda: self._ask_arc(2), "link"),
        ]
        left = label(_TIERS, wraps=True), (self.tiers, 1), strip(groups, None)
        right = label(_ARCS, wraps=True), (self.arcs, 1), strip(*self._others, None)
        self.fault = label("", "strong", wraps=True)
        buttons = self.button_box("Use these rules", self._finish)
        sides = hbox((vbox(*left), 1), (vbox(*right), 1), spacing=24)
        foot = label(_KEPT, "muted", wraps=True), strip((self.fault, 1), buttons)
        vbox((sides, 1), *foot, on=self, margins=16, spacing=10)
        self.resize(scaled(980), scaled(520))
        self._show(rules)

    def _show(self, rules: ArcRules) -> None:
        self.rules, node = rules, self._network.node
        self.fault.setText("")
        count = max([_FEWEST_TIERS - 1, *rules.tiers.values()]) + 1
        numbers = (Heading(f"{at or 'Any'}", width=40 if at else 48) for at in range(count + 1))
        self.tiers.present(
            [Heading("Tier of", width=140, stretches=True), *numbers],
            [each.label for each in self._nodes],
            [rules.tiers.get(each.key, 0) for each in self._nodes],
        )
        options = (
            Heading("Free", width=54),
            Heading("Fixed", width=58),
            Heading("Forbidden", width=88),
        )
        self.arcs.present(
            [Heading("Arc", width=140, stretches=True), *options],
            [f"{node(parent).label} → {node(child).label}" for parent, child in self._arcs],
            [1 if arc in rules.fixed else 2 * (arc in rules.forbidden) for arc in self._arcs],
        )

    def _set_tier(self, row: int, tier: int) -> None:
        tiers = self.rules.tiers | {self._nodes[row].key: tier}
        self._show(replace(self.rules, tiers={key: each for key, each in tiers.items() if each}))

    def _set_arc(self, row: int, option: int) -> None:
        self._show(self.rules.ruling(self._arcs[row], (None, True, False)[option]))

    def _use_groups(self) -> None:
        diagram = self._network.diagram

        def height(nodes: frozenset[NodeKey]) -> float:
            return sum(diagram.positions.get(key, (0, 0))[1] for key in nodes) / len(nodes)

        groups = sorted((group.nodes for group in diagram.groups), key=height)
        tiers = {key: tier for tier, nodes in enumerate(groups, 1) for key in nodes}
        own = {node.key: tiers[node.key] for node in self._nodes if node.key in tiers}
        self._show(replace(self.rules, tiers=own))

    def _ask_arc(self, option: int, parent: NodeKey | None = None) -> None:
        def pick(key: NodeKey) -> None:
            if parent is None:
                self._ask_arc(option, key)
            else:
                self._list((parent, key), option)

        prompt = "From" if parent is None else f"From {self._network.node(parent).label} to"
        choices = [Choice(node.label, node.key) for node in self._nodes if node.key != parent]
        Picker(self, below(self._others[option - 1]), prompt, choices, pick)

    def _list(self, arc: Arc, option: int) -> None:
        self._arcs = list(dict.fromkeys([arc, *self._arcs]))
        self._set_arc(0, option)
        self.arcs.scrollToTop()

    def _finish(self) -> None:
        try:
            self.rules.check(self._network)
        except JtdeskError as error:
            self.fault.setText(str(error))
        else:
            self.accept()
            self._done(self.rules)
