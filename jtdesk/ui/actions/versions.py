"""Named versions and comparisons, in the File menu."""

from collections.abc import Callable
from functools import partial

from jtdesk.document.editing.versions import restore
from jtdesk.model.version import Version
from jtdesk.ui.actions.action import Action
from jtdesk.ui.context import Context
from jtdesk.ui.versions.comparing import choose_file, compare_with
from jtdesk.ui.versions.naming_dialog import NamingDialog
from jtdesk.ui.widgets.menus import Entry


def _each_version(context: Context, run: Callable[[Version], object]) -> list[Entry]:
    return [(each.name, partial(run, each)) for each in reversed(context.document.network.versions)]


def _has_versions(context: Context) -> bool:
    return bool(context.document.network.versions)


VERSIONS = (
    Action(
        "save_version",
        "Save a &version…",
        lambda c: NamingDialog(c).open(),
        ("Ctrl+Alt+S",),
        terms="snapshot",
    ),
    Action(
        "restore_version",
        "Restore a vers&ion",
        entries=lambda c: _each_version(c, partial(restore, c.document)),
        is_enabled=_has_versions,
        is_occasional=True,
    ),
    Action(
        "compare_version",
        "Compare &with a version",
        entries=lambda c: _each_version(c, partial(compare_with, c)),
        is_enabled=_has_versions,
        terms="diff",
        is_occasional=True,
    ),
    Action("compare_file", "Compare with a &file…", choose_file, terms="diff"),
)
