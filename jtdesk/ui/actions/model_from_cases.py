"""Starting a model from a case file alone, in this window if it has none."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.files.loading import Loaded, load_network
from jtdesk.document.message import Message, Tone
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import counted
from jtdesk.ui.actions.context import ActionContext
from jtdesk.ui.data.page import READABLE, DataPage, case_filter
from jtdesk.ui.files.file_dialogs import file_dialog


def choose_cases(context: ActionContext) -> None:
    filters = [case_filter(READABLE), "All files (*)"]
    dialog = file_dialog(context, "Start a model from a case file", filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: _start(context, Path(name)))
    dialog.open()


def _start(context: ActionContext, path: Path) -> None:
    document, memory_mb = context.document, context.document.settings.memory_mb

    def work(progress: Progress) -> tuple[Loaded, list[str]]:
        from jtdesk.analysis.structure.first_model import first_model
        from jtdesk.files.cases.reader import CaseFile

        network, told = first_model(
            CaseFile(path, Network()), memory_mb=memory_mb, progress=progress
        )
        # The file's name may be a patient's.
        return replace(load_network(network, "Untitled"), is_unsaved=True), told

    def done(result: tuple[Loaded, list[str]]) -> None:
        (loaded, told), window = result, context
        if document.network.nodes or document.source or len(document.history.steps) > 1:
            context.workspace.new_model(context)
            window = context.workspace.windows[-1]
        window.file.show(loaded)
        window.get(DataPage).source.use(path)
        nodes, arcs = len(loaded.network.nodes), len([*loaded.network.arcs()])
        text = f"Made {counted(nodes, 'node')} and {counted(arcs, 'arc')} from the cases."
        window.document.tell(Message(text, Tone.NOTE, (), tuple(told), "suggest_arcs"))

    document.start(Priority.FILE, "Making a model from the cases…", work, done)
