"""The source of the models in resources/examples.

After changing one, or the file format, run: uv run python packaging/build_examples.py
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from example_chest import chest
from example_pump import pump

from jtdesk.document.files.any_format import save_model
from jtdesk.model.diagram import Diagram, Point
from jtdesk.model.names import identifier_for
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Definition, Node, State
from jtdesk.model.recipes.chosen import Chosen
from jtdesk.model.table import Table

YES, NO = 0, 1


@dataclass(frozen=True)
class YesNo:
    """A node. Its rows run from all parents "yes" to all "no", the last parent fastest."""

    title: str
    at: Point
    definition: Sequence[float] | Definition
    """The percentage of "yes" in each row, or a recipe."""
    parents: Sequence[str] = ()
    is_cause: bool = False
    question: str = ""
    """Makes the node a check."""
    description: str = ""


def assemble(title: str, description: str, source: str, *listed: YesNo) -> Network:
    keys = {each.title: key for key, each in enumerate(listed)}
    nodes = tuple(
        Node(
            key,
            identifier_for(each.title),
            (State(YES, "yes", is_cause=each.is_cause), State(NO, "no")),
            each.definition
            if isinstance(each.definition, Definition)
            else Table.of([[p / 100, (100 - p) / 100] for p in each.definition], sources=source),
            tuple(keys[parent] for parent in each.parents),
            each.title,
            each.description,
            check=Check(question=each.question) if each.question else None,
        )
        for key, each in enumerate(listed)
    )
    diagram = Diagram({key: each.at for key, each in enumerate(listed)})
    return Network(nodes, title=title, description=description, diagram=diagram)


def asia() -> Network:
    return assemble(
        "Asia",
        "A patient comes to a chest clinic. Is it tuberculosis, lung cancer or bronchitis? "
        "This is the teaching example of Lauritzen and Spiegelhalter (1988). "
        "Its numbers are fictitious and not for medical use.",
        "Lauritzen and Spiegelhalter, 1988",
        YesNo("Visit to Asia", (125, 65), [1], question="Has the patient been to Asia lately?"),
        YesNo("Smoker", (530, 65), [50], question="Does the patient smoke?"),
        YesNo("Tuberculosis", (125, 196), [5, 1], ["Visit to Asia"], is_cause=True),
        YesNo("Lung cancer", (400, 196), [10, 1], ["Smoker"], is_cause=True),
        YesNo("Bronchitis", (675, 196), [60, 30], ["Smoker"], is_cause=True),
        YesNo(
            "TB or cancer",
            (260, 331),
            Chosen(np.array([YES, YES, YES, NO], np.int64)),
            ["Tuberculosis", "Lung cancer"],
            description="Neither the X-ray nor shortness of breath tells these two apart.",
        ),
        YesNo(
            "Abnormal X-ray",
            (154, 466),
            [98, 5],
            ["TB or cancer"],
            question="Is the chest X-ray abnormal?",
        ),
        YesNo(
            "Short of breath",
            (530, 466),
            [90, 80, 70, 10],
            ["Bronchitis", "TB or cancer"],
            question="Is the patient short of breath?",
        ),
    )


def clinic() -> Network:
    return assemble(
        "Clinic",
        "Observe an abnormal X-ray, and watch the belief in lung cancer rise. "
        "The numbers are illustrative and not for medical use.",
        "Illustrative",
        YesNo("Smoker", (400, 65), [10], question="Does the patient smoke?"),
        YesNo("Tuberculosis", (260, 196), [5, 1], ["Smoker"], is_cause=True),
        YesNo("Lung cancer", (540, 196), [10, 1], ["Smoker"], is_cause=True),
        YesNo(
            "Short of breath",
            (400, 331),
            [90, 70, 70, 10],
            ["Tuberculosis", "Lung cancer"],
            question="Is the patient short of breath?",
        ),
        YesNo(
            "Abnormal X-ray",
            (400, 466),
            [85, 2],
            ["Short of breath"],
            question="Is the chest X-ray abnormal?",
        ),
    )


SOURCES = {"asia": asia, "clinic": clinic, "pump": pump, "chest": chest}

if __name__ == "__main__":
    folder = Path(__file__).resolve().parents[1] / "resources" / "examples"
    for name, build in SOURCES.items():
        save_model(build(), folder / f"{name}.jtdesk")
