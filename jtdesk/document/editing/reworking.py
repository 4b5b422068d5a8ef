"""Edits that rework the expert's numbers. Each is one undo step, and says what it affected."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.editing.effect_messages import effects, shifted
from jtdesk.document.message import Message, Tone
from jtdesk.engine.engine import Engine
from jtdesk.model.arrays import Floats
from jtdesk.model.edits.arcs import reverse_arc
from jtdesk.model.errors import JtdeskError
from jtdesk.model.expectation_text import describe
from jtdesk.model.links import members
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.regrouping import Joint
from jtdesk.text.linked_nodes import link_effects
from jtdesk.text.phrases import first_few, joined
from jtdesk.text.typed_numbers import expression_effects

_QUICK_CELLS = 20_000
_MOST_EFFECTS = 12


class Rework(NamedTuple):
    label: str
    """For the Undo menu."""
    said: str
    """How the message begins."""
    nodes: tuple[NodeKey, ...]
    """The nodes whose states or arcs change. With none, there is no message."""
    edit: Callable[[Network, Joint | None], Network]
    then: Callable[[], object] = lambda: None
    refused: Callable[[], object] = lambda: None
    is_large: bool = False
    """Whether it needs the background, however small the tables of `nodes` are."""


class _EngineNeeded(Exception):
    pass


def _no_joint(keys: Sequence[NodeKey]) -> Floats:
    raise _EngineNeeded


def rework(document: Document, task: Rework) -> None:
    """Do it at once if it is small and weighs nothing, and otherwise in the background."""
    old = document.network

    def finish(new: Network, caution: str = "") -> None:
        now = document.network
        if now is not old:
            if all(
                key in now.index and now.node(key).states == old.node(key).states
                for key in task.nodes
            ):
                rework(document, task)
            else:
                document.tell(Message(f"“{task.label}” was not done: the node changed meanwhile."))
        elif document.edit(task.label, lambda _: new):
            if task.nodes and (
                found := [*effects(old, document.network), *lost_work(old, document.network)]
            ):
                text = f"{task.said}: {first_few(found, _MOST_EFFECTS, '; ')}.{caution}"
                document.tell(Message(text, Tone.WARNING if caution else Tone.NOTE, remedy="undo"))
            task.then()

    def refuse(error: JtdeskError) -> None:
        document.report(error)
        task.refused()

    def weigh(engine: Engine, _: Network, progress: Progress) -> Network:
        return task.edit(old, lambda keys: engine.joint_table(keys, {}, progress))

    def without_engine(joint: Joint | None, caution: str = "") -> None:
        def work(_: Progress) -> Network | None:
            try:
                return task.edit(old, joint)
            except _EngineNeeded:
                return None

        def done(new: Network | None) -> None:
            with_engine() if new is None else finish(new, caution)

        document.start(Priority.CLICK, f"{task.label}…", work, done, refuse)

    def with_engine() -> None:
        def failed(error: JtdeskError) -> None:
            without_engine(None, f" The states were weighed equally, so check the rows. {error}")

        def done(new: Network) -> None:
            finish(new, shifted(old, task.nodes[0]))

        document.start(
            Priority.CLICK,
            f"{task.label}…",
            document.engines.bind(Priority.CLICK, old, document.moment, weigh),
            done,
            failed,
        )

    linked = (each.key for key in task.nodes for each in members(old, key))
    families = {each for key in linked for each in (key, *old.children[key])}
    if task.is_large or sum(old.family(key).cell_count for key in families) > _QUICK_CELLS:
        without_engine(_no_joint)
        return
    try:
        new = task.edit(old, _no_joint)
    except _EngineNeeded:
        with_engine()
    except JtdeskError as error:
        refuse(error)
    else:
        finish(new)


def lost_work(old: Network, new: Network) -> list[str]:
    """Clauses on the links, uses of parameters and expectations that an edit could not keep."""
    return [*link_effects(old, new), *expression_effects(old, new), *expectation_effects(old, new)]


def expectation_effects(old: Network, new: Network) -> list[str]:
    """Clauses on the expectations that an edit dropped, or that now read otherwise."""
    dropped, reworded = [], []
    for before, after in zip(old.cases, new.cases, strict=True):
        was = [describe(each, old) for each in before.expectations]
        now = [describe(each, new) for each in after.expectations]
        for expectation, text in zip(before.expectations, was, strict=True):
            if expectation not in after.expectations and text not in now:
                dropped.append(f"“{text}” in “{before.name}”")
        reworded += [f"“{text}” in “{after.name}”" for text in now if text not in was]
    outcomes = (("no longer expected", dropped), ("now expected", reworded))
    return [f"{outcome}: {joined(texts, 3)}" for outcome, texts in outcomes if texts]


def reverse(document: Document, parent: NodeKey, child: NodeKey) -> None:
    upper, lower = (document.network.node(key).label for key in (parent, child))

    def follow_with_the_selection() -> None:
        if (parent, child) in selection.arcs:
            document.select(selection.nodes, [(child, parent)])

    selection = document.selection
    task = Rework(
        "Reverse arc",
        f"The arc now leads from “{lower}” to “{upper}”",
        (parent, child),
        lambda network, _: reverse_arc(network, parent, child),
        follow_with_the_selection,
    )
    rework(document, task)
