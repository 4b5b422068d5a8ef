"""A model from a case file alone: a node for each column, then arcs, then tables."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.structure.column_nodes import column_states
from jtdesk.analysis.structure.constraints import ArcRules
from jtdesk.analysis.structure.rewiring import Rewiring, search_arcs, with_tables_learned
from jtdesk.files.cases.columns import UNUSED
from jtdesk.files.cases.kept_matching import Matching
from jtdesk.files.cases.personal_data import may_identify
from jtdesk.files.cases.reader import CaseFile
from jtdesk.model.edits.nodes import add_nodes
from jtdesk.model.errors import FileError
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.validation import validate
from jtdesk.text.phrases import excerpt, joined

_WITH_UNIT = re.compile(r"(.*\S)\s*[(\[（]([^()]{1,12})[)\]）]")


def first_model(
    file: CaseFile,
    rules: Callable[[Network], ArcRules] | None = lambda _: ArcRules(),
    memory_mb: float | None = None,
    progress: Progress = UNWATCHED,
) -> tuple[Network, list[str]]:
    """With notices. `file` is opened for an empty model. Without `rules`, there are no arcs."""
    found, refused = column_states(file, progress.stage(0, 0.3)), defaultdict(list)
    for heading, each in found.items():
        refused[each.refusal].append(excerpt(heading))
    told = [f"Left out, as {why}: {joined(some, 8)}." for why, some in refused.items() if why]
    if not (used := {heading: each for heading, each in found.items() if not each.refusal}):
        raise FileError(" ".join([f"{file.name} has no column that makes a node.", *told]))
    units = {h: _WITH_UNIT.fullmatch(h) if used[h].states[0].interval else None for h in used}
    wanted = [
        ((m[1] if (m := units[h]) else h).replace("_", " "), [s.name for s in used[h].states])
        for h in used
    ]
    nodes = [
        replace(
            node,
            states=tuple(used[heading].states),
            unit=m[2] if (m := units[heading]) else used[heading].unit,
        )
        for heading, node in zip(used, add_nodes(Network(), wanted).nodes, strict=True)
    ]
    validate(network := Network(tuple(nodes)))
    columns = {heading: node.key for heading, node in zip(used, nodes, strict=True)}
    values = {columns[heading]: each.answers for heading, each in used.items()}
    columns = {**dict.fromkeys(found, UNUSED), **file.corrections.columns, **columns}
    corrections = replace(file.corrections, columns=columns, values=values)

    def opened(model: Network) -> CaseFile:
        return CaseFile(file.source, model, corrections)

    arcs = Rewiring(network, [], [])
    if rules is not None and len(nodes) > 1:
        arcs = search_arcs(
            opened(network), rules(network), True, memory_mb, progress.stage(0.3, 0.6)
        )
    settings = LearningSettings(memory_mb=memory_mb, is_unselected=True)
    learned = with_tables_learned(arcs, opened, settings, progress.stage(0.6, 1), network.index)
    kept = {
        key: {text: each for text, each in answers.items() if not may_identify(text, network)}
        for key, answers in values.items()
    }
    if stray := [excerpt(h) for h, each in used.items() if None in each.answers.values()]:
        told.append(
            f"Words such as “not done” were taken for missing values in {joined(stray, 8)}."
        )
    if worded := [excerpt(h) for h, each in used.items() if each.has_own_words]:
        told.append(
            f"The words in {joined(worded, 8)} became states, and are saved with the model. "
            "Delete any such node that names people."
        )
    model = Matching().adding(columns, kept).kept_in(learned.network)
    return model, [*file.header.sheet.doubts, *told, *learned.notices]
