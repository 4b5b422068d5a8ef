"""A window's menu bar, toolbar and context menus, built from the catalogue."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from jtdesk.document.background.scheduler import Job
from jtdesk.document.message import Message, Tone
from jtdesk.document.update import Update
from jtdesk.ui.actions.action import Action, Section, Submenu, has_node, selected_kinds
from jtdesk.ui.actions.catalogue import ACTIONS, CONTEXT_MENUS, MENUS, actions_in
from jtdesk.ui.actions.context import ActionContext
from jtdesk.ui.actions.editing import FIND
from jtdesk.ui.shell.toolbar import Toolbar
from jtdesk.ui.widgets.deferred import Deferred
from jtdesk.ui.widgets.menus import add_entries, keep_letters, menu_text, new_menu, with_mnemonics
from jtdesk.ui.widgets.picker import Choice


class Menus:
    """`menus[name]` is the QAction."""

    def __init__(self, context: ActionContext) -> None:
        self._context = context
        self.actions = {action.name: self._make(action) for action in ACTIONS}
        self._titles: dict[str, str] = {}
        """With the letter that picks each action in the menu bar."""
        self._menus: list[QMenu] = []
        """Those of the menu bar, each after its submenus."""
        for title, sections in MENUS.items():
            menu = QMenu(title, context.widget)
            menu.aboutToShow.connect(self._update_texts)
            context.widget.menuBar().addMenu(menu)
            _populate(menu, sections, self._add_to_bar)
            self._menus += [*menu.findChildren(QMenu), menu]
        self.toolbar = Toolbar(self.actions)
        context.widget.addToolBar(self.toolbar)
        self.toolbar.hide()
        self._refresh_soon = Deferred(context.widget, self.refresh)
        self._states = dict.fromkeys(self.actions, (True, True))
        """Whether each action is enabled, and whether it is visible."""
        self._jobs: list[Job] = []
        self.refresh()

    def __getitem__(self, name: str) -> QAction:
        return self.actions[name]

    def follow(self, update: Update) -> None:
        if update is not Update.JOBS:
            self.refresh()
        elif self._labelled_jobs() != self._jobs:
            self._refresh_soon()

    def _labelled_jobs(self) -> list[Job]:
        """No action waits for the others, of which one click starts and ends many."""
        return [job for job in self._context.document.jobs if job.label]

    def refresh(self) -> None:
        context = self._context
        has_model, selected = context.has_model, selected_kinds(context)
        self._jobs = self._labelled_jobs()
        answers: dict[object, bool] = {}
        has_come_or_gone = False
        for action in ACTIONS:
            is_allowed, test = has_model or not action.needs_model, action.is_enabled
            if is_allowed and test not in answers:
                answers[test] = bool(test(context))
            is_enabled = is_allowed and answers[test] and action.suits(selected)
            is_visible = is_enabled or (is_allowed and not action.is_occasional)
            if (is_enabled, is_visible) != (old := self._states[action.name]):
                self._states[action.name] = is_enabled, is_visible
                self[action.name].setVisible(is_visible)
                self[action.name].setEnabled(is_enabled)
                has_come_or_gone |= is_visible != old[1]
        for menu in self._menus if has_come_or_gone else ():
            menu.menuAction().setVisible(not menu.isEmpty())

    def commands(self) -> list[Choice]:
        """All that the menus offer now. Each value is a function that does it."""
        self._update_texts()
        found = []
        for title, sections in MENUS.items():
            for action in actions_in(sections):
                made = self[action.name]
                if not made.isEnabled() or action is FIND:
                    continue
                # Or a command's name, typed a second time, would find the Undo of it.
                text = _plain(action.title if action.detail else made.text())
                note = _shortcut_text(made) or _plain(title)
                sign = "check" if made.isChecked() else action.icon or "chevron-right"
                if action.entries is None:
                    found.append(Choice(text, made.trigger, note, sign, action.terms))
                    continue
                for entry, run, *ticks in action.entries(self._context):
                    own = (v for k, v in action.entry_terms.items() if entry.startswith(k))
                    terms = ", ".join([action.terms, *own])
                    mark = "check" if any(ticks) else sign
                    found.append(Choice(f"{text}: {entry}", run, note, mark, terms))
        return found

    def unavailable_commands(self) -> list[Choice]:
        """Someone who searches for one of these must not conclude that it does not exist."""
        context, found, on_nodes = self._context, [], actions_in(CONTEXT_MENUS["node"])
        for action in ACTIONS:
            if context.has_model and not self[action.name].isEnabled():
                title = _plain(action.title)
                needs_node = (action.kinds or action in on_nodes) and not has_node(context)
                note = "Select a node first" if needs_node else "Not available now"
                message = Message(f"{title.rstrip('…')}: {note.lower()}.", Tone.NOTE)
                terms = ", ".join([action.terms, *action.entry_terms.values()])
                tell = partial(context.document.tell, message)
                found.append(Choice(title, tell, note, "cancel", terms))
        return found

    def show_context(self, kind: str, at: QPoint) -> None:
        self._update_texts()
        menu = new_menu(self._context.widget)
        _populate(menu, [(*self._fitting(each),) for each in CONTEXT_MENUS[kind]], self._add_copy)
        menu.popup(at)

    def _fitting(self, items: Section) -> Iterator[Action | Submenu]:
        def fits(action: Action) -> object:
            return self[action.name].isEnabled() and action.in_context(self._context)

        for item in items:
            if isinstance(item, Action):
                yield from filter(fits, [item])
            elif actions := tuple(filter(fits, item.actions)):
                yield replace(item, actions=actions)

    def _add_to_bar(self, menu: QMenu, action: Action, title: str) -> None:
        self._titles[action.name] = title
        self[action.name].setText(title)
        menu.addAction(self[action.name])

    def _add_copy(self, menu: QMenu, action: Action, title: str) -> None:
        """A context menu shows a copy of the action, since it needs another mnemonic there."""
        made = self[action.name]
        if action.entries is not None:
            menu.addMenu(self._submenu(action, title, menu))
        else:
            copy = menu.addAction(f"{title}\t{_shortcut_text(made)}")
            copy.setCheckable(made.isCheckable())
            copy.setChecked(made.isChecked())
            copy.triggered.connect(lambda: self._run(action))

    def _submenu(self, action: Action, title: str, parent: QWidget) -> QMenu:
        menu = QMenu(title, parent)
        keep_letters(menu)
        menu.aboutToShow.connect(partial(self._fill, menu, action))
        return menu

    def _make(self, action: Action) -> QAction:
        context = self._context
        if action.entries is not None:
            return self._submenu(action, action.title, context.widget).menuAction()
        made = QAction(action.title, context.widget, checkable=action.is_checked is not None)
        made.setIconVisibleInMenu(False)
        made.setIconText(action.short_title)
        tip = action.title.replace("&", "")
        if keys := _keys(action.shortcuts):
            made.setShortcuts(keys)
            tip += f"  ({_shortcut_text(made)})"
        made.setToolTip(tip)
        if action.on_canvas:
            made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            context.canvas.addAction(made)
        made.triggered.connect(lambda: self._run(action))
        return made

    def _run(self, action: Action) -> None:
        self._context.finish_typing()
        if action.run is not None:
            action.run(self._context)

    def _update_texts(self) -> None:
        self._context.finish_typing()
        self.refresh()
        for action in ACTIONS:
            if action.is_checked is not None:
                self[action.name].setChecked(action.is_checked(self._context))
            if action.detail is not None:
                detail = menu_text(action.detail(self._context) or "")
                title = self._titles[action.name]
                self[action.name].setText(f"{title}: {detail}" if detail else title)

    def _fill(self, menu: QMenu, action: Action) -> None:
        menu.clear()
        add_entries(menu, action.entries(self._context) if action.entries else ())
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)


@cache
def _keys(shortcuts: tuple[str | QKeySequence.StandardKey, ...]) -> list[QKeySequence]:
    keys = [
        key
        for each in shortcuts
        for key in (
            [QKeySequence(each)] if isinstance(each, str) else QKeySequence.keyBindings(each)
        )
    ]
    # A key listed twice would be ambiguous, and do nothing.
    return list({key.toString(): key for key in keys}.values())


def _populate(
    menu: QMenu, sections: Sequence[Section], add: Callable[[QMenu, Action, str], None]
) -> None:
    keep_letters(menu)
    titles = iter(_titles_with_mnemonics([item for section in sections for item in section]))
    for section in sections:
        menu.addSeparator()
        for item, title in zip(section, titles, strict=False):
            if isinstance(item, Action):
                add(menu, item, title)
                continue
            submenu = QMenu(title, menu)
            menu.addMenu(submenu)
            keep_letters(submenu)
            for action, text in zip(
                item.actions, _titles_with_mnemonics(item.actions), strict=True
            ):
                add(submenu, action, text)


def _titles_with_mnemonics(items: Sequence[Action | Submenu]) -> list[str]:
    keys = [str(e.shortcuts[0]) if isinstance(e, Action) and e.shortcuts else "" for e in items]
    return with_mnemonics(tuple(each.title for each in items), tuple(keys))


def _plain(title: str) -> str:
    return re.sub("&(.)", r"\1", title)


def _shortcut_text(made: QAction) -> str:
    return made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
