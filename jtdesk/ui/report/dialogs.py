"""The small dialogs that say what will be shared, and ask what may be added."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QPushButton, QVBoxLayout

from jtdesk.files.shared_copy import NOTHING, Private
from jtdesk.reports.live_page.page import LivePage
from jtdesk.reports.report_kinds import CaseReport, DiagramPicture, ModelReport, Product
from jtdesk.text.phrases import counted, joined
from jtdesk.ui.context import Context
from jtdesk.ui.diagnosis.panel import DiagnosisPanel
from jtdesk.ui.report import export_jobs
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.plain_text import label
from jtdesk.ui.widgets.windows import Dialog

_Choices = Mapping[str, Callable[[], object]]
_Offer = Callable[[], tuple[Product, str]]
"""Gives the product as the ticks now stand, and a sentence on what it holds."""
_OTHER_WAYS = {
    "&Model report…": "model_report",
    "Case &report…": "case_report",
    "&Ask colleagues…": "ask_colleagues",
}


class _ShareDialog(Dialog):
    def __init__(self, context: Context, title: str, text: str) -> None:
        super().__init__(context.widget, title)
        words = label(text, "muted", wraps=True)
        words.setMinimumWidth(34 * self.fontMetrics().horizontalAdvance("M"))
        heading = label(title, "strong")
        self.rows = vbox(heading, words, on=self, margins=(22, 18, 22, 18), spacing=10)
        self.rows.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)

    def tick(self, text: str, is_offered: object = True) -> QCheckBox:
        """It always starts unticked, so that nothing private is shared by habit."""
        box = QCheckBox(text, self)
        box.setVisible(bool(is_offered))
        self.rows.addWidget(box)
        return box

    def add_buttons(self, choices: _Choices, is_main: bool = True) -> None:
        """Each closes the dialog. In the main row, Enter presses the first."""
        row = QHBoxLayout()
        row.setSpacing(8)
        for text, run in {**choices, **({"Cancel": self.reject} if is_main else {})}.items():
            if text == "Cancel":
                row.addStretch()
            button = QPushButton(text, self)
            button.setDefault(is_main and not row.count())
            button.clicked.connect(partial(self._choose, run))
            row.addWidget(button)
        if is_main:
            self.rows.addSpacing(4)
        else:
            row.addStretch()
        self.rows.addLayout(row)

    def _choose(self, run: Callable[[], object]) -> None:
        self.hide()
        run()
        self.accept()


def offer_copy(context: Context) -> None:
    document = context.document
    network = document.network
    colleagues = len({each.author for each in network.questionnaires})
    counts = {
        Private.FINDINGS: (len(document.findings), "finding", "the entered &findings"),
        Private.CASES: (len(network.cases), "case", "the &cases, with their expectations"),
        Private.VERSIONS: (len(network.versions), "version", "the earlier &versions"),
        Private.COMMENTS: (len(network.comments), "comment", "the c&omments, with their authors"),
        Private.COLLEAGUES: (colleagues, "colleague", "collea&gues' names and answers"),
    }
    present = {part: each for part, each in counts.items() if each[0]}
    text = "It has the whole model, with descriptions, sources and notes."
    text += " What you tick may describe real people." if present else ""
    dialog = _ShareDialog(context, "Share a copy of the model", text)
    ticks = {
        part: dialog.tick(f"Include {words} ({count:,})")
        for part, (count, _, words) in present.items()
    }

    def save() -> None:
        kept, words = NOTHING, dict[bool, list[str]]({True: [], False: []})
        for part, box in ticks.items():
            kept |= part if box.isChecked() else NOTHING
            amount = counted(*present[part][:2])
            is_people = part is Private.COLLEAGUES
            words[box.isChecked()].append(f"the answers of {amount}" if is_people else amount)
        verbs = {True: "includes", False: "leaves out"}
        remarks = [f"It {verbs[is_in]} {joined(parts)}." for is_in, parts in words.items() if parts]
        export_jobs.save_copy(context, kept, " ".join(remarks))

    dialog.add_buttons({"&Save the copy…": save})
    if network.nodes:
        dialog.rows.addSpacing(10)
        dialog.rows.addWidget(label("For a reviewer, or anyone who has no jtdesk", "strong"))
        if network.timeline is None:
            page = {"A &page that works in any browser…": partial(offer_page, context)}
            dialog.add_buttons(page, False)
        buttons: dict[str, Callable[[], object]] = {"&Diagram…": partial(offer_diagram, context)}
        for text, name in _OTHER_WAYS.items():
            if (action := context.action(name)).isEnabled():
                buttons[text] = action.trigger
        dialog.add_buttons(buttons, False)
    dialog.open()


_BUTTONS: dict[str, Callable[[Context, Product, str], None]] = {
    "P&NG…": partial(export_jobs.save, suffix=".png"),
    "&SVG…": partial(export_jobs.save, suffix=".svg"),
    "P&DF…": partial(export_jobs.save, suffix=".pdf"),
    "&HTML…": partial(export_jobs.save, suffix=".html"),
    "&Copy": export_jobs.copy,
    "&Print…": export_jobs.print_out,
}
SAVE, COPY, PRINT = ("P&NG…", "&SVG…", "P&DF…"), ("&Copy",), ("&Print…",)
_REPORTING = ("P&DF…", "&HTML…", *PRINT)


def _open(dialog: _ShareDialog, context: Context, offer: _Offer, buttons: tuple[str, ...]) -> None:
    def export(button: str) -> None:
        _BUTTONS[button](context, *offer())

    dialog.add_buttons({text: partial(export, text) for text in buttons})
    dialog.open()


def offer_diagram(context: Context, buttons: tuple[str, ...] = (*SAVE, *COPY, *PRINT)) -> None:
    document = context.document
    plain = DiagramPicture(document.unrolled, document.name, document.settings, {})
    findings = document.moment.known(document.findings)
    if not findings and len(buttons) == 1:
        _BUTTONS[buttons[0]](context, plain, "")
        return
    text = "The whole diagram, on white, with the beliefs before any finding."
    dialog = _ShareDialog(
        context, "Print the diagram" if buttons == PRINT else "Share the diagram", text
    )
    words = f"Show the entered &findings ({len(findings):,}) and the beliefs that follow"
    shows = dialog.tick(words, findings)

    def offer() -> tuple[Product, str]:
        if shows.isChecked():
            return replace(plain, findings=findings), "It shows the entered findings."
        return plain, "The entered findings are left out." if findings else ""

    _open(dialog, context, offer, buttons)


def offer_model_report(context: Context) -> None:
    document = context.document
    has_expectations = any(case.expectations for case in document.network.cases)
    extras = ["the best policies"] * bool(document.network.decisions)
    extras += ["the expectations"] * has_expectations
    text = f"{joined(['The diagram', 'every table with its sources', *extras])}. No findings."
    dialog = _ShareDialog(context, "Model report", text)
    names = dialog.tick("Give the &cases' names, findings and notes", has_expectations)

    def offer() -> tuple[Product, str]:
        is_open = names.isChecked()
        report = ModelReport(document.unrolled, document.name, document.settings, {}, is_open)
        return report, "It gives the cases' names, findings and notes." if is_open else ""

    _open(dialog, context, offer, _REPORTING)


def offer_case_report(context: Context) -> None:
    document, question = context.document, context.get(DiagnosisPanel).queries.question
    findings = document.moment.known(document.findings)
    holds = f"It shows {counted(len(findings), 'finding')}"
    parts, hint = [counted(len(findings), "finding")] if findings else [], ""
    parts += ["the best action"] * bool(document.network.utilities)
    parts += ["the chart over time"] * (document.network.timeline is not None)
    if question.causes(document.unrolled):
        parts += ["the likely causes", "the best next checks"]
    elif findings:
        parts += ["the beliefs that moved most"]
        hint = " For a diagnosis, first mark some causes."
    text = f"It shows {joined(parts)}.{hint}"
    report = CaseReport(document.unrolled, document.name, document.settings, findings, question)
    dialog = _ShareDialog(context, "Case report", text)
    position = document.current_case.position
    case = None if position is None else document.network.cases[position]
    name = case.name if case and case.findings == document.findings else ""
    names = dialog.tick("Put the &case's name at the top", name)

    def offer() -> tuple[Product, str]:
        if names.isChecked():
            return replace(report, case=name), f"{holds} and the case's name."
        return report, f"{holds}."

    _open(dialog, context, offer, _REPORTING)


def offer_page(context: Context) -> None:
    document = context.document
    page = LivePage(document.network, document.name, document.settings, {})
    remark = "Send that one file. It holds the whole model, but no findings, cases or versions."
    export_jobs.save(context, page, remark, ".html")
