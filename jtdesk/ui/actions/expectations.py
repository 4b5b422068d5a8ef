"""Testing a model against what its cases should yield."""

from collections.abc import Callable

from jtdesk.ui.actions.action import Action, network_action
from jtdesk.ui.context import Context
from jtdesk.ui.expectations.panel import ExpectationsPanel


def _has_expectations(context: Context) -> bool:
    return any(case.expectations for case in context.document.network.cases)


def _on_expectation(
    name: str, title: str, run: Callable[[ExpectationsPanel], object], *keys: str
) -> Action:
    return Action(
        name,
        title,
        lambda c: run(c.show_panel(ExpectationsPanel)),
        keys,
        is_enabled=_has_expectations,
        is_occasional=True,
    )


EXPECTATIONS = (
    network_action(
        "add_expectation",
        "Add an e&xpectation…",
        lambda c: c.show_panel(ExpectationsPanel).add(),
        ("Shift+F9",),
    ),
    _on_expectation("edit_expectation", "Change the expectation…", ExpectationsPanel.edit),
    _on_expectation("delete_expectation", "Delete the expectation", ExpectationsPanel.delete),
    _on_expectation("next_failing", "Next &failing expectation", ExpectationsPanel.step, "F9"),
)
