"""What can be made from a model for others: the diagram, a model report and a case report."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from jtdesk.analysis.diagnosis.question import Question
from jtdesk.engine.options import InferenceSettings
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.reports.case_report import case_report
from jtdesk.reports.drawing import Drawing
from jtdesk.reports.model_report import model_report
from jtdesk.reports.snapshot import Snapshot
from jtdesk.reports.svg import as_svg
from jtdesk.reports.templating import Printout, Report

QT_SUFFIXES = (".pdf", ".png")
"""The formats that `ui.report` paints. All others are markup."""


@dataclass(frozen=True)
class Product(ABC):
    suffixes: ClassVar[tuple[str, ...]]
    tag: ClassVar[str]
    """Added to the suggested file name, so that one PDF does not replace another."""

    network: Network
    name: str
    """For a model that has no title."""
    settings: InferenceSettings
    findings: Evidence
    """The only ones that show."""

    def snapshot(self, progress: Progress) -> Snapshot:
        return Snapshot(self.network, self.findings, self.name, self.settings, progress)

    @abstractmethod
    def markup(self, progress: Progress) -> tuple[bytes, list[str]]:
        """An HTML or SVG file's content, and notices for the user."""

    def printout(self, progress: Progress) -> Printout:
        """The diagram, unless there is more to print."""
        snapshot = self.snapshot(progress)
        return Printout(snapshot.title, [Drawing(snapshot)])


class DiagramPicture(Product):
    tag = "diagram"
    suffixes = (".png", ".svg", ".pdf")

    def markup(self, progress: Progress) -> tuple[bytes, list[str]]:
        return as_svg(Drawing(self.snapshot(progress)), progress), []


class WrittenReport(Product):
    suffixes = (".pdf", ".html", ".htm")

    @abstractmethod
    def report(self, progress: Progress, on_paper: bool) -> Report: ...

    def markup(self, progress: Progress) -> tuple[bytes, list[str]]:
        report = self.report(progress, on_paper=False)
        return report.as_html(progress), report.snapshot.cautions

    def printout(self, progress: Progress) -> Printout:
        return self.report(progress, on_paper=True).as_printout(progress)


@dataclass(frozen=True)
class ModelReport(WrittenReport):
    tag = "model report"

    with_cases: bool = False

    def report(self, progress: Progress, on_paper: bool) -> Report:
        return model_report(self.snapshot(progress), self.with_cases, on_paper, progress)


@dataclass(frozen=True)
class CaseReport(WrittenReport):
    tag = "case report"

    question: Question
    case: str = ""

    def report(self, progress: Progress, on_paper: bool) -> Report:
        return case_report(self.snapshot(progress), self.question, self.case, on_paper, progress)
