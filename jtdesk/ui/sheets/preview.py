"""The preview of a fault sheet: what it is taken for, and what importing it would do."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from jtdesk.document.background.scheduler import Failed, Priority
from jtdesk.document.files.loading import Loaded
from jtdesk.document.sheets import importing
from jtdesk.document.sheets.importing import Preview, Request
from jtdesk.files.cases.cells import column_letters
from jtdesk.files.cases.text_files import opening
from jtdesk.files.formats.catalogue import starts_as_model
from jtdesk.files.sheets.cells import NotASheetError, SheetCells, file_cells, pasted_cells
from jtdesk.files.sheets.content import NAMES, UNUSED, Role
from jtdesk.files.sheets.reader import Reading
from jtdesk.model.errors import JtdeskError
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import counted
from jtdesk.ui.context import Context
from jtdesk.ui.sheets.preview_grid import PreviewGrid
from jtdesk.ui.sheets.settings import Settings, outline
from jtdesk.ui.widgets.layouts import hbox, scrolling, vbox
from jtdesk.ui.widgets.plain_text import button, label, restyle
from jtdesk.ui.widgets.text_fields import commit_typing
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.windows import Dialog

_HINT = "Click a ▾ to change what a column or row is taken for."


class ShowNew(Protocol):
    def __call__(
        self, load: Callable[[Progress], Loaded], /, *, then: Callable[[Context], object]
    ) -> None:
        """Load a new model, and give it a window, which `then` gets."""


def preview_sheet(
    context: Context,
    source: Path | str,
    show_new: ShowNew,
    failed: Failed,
    encoding: str | None = None,
) -> None:
    """`source` is a file, or pasted text. `failed` hears of one that holds no sheet."""

    @cache
    def cells(worksheet: str) -> SheetCells:
        if isinstance(source, str):
            return pasted_cells(source)
        if source.suffix.lower() == ".txt" and starts_as_model(opening(source, encoding)):
            raise NotASheetError("It is in another tool's format.")
        return file_cells(source, encoding, worksheet)

    def opened(shown: Preview) -> None:
        path = source if isinstance(source, Path) else None
        SheetPreview(context, cells, shown, path, show_new).open()

    context.finish_typing()
    network = context.document.network
    context.document.start(
        Priority.FILE,
        "Reading the sheet…",
        lambda _: importing.preview(cells(""), network, Request()),
        opened,
        failed,
        key=("sheet", source),
    )


class SheetPreview(Dialog):
    def __init__(
        self,
        context: Context,
        cells: Callable[[str], SheetCells],
        shown: Preview,
        path: Path | None,
        show_new: ShowNew,
    ) -> None:
        super().__init__(
            context.widget, f"Import {path.name if path else 'the pasted fault sheet'}"
        )
        self._context, self._cells, self._path, self._show_new = context, cells, path, show_new
        self._request, self._outline = Request(updates=shown.updates), object()
        self._is_current, self._is_wanted = True, False
        self.resize(QSize(scaled(1180), scaled(640)).boundedTo(context.widget.size() * 0.92))
        self.roles = label("", "muted", wraps=True)
        self.grid = PreviewGrid(self._assign)
        self._side = scrolling(QWidget())
        self._side.setFixedWidth(scaled(330))
        self.verdict, self.remarks = label("", "strong", True), label("", "muted", True)
        self.verdict.setMargin(6)
        self._accept = button("", self._finish, "primary")
        self._accept.setDefault(True)
        cancel = button("Cancel", self.reject)
        cancel.setAutoDefault(False)
        vbox(
            self.roles,
            (hbox((self.grid, 1), self._side), 1),
            self.verdict,
            hbox((self.remarks, 1), cancel, self._accept, spacing=8),
            on=self,
            spacing=8,
        )
        self._show(shown)
        self.grid.setFocus()

    def _assign(self, is_row: bool, heading: str, role: Role) -> None:
        def changed(request: Request) -> Request:
            choices = request.choices
            if is_row:
                return replace(
                    request, choices=replace(choices, rows=choices.rows | {heading: role})
                )
            # Only one column holds the names.
            others = {h: r for h, r in choices.columns.items() if r is not role or r not in NAMES}
            return replace(request, choices=replace(choices, columns=others | {heading: role}))

        self._change(changed)

    def _change(self, change: Callable[[Request], Request]) -> None:
        self._request = request = change(self._request)
        self._is_current, document = False, self._context.document
        cells, network = self._cells, document.network

        def work(_: Progress) -> Preview:
            return importing.preview(cells(request.choices.worksheet), network, request)

        job = document.start(
            Priority.FILE, "Reading the sheet…", work, self._show, self._fail, "sheet"
        )
        self.finished.connect(lambda: document.cancel(job))

    def _fail(self, error: JtdeskError) -> None:
        self._refuse(str(error))
        self._accept.setEnabled(False)

    def _refuse(self, text: str) -> None:
        self._is_wanted = False
        self.verdict.setText(text)
        restyle(self.verdict, "kind", "mistake")

    def _show(self, shown: Preview) -> None:
        self.shown, self._is_current = shown, True
        reading, merged = shown.reading, shown.merged
        self.grid.show_reading(reading)
        self.roles.setText(" ".join([_HINT, *_places(reading)]))
        has_model = bool(self._context.document.network.nodes)
        if (now := outline(shown, has_model)) != self._outline:
            self._outline, self.settings = (
                now,
                Settings(shown, has_model, self._change, self._refuse),
            )
            # Deleted later, since one of its controls may still be at work.
            self._side.takeWidget().deleteLater()
            self._side.setWidget(self.settings)
        self.settings.show_values(shown)
        self._accept.setText("Update the model" if shown.updates else "Make the model")
        self._accept.setEnabled(merged is not None)
        self.remarks.setText(" ".join([*reading.notices, *(merged.notices if merged else ())]))
        if merged is None:
            self._refuse(shown.refusal or _first_problem(shown))
            return
        self.verdict.setText(_verdict(shown))
        restyle(self.verdict, "kind", "strong")
        if self._is_wanted:
            self._finish()

    def _finish(self) -> None:
        """A number that is still being typed counts, so this may have to wait for its preview."""
        self._is_wanted = True
        commit_typing(self.focusWidget())
        shown, path, context = self.shown, self._path, self._context
        if not (self._is_wanted and self._is_current and shown.merged):
            return
        place, notices = (
            partial(importing.placed, shown.merged.network),
            [*shown.reading.notices, *shown.merged.notices],
        )
        name = path.stem if path else "Untitled"
        self.accept()
        if shown.updates:
            done = partial(importing.update, context.document, shown)
            context.document.start(Priority.FILE, "Importing…", place, done)
        else:
            # The preview has shown the notices, so they need not cover the canvas.
            self._show_new(
                lambda p: Loaded(place(p), name, path, notices=tuple(notices)),
                then=lambda opened: opened.document.tell(None),
            )


def _places(reading: Reading) -> list[str]:
    """The rows and columns that matter may be out of sight."""
    roles, plain = reading.roles, (Role.STRENGTH, *NAMES, *UNUSED)
    places = [(role, f"column {column_letters(at)}") for at, role in roles.columns.items()]
    places += [(role, f"row {row}") for row, role in roles.rows.items()]
    return [f"{role.value}: {place}." for role, place in places if role not in plain][:12]


def _first_problem(shown: Preview) -> str:
    (first, *others), cells = shown.reading.problems, shown.reading.cells
    place = cells.place(first.row, first.column)
    more = f" ({len(others):,} more marked.)" if others else ""
    return f"R{place[1:]}: {first.text}{more}"


def _verdict(shown: Preview) -> str:
    sheet = shown.reading.sheet
    arcs = sum(len(entry.strengths) for entry in sheet.entries.values())
    faults, symptoms = counted(len(sheet.faults), "fault"), counted(len(sheet.symptoms), "symptom")
    text = f"{faults}, {symptoms} and {counted(arcs, 'arc')}."
    if shown.updates and shown.merged:
        text += f" In the open model: {shown.merged.summary}."
    return text
