"""The History panel: the steps that Undo goes through, and the model's named versions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QDateTime, QLocale
from PySide6.QtWidgets import QGridLayout

from jtdesk.document.editing import versions
from jtdesk.document.update import Update
from jtdesk.model.version import Version
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.versions.comparing import choose_file, compare_with
from jtdesk.ui.versions.entry_list import EntryList, ListEntry
from jtdesk.ui.versions.naming_dialog import NamingDialog
from jtdesk.ui.widgets.layouts import hbox, stacked
from jtdesk.ui.widgets.plain_text import IconButton, button, centred_hint, label


class HistoryPanel(Panel):
    title = "History"
    side = Side.BOTTOM
    follows = Update.MODEL | Update.FINDINGS | Update.FILE
    shortcut = "Ctrl+Shift+H"

    def build(self) -> None:
        window = self.context
        self._listed: tuple[Version, ...] = ()
        self.steps = EntryList(
            "Edits", lambda: versions.go_to_step(self.document, self.steps.current_row)
        )
        self.versions = EntryList("Versions", lambda: None)
        self.setFocusProxy(self.steps)
        compare = self._on_chosen(partial(compare_with, window))
        rename = self._on_chosen(lambda version: NamingDialog(window, version).open())
        delete = self._on_chosen(partial(versions.delete, self.document))
        restore = self._on_chosen(partial(versions.restore, self.document))
        self.versions.keys.update({"Return": compare, "F2": rename, "Del": delete})
        self.versions.doubleClicked.connect(compare)
        self._for_chosen = (
            button("Compare", compare, "link"),
            button("Restore", restore, "link"),
            IconButton("pencil-outline", "Rename the version or change its note", rename),
            IconButton("trash-can-outline", "Delete the version", delete),
        )
        with_file = IconButton("file-compare", "Compare with a file", partial(choose_file, window))
        save = button("Save version…", lambda: NamingDialog(window).open())
        tools = hbox(
            (label("Versions", "heading"), 1), *self._for_chosen, with_file, save, spacing=2
        )
        hint = "Save a version, to compare with it or go back to it."
        self._versions_or_hint = stacked(centred_hint(hint), self.versions)
        grid = QGridLayout(self.content)
        grid.setContentsMargins(12, 6, 8, 4)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(4)
        grid.addWidget(label("Edits", "heading"), 0, 0)
        grid.addWidget(self.steps, 1, 0)
        grid.addLayout(tools, 0, 1)
        grid.addWidget(self._versions_or_hint, 1, 1)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 3)

    def _on_chosen(self, run: Callable[[Version], object]) -> Callable[[], object]:
        return lambda: self._listed and run(self._listed[self.versions.current_row])

    def refresh(self, update: Update) -> str | None:
        history = self.document.history
        steps = [
            ListEntry(
                "circle-medium" if at <= history.position else "circle-small",
                step.label or "Start",
                aside="undone" if at > history.position else "",
                tint="accent" if at == history.position else "faint",
                is_faint=at > history.position,
            )
            for at, step in enumerate(history.steps)
        ]
        self.steps.show_entries(steps, history.position)
        listed = self.document.network.versions[::-1]
        if listed != self._listed:
            at = 0 if len(listed) > len(self._listed) else self.versions.current_row
            self._listed = listed
            self.versions.show_entries([*map(_entry, listed)], at)
        self._versions_or_hint.setCurrentIndex(bool(listed))
        for each in self._for_chosen:
            each.setVisible(bool(listed))
        return None


def _entry(version: Version) -> ListEntry:
    time = QDateTime.fromSecsSinceEpoch(int(version.time.timestamp()))
    when = QLocale().toString(time, "d MMM yyyy, HH:mm")
    return ListEntry("bookmark-outline", version.name, version.note, when)
