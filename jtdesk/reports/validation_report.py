"""A validation's totals and charts. Nothing of a single case, nor the file's name, is in it."""

from dataclasses import dataclass

from jtdesk.analysis.data.validation_summary import Assessment
from jtdesk.layout.validation_plots import calibration_plot, roc_plot
from jtdesk.model.progress import Progress
from jtdesk.reports.drawing import Charts
from jtdesk.reports.report_kinds import WrittenReport
from jtdesk.reports.templating import Report
from jtdesk.reports.version_label import version_label


@dataclass(frozen=True)
class ValidationReport(WrittenReport):
    tag = "validation"

    found: Assessment

    def report(self, progress: Progress, on_paper: bool) -> Report:
        snapshot = self.snapshot(progress)
        charts = Charts(snapshot, [roc_plot(self.found), calibration_plot(self.found)], 400, 300)
        facts = {"found": self.found, "version": version_label(self.network)}
        return Report("Validation report", "validation.html", snapshot, facts, charts=charts)
