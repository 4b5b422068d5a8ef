"""The preview of how a case file matches the model, in which the user corrects it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt

from jtdesk.files.cases.columns import FAULT, NAMING_CAUSES, SEQUENCE, STEP, UNUSED, WEIGHTS
from jtdesk.files.cases.kept_matching import Answer, Answers, Matching, digest
from jtdesk.files.cases.name_matching import cause_texts
from jtdesk.files.cases.personal_data import may_identify
from jtdesk.files.cases.steps import EACH, EARLIEST
from jtdesk.files.cases.values import UNMATCHED, nearest_state
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKind
from jtdesk.model.numeric_states import named_states
from jtdesk.model.progress import Progress
from jtdesk.ui.data.case_source import ChosenFile, is_read_alike
from jtdesk.ui.data.controls import Chooser, strip
from jtdesk.ui.data.matching_cells import (
    USES,
    answer_text,
    column_cell,
    summary,
    trouble,
    value_cell,
)
from jtdesk.ui.data.tab import FileTab, TabHost, TabJob
from jtdesk.ui.widgets.grid import ReadOnlyGrid
from jtdesk.ui.widgets.headings import Heading
from jtdesk.ui.widgets.layouts import hbox
from jtdesk.ui.widgets.picker import Choice, Picker
from jtdesk.ui.widgets.plain_text import button, plain_tip

if TYPE_CHECKING:
    from jtdesk.files.cases.preview import CasePreview

_MARKS = {"": "as the file shows", ".": "point: 1,234.5", ",": "comma: 1.234,5"}
_ENCODINGS = {
    "": "automatic",
    "utf-8": "Unicode (UTF-8)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
    "mac-roman": "old Macintosh",
}
_FIRST_STEPS: dict[int | str, str] = {
    "": "automatic",
    0: "0",
    1: "1",
    EARLIEST: "the earliest in the file",
    EACH: "each one's earliest row",
}
_COLUMNS = (
    Heading("Column", width=70, stretches=True),
    Heading("Used as", width=100, stretches=True),
)
_NARROW, _WIDE = Heading("Values", width=116), Heading("Values", width=160, stretches=True)
_VALUES = (
    Heading("Value", width=60, stretches=True),
    Heading("Cases", width=66, is_number=True),
    Heading("Read as", width=80, stretches=True),
)
_AS_IT_WAS = "as it was"
_TAKE_BACK = Choice("Take back my choice", _AS_IT_WAS)
_NOTE_LINES = 3
_FAULT_NOTE = (
    "A cause that is named here was present. The other causes count as absent, except any that "
    "could have gone unnoticed, such as a redundant part or a second fault. Those are inferred."
)
_FOREIGN_NOTE = "Open that model. To use them with this one, set “jtdesk model” to “Do not use”."
_NOT_KEPT = "This text could identify someone, so the model does not keep your choice for it."


class MatchingTab(FileTab):
    title = "Case file"
    purpose = (
        "Open a table of cases, with a row for each case and a column for each node. "
        "It can be CSV, Excel, or a case file of Netica, HUGIN or GeNIe."
    )

    def __init__(self, page: TabHost) -> None:
        super().__init__(page)
        self.preview: CasePreview | None = None
        correct = self.source.correct
        self._sheet = Chooser("Sheet", self._sheets, lambda name: correct(sheet=name))
        self._mark = Chooser(
            "Decimal mark", lambda: _choices(_MARKS), lambda m: correct(decimal_mark=m)
        )
        self._encoding = Chooser(
            "Text encoding",
            lambda: _choices(_ENCODINGS),
            lambda name: correct(encoding=name or None),
        )
        self._first = Chooser(
            "The file's first step",
            lambda: _choices(_FIRST_STEPS),
            lambda step: correct(first_step=None if step == "" else step),
        )
        self._open = button("Open another…", page.choose_file)
        self._confirm = button("Confirm the proposals", self._take_proposals, "primary")
        self._confirm.hide()
        choosers = self._sheet, self._encoding, self._mark, self._first
        self.top.addLayout(strip(*choosers, self._open, None, self._confirm))
        self._forget = button("Forget the matching", self._forget_all, "link")
        self.foot.addWidget(self._forget)
        self.columns = ReadOnlyGrid("Columns of the file", self._choose_use, self._show_values)
        self.values = ReadOnlyGrid("Values of the column", self._choose_state, self._explain)
        self._sides = hbox(self.columns, (self.values, 6), on=self.body, margins=0, spacing=16)
        self._headings = *_COLUMNS, _NARROW
        self.setFocusProxy(self.columns)
        self._shown_file: object = None
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.document.listen(lambda _: self.source.follow(self.document.network))
        self.source.follow(self.document.network)

    def note(self, notes: Iterable[str]) -> None:
        """Its height is fixed, or the rows above would move whenever it changes."""
        super().note(notes := list(notes))
        self.notes.setFixedHeight(_NOTE_LINES * self.notes.fontMetrics().lineSpacing())
        self.notes.setToolTip(plain_tip("\n".join(notes)))
        self.notes.show()

    @staticmethod
    def is_alike(old: Network, new: Network) -> bool:
        return is_read_alike(old, new)

    def question(self) -> object:
        # Without a file too, there is a matching to forget.
        return self.document.network.case_matching

    def prepare(self) -> TabJob | None:
        reading = self.source.reading
        for control in (self._mark, self._encoding, self._open):
            control.setVisible(reading is not None)
        self._first.setVisible(bool(reading and self.document.network.timeline))
        self._forget.setVisible(bool(self.document.network.case_matching))
        self._confirm.setEnabled(False)
        file = reading and (reading.path, reading.stamp, reading.corrections.sheet)
        if file != self._shown_file or not is_read_alike(self.network, self.document.network):
            self._shown_file, self.preview = file, None
            self.columns.empty()
            self.values.empty()
            self._sheet.hide()
            self._confirm.hide()
        return super().prepare()

    def begin(self, reading: ChosenFile) -> TabJob | None:
        before = self.preview

        def work(network: Network, progress: Progress) -> CasePreview:
            from jtdesk.files.cases.preview import preview

            return preview(reading.open(network), progress, before)

        mark, encoding = reading.corrections.decimal_mark, reading.corrections.encoding
        self._mark.say(f"Decimal {_MARKS[mark] if mark else 'mark'}")
        self._encoding.say(_ENCODINGS[encoding] if encoding else "Encoding")
        first = reading.corrections.first_step
        self._first.say("First step" if first is None else f"First step: {_FIRST_STEPS[first]}")
        if self.preview is None:
            self.show_hint("")
        return TabJob(f"Reading {reading.path.name}…", work, self._show)

    def failed(self, error: JtdeskError) -> None:
        self.preview = None
        self._confirm.hide()
        self.show_hint(str(error), "Open a case file…", self.page.choose_file)

    def _show(self, preview: CasePreview) -> None:
        is_new, self.preview = self.preview is None, preview
        self._sheet.say(f"Sheet: {preview.sheet}")
        self._sheet.setVisible(len(preview.sheets) > 1)
        self._encoding.setVisible(not preview.sheets)
        self._confirm.setVisible(bool(preview.proposal_count))
        self._confirm.setEnabled(True)
        columns = preview.columns
        if is_new:
            troubled = [c for c in columns if c.problem or preview.unmatched(c)]
            troubled += [c for c in columns if preview.proposals(c) or preview.is_proposed(c)]
            row = troubled[0].position if troubled else 0
            # Proposed states are spelt out beside their column, which takes room from the values.
            is_wide = any(preview.proposals(column) for column in columns if column.node)
            self._headings = *_COLUMNS, _WIDE if is_wide else _NARROW
            self._sides.setStretch(0, 11 if is_wide else 6)
        else:
            row = min(max(self.columns.current_row, 0), len(columns) - 1)
        self.columns.fill(
            self._headings, len(columns), partial(column_cell, self.network, preview), row
        )
        self.show_body()
        self.say(*summary(preview))
        self._show_values(row, -1 if is_new else self.values.current_row)

    def _show_values(self, position: int, row: int = -1) -> None:
        if self.preview is not None:
            cells = partial(value_cell, self.network, self.preview, position)
            self.values.fill(_VALUES, len(self.preview.values[position]), cells, row)
            self._explain(max(row, 0))

    def _explain(self, row: int) -> None:
        """Say what is wrong with this value, or else with the file, or else what was assumed."""
        if (preview := self.preview) is None or (reading := self.source.reading) is None:
            return
        column = preview.columns[self.columns.current_row]
        values = preview.values[column.position][row : row + 1]
        wrong = [value for value in values if value.place]
        if preview.is_foreign:
            self.note([_FOREIGN_NOTE])
        elif wrong:
            self.note([*map(trouble, wrong), *preview.doubts])
        elif any(v.text in reading.corrections.values.get(column.subject, ()) for v in values):
            self.note([_NOT_KEPT])
        elif column.use == FAULT:
            self.note([_FAULT_NOTE])
        elif preview.problems and not preview.proposal_count:
            self.note([preview.problems[0], *preview.doubts])
        else:
            self.note(preview.notices)

    def _sheets(self) -> list[Choice]:
        return [Choice(name, name) for name in (self.preview.sheets if self.preview else ())]

    def _keep(self, label: str, matching: Matching) -> None:
        self.document.edit(label, matching.kept_in)

    def _take_proposals(self) -> None:
        if (preview := self.preview) is not None:
            self.columns.setFocus()
            self._set_uses(
                "Confirm the matching", preview.proposed.columns, preview.proposed.values
            )

    def _forget_all(self) -> None:
        self.take_focus()
        self._keep("Forget the matching", Matching())

    def _set_uses(self, edit: str, uses: Mapping[str, int | None], values: Answers) -> None:
        """None takes a choice back. What holds only for this file stays out of the model."""
        if (preview := self.preview) is None or (reading := self.source.reading) is None:
            return
        kept, own = Matching.of(self.document.network), dict(reading.corrections.columns)
        for label, use in uses.items():
            own.pop(label, None)
            if label in preview.fleeting or may_identify(label, self.network):
                own |= {} if use is None else {label: use}
            else:
                kept = kept.without(label) if use is None else kept.adding({label: use}, {})
        self._keep(edit, kept.adding({}, values))
        self.source.correct(columns=own)

    def _choose_use(self, row: int, clicked: int) -> None:
        if (preview := self.preview) is None or clicked not in (1, -1):
            return
        column = preview.columns[row]
        others = [each for each in preview.columns if each is not column and each.use != UNUSED]
        holders = {each.use for each in others}
        nodes = [*filter(self.network.is_timed, self.network.nodes), *self.unrolled.nodes]
        nodes = [node for node in nodes if node.kind is not NodeKind.UTILITY]
        uses = [UNUSED, *[FAULT] * bool(self.network.cause_nodes), WEIGHTS]
        uses += [SEQUENCE, STEP] * bool(self.network.timeline)
        choices = [Choice(USES[use], use) for use in uses] + [
            Choice(node.label, node.key, "has a column" if node.key in holders else "")
            for node in sorted(nodes, key=lambda node: node.key in holders)
        ]
        choices += [_TAKE_BACK] * (column.is_chosen and not preview.is_proposed(column))

        def pick(use: int | str) -> None:
            chosen: dict[str, int | None] = {each.label: None for each in others if each.use == use}
            chosen[column.label] = use if isinstance(use, int) else None
            self._set_uses("Match a column", chosen, {})

        current = next((at for at, choice in enumerate(choices) if choice.value == column.use), 0)
        Picker(self, self.columns.below(row, 1), "Find a node", choices, pick, current)

    def _choose_state(self, row: int, _: int) -> None:
        if (preview := self.preview) is None or (reading := self.source.reading) is None:
            return
        column = preview.columns[self.columns.current_row]
        value, use, node = preview.values[column.position][row], column.subject, column.node
        if value.meaning is None or not (node or use in NAMING_CAUSES):
            return
        text, code = value.text, int(value.meaning.code)
        offered: list[Answer] = [*cause_texts(self.network), (), None]
        now: Answer = value.meaning.faults if code >= 0 else None
        if node:
            offered = [*(state.key for state in named_states(node)), None]
            position = nearest_state(node, text) if code == UNMATCHED else code
            now = node.state_keys[position] if position >= 0 else None
        now = preview.proposals(column).get(text, now)
        names = [answer_text(self.network, column, each) for each in offered[:-1]]
        choices = [Choice(name, at) for at, name in enumerate([*names, "A missing value"])]
        own = dict(reading.corrections.values.get(use, {}))
        is_kept = digest(text) in Matching.of(self.document.network).values.get(use, ())
        choices += [_TAKE_BACK] * (text in own or is_kept)

        def pick(at: int | str) -> None:
            kept = Matching.of(self.document.network).without(text, use)
            own.pop(text, None)
            if isinstance(at, int) and may_identify(text, self.network, value.count):
                own[text] = offered[at]
            elif isinstance(at, int):
                kept = kept.adding({}, {use: {text: offered[at]}})
            self._keep("Match a value", kept)
            self.source.correct(values={**reading.corrections.values, use: own})

        current = offered.index(now if now in offered else None)
        Picker(self, self.values.below(row, 0), "Read it as", choices, pick, current)


def _choices(texts: Mapping[Any, str]) -> list[Choice]:
    return [Choice(text[0].upper() + text[1:], value) for value, text in texts.items()]
