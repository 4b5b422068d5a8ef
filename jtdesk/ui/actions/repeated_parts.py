"""Linked copies and fragments."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from jtdesk.document.editing import repeated_parts
from jtdesk.document.editing.clipboard import duplicate
from jtdesk.files.fragments import FRAGMENT
from jtdesk.model.edits.pasting import inputs_of
from jtdesk.model.network import Network
from jtdesk.ui.actions.action import Action, has_node, node_action
from jtdesk.ui.context import Context
from jtdesk.ui.files.file_dialogs import choose_target, file_dialog
from jtdesk.ui.files.fragment_dialog import FragmentDialog

_FILTER = f"Fragments (*{FRAGMENT})"


def _save(context: Context) -> None:
    context.finish_typing()
    document = context.document
    groups = document.network.diagram.groups_by_key
    tag = next((groups[key].title for key in document.selection.groups), "part")
    write = partial(repeated_parts.save_fragment, document)
    choose_target(context, "Save as a fragment", _FILTER, [FRAGMENT], write, tag=tag)


def _insert(context: Context) -> None:
    document, canvas = context.document, context.canvas

    def match(fragment: Network) -> None:
        insert = partial(repeated_parts.insert_fragment, document, fragment)
        done = partial(insert, near=canvas.attention(), done=canvas.reveal_selection)
        if inputs_of(fragment):
            FragmentDialog(context, fragment, done).open()
        else:
            done({})

    dialog = file_dialog(context, "Insert a fragment", [_FILTER])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda at: repeated_parts.open_fragment(document, Path(at), match))
    dialog.open()


_on_nodes = partial(
    node_action,
    in_context=lambda c: (
        c.document.selection.groups or repeated_parts.linked_to_selection(c.document)
    ),
)
_on_links = partial(
    _on_nodes,
    is_enabled=lambda c: repeated_parts.linked_to_selection(c.document),
    is_occasional=True,
)

REPEATED_PARTS = (
    _on_nodes(
        "duplicate_linked",
        "&Duplicate, linked",
        lambda c: duplicate(c.document, c.canvas.reveal_selection, is_linked=True),
        ("Shift+L",),
        is_enabled=lambda c: has_node(c) and c.document.network.can_edit_arcs,
        terms="instance, class, object-oriented, shared table, parameter tying",
    ),
    _on_links(
        "show_linked",
        "&Highlight linked nodes",
        lambda c: repeated_parts.point_out_links(c.document),
    ),
    _on_links("unlink", "&Unlink", lambda c: repeated_parts.unlink(c.document)),
    _on_nodes("save_fragment", "&Save as a fragment…", _save),
    Action("insert_fragment", "&Insert a fragment…", _insert, terms="library, submodel, template"),
)
