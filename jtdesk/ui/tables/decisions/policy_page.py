"""A decision's options, and its policy as sentences and as a table."""

import math

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit

from jtdesk.document.beliefs.answer import Answer
from jtdesk.document.document import Document
from jtdesk.document.editing import states
from jtdesk.document.message import Message
from jtdesk.document.update import Update
from jtdesk.model.change import Change, compare
from jtdesk.model.network import Network
from jtdesk.model.node import Family
from jtdesk.model.strategy import Policy
from jtdesk.text.phrases import joined, percent
from jtdesk.text.policies import either, policy_sentences
from jtdesk.text.typed_states import names_text, read_names
from jtdesk.text.utilities import utility_text, utility_texts
from jtdesk.ui.tables.decisions.page import NodePage
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.grid import Cell, FittedGrid
from jtdesk.ui.widgets.headings import Heading
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.plain_text import button
from jtdesk.ui.widgets.text_size import scaled

_COLUMN_WIDTH, _MOST_SENTENCES = 72, 40
_WITHOUT_CHECKS = "If no further check is made first (Diagnosis tells whether one is worth it):"
_NO_POLICY = "There is no policy until the beliefs can be worked out."
_OFTEN = Heading("How often", True, "The chance of this row, if every decision is the best one.")


class PolicyPage(NodePage):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Options")
        self.field.setToolTip("Type the options with commas between them.")
        self.sentences = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.sentences.setAccessibleName("Policy in sentences")
        self.sentences.setObjectName("sentences")
        self.sentences.setMinimumHeight(40)
        self.grid = FittedGrid("Policy")
        self._flip, self._prefers_table = button("", self._turn), False
        self._flip.setToolTip("There is no room for the sentences and the table side by side.")
        self._shown: object = None
        Intercept(self.field, QEvent.Type.FocusIn, lambda _: self.field.selectAll())
        self.setFocusProxy(self.field)
        bar = hbox((self.heading, 3), "Options", (self.field, 2), self._flip)
        body = hbox((self.sentences, 2), (self.grid, 3), spacing=14)
        vbox(bar, (body, 1), on=self, margins=0, spacing=6)
        document.listen(self._follow_beliefs)

    def follow(self, family: Family | None) -> None:
        super().follow(family)
        if family is not None:
            known = joined([each.label for each in family.parents])
            self.heading.set_heading(family.node.label, known and f"known when deciding: {known}")
            self.field.show_value(names_text([state.label for state in family.node.states]))
            self._show_policy(family)

    def enter(self, family: Family, text: str) -> bool:
        if len(names := read_names(text)) < 2:
            self.document.tell(Message("Type two options or more, with commas between them."))
            return False
        states.set_names(self.document, family.node.key, names)
        return True

    def _follow_beliefs(self, update: Update) -> None:
        if Update.BELIEFS in update and self.family is not None and self.isVisible():
            self._show_policy(self.family)

    def _show_policy(self, family: Family) -> None:
        document, key = self.document, self.document.address(family.node.key)
        answer = document.answer
        if self._shown == (shown := (answer, family, document.network.nodes)):
            return
        self._shown = shown
        network = _network_of(answer, document.network) if answer else None
        strategy = answer.beliefs.strategy if answer else None
        self.grid.empty()
        if strategy is None or network is None or key not in strategy.policies:
            lines = [_NO_POLICY] if document.problem else []
        elif not network.utilities:
            lines = ["Add a utility (+ Node ▾) to say how good each outcome is."]
        else:
            policy, taken = strategy.policies[key], strategy.options[key].taken
            if taken is None:
                lines = policy_sentences(network, policy, _MOST_SENTENCES)
                if any(node.check for node in network.nodes):
                    lines = [_WITHOUT_CHECKS, *lines]
                self._fill(network, policy)
            else:
                option = either(network.node(key), [taken])
                lines = [f"You have taken {option}. Retract it to see the best policy."]
            if document.network.is_timed(family.node):
                lines.insert(0, f"{network.node(key).label}:")
            total = utility_text(strategy.expected_utility, network.utility_unit)
            lines += ["", f"Expected utility in all: {'' if strategy.exact else '≈'}{total}."]
            if family.node.key in document.provisional:
                lines.append("This is provisional: some tables are not finished.")
        self.sentences.setPlainText("\n".join(lines))
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        columns = len(self.grid.cells.headings)
        has_room = scaled(_COLUMN_WIDTH) * columns <= 0.6 * self.width()
        is_flipped = self._prefers_table and not has_room
        self.grid.setVisible(columns > 0 and (has_room or is_flipped))
        self.sentences.setVisible(not is_flipped)
        self._flip.setText("See sentences" if is_flipped else "See table")
        self._flip.setVisible(not has_room)

    def _turn(self) -> None:
        self._prefers_table = not self._prefers_table
        self._arrange()

    def _fill(self, network: Network, policy: Policy) -> None:
        node, rows, unit = network.node(policy.decision), policy.rows, network.utility_unit
        family = Family(node, tuple(map(network.node, policy.parents)))
        possible, first = np.flatnonzero(rows.is_possible), len(family.parents) + 1
        possible = possible[np.argsort(rows.chances[possible] == 0, kind="stable")]
        headings = [*(Heading(each.label) for each in family.parents), Heading("Choose")]
        tip = "The expected utility of this option."
        headings += [Heading(state.label, True, tip) for state in node.states]

        def cell(line: int, column: int) -> Cell:
            row = int(possible[line])
            if column < first - 1:
                return Cell(family.given(row)[column].label)
            if column < first:
                best = np.flatnonzero(rows.is_best[row]).tolist()
                is_any = len(best) in (0, len(node.states))
                return Cell("any" if is_any else either(node, best, marks=""), is_strong=True)
            if column == first + len(node.states):
                return Cell(percent(float(rows.chances[row])), "muted")
            values, at = rows.utilities[row].tolist(), column - first
            text = "–" if math.isnan(values[at]) else utility_texts(values, unit)[at]
            return Cell(text, "text" if rows.is_best[row, at] else "muted")

        self.grid.fill(headings + [_OFTEN] * (len(possible) > 1), len(possible), cell)


def _network_of(answer: Answer, now: Network) -> Network:
    """The one with the newest names, if its rows are those of the answer."""
    is_alike = not now.timeline and Change.STRUCTURE not in compare(answer.network, now)
    return now if is_alike else answer.network
