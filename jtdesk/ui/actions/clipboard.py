"""Cut, copy, paste and duplicate. Their keys work on the canvas, since editors have their own."""

from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.editing.clipboard import copy, duplicate, paste_from
from jtdesk.document.editing.removal import delete
from jtdesk.ui.actions.action import Action, Keys, node_action
from jtdesk.ui.context import Context

MIME_TYPE = "application/x-jtdesk"


def _copy(context: Context, cuts: bool = False) -> None:
    document = context.document
    network, chosen = document.network, document.selection.within(document.network)
    lines = [network.node(key).label for key in chosen.nodes]
    lines += [network.diagram.notes_by_key[key].text for key in chosen.notes]

    def offer(data: bytes) -> None:
        content = QMimeData()
        content.setData(MIME_TYPE, data)
        content.setText("\n".join(lines))
        QApplication.clipboard().setMimeData(content)
        # After an edit meanwhile, the copy would not be what is deleted.
        if cuts and document.network.nodes is network.nodes:
            delete(document, chosen)

    copy(document, offer)


def _on_clipboard() -> bytes:
    content = QApplication.clipboard().mimeData()
    return bytes(content.data(MIME_TYPE).data()) if content else b""


def _paste(context: Context) -> None:
    canvas = context.canvas
    # While a copy is under way, the clipboard still holds what was there before.
    is_copying = context.document.scheduler.jobs(Priority.FILE)
    text = "" if is_copying or _on_clipboard() else QApplication.clipboard().text()
    if text and context.document.network.timeline:
        context.action("paste_series").trigger()
        return
    if "\t" in text:
        context.action("paste_sheet").trigger()
        return
    paste_from(context.document, _on_clipboard, canvas.attention(), canvas.reveal_selection)


def _duplicate(context: Context) -> None:
    duplicate(context.document, context.canvas.reveal_selection)


def _has_selection(context: Context) -> object:
    return context.document.selection.nodes or context.document.selection.notes


_on_selection = partial(node_action, is_enabled=_has_selection)

CLIPBOARD = (
    _on_selection("cut", "Cu&t from canvas", partial(_copy, cuts=True), (Keys.Cut,)),
    _on_selection("copy", "&Copy from canvas", _copy, (Keys.Copy,)),
    Action(
        "paste",
        "&Paste on canvas",
        _paste,
        (Keys.Paste,),
        on_canvas=True,
    ),
    _on_selection("duplicate", "Dup&licate", _duplicate, ("Ctrl+D",)),
)
