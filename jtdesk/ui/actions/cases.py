"""Saving and switching cases."""

from collections.abc import Callable
from functools import partial

from jtdesk.document.evidence import cases
from jtdesk.ui.actions.action import Action, network_action
from jtdesk.ui.cases.case_list import CaseList
from jtdesk.ui.cases.panel import CasesPanel
from jtdesk.ui.context import Context
from jtdesk.ui.widgets.menus import Entry

_MOST_IN_A_MENU = 40


def _switches(context: Context) -> list[Entry]:
    document, saved = context.document, context.document.network.cases
    entries: list[Entry] = [
        (case.name, partial(cases.switch, document, at))
        for at, case in enumerate(saved[:_MOST_IN_A_MENU])
    ]
    if len(saved) > _MOST_IN_A_MENU:
        entries.append(("More…", lambda: context.show_panel(CasesPanel)))
    return entries


def _update(context: Context) -> None:
    if (position := cases.left_behind(context.document)) is not None:
        cases.update(context.document, position)


def _case_to_update(context: Context) -> str | None:
    position = cases.left_behind(context.document)
    return None if position is None else context.document.network.cases[position].name


def _on_case(name: str, title: str, run: Callable[[CaseList], object]) -> Action:
    """It acts on the case that the Cases panel has picked."""
    return Action(
        name,
        title,
        lambda c: run(c.show_panel(CasesPanel).list),
        is_enabled=lambda c: c.document.network.cases,
        is_occasional=True,
    )


CASES = (
    network_action(
        "save_case",
        "&Save case",
        lambda c: c.show_panel(CasesPanel).list.save(),
        ("Ctrl+B",),
        "bookmark-plus-outline",
        "Save case",
    ),
    Action(
        "update_case",
        "U&pdate case",
        _update,
        is_enabled=lambda c: _case_to_update(c) is not None,
        detail=_case_to_update,
        is_occasional=True,
    ),
    Action(
        "switch_case",
        "S&witch to",
        entries=_switches,
        is_enabled=lambda c: c.document.network.cases,
        is_occasional=True,
    ),
    _on_case("rename_case", "R&ename case", CaseList.rename),
    _on_case("duplicate_case", "Dup&licate case", CaseList.duplicate),
    _on_case("delete_case", "&Delete case", CaseList.delete),
)
