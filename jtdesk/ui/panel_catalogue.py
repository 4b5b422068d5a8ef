"""The panels in the order of their tabs, each with the page of the manual that F1 opens."""

from jtdesk.ui.all_nodes.panel import AllNodesPanel
from jtdesk.ui.cases.compare_panel import ComparePanel
from jtdesk.ui.cases.panel import CasesPanel
from jtdesk.ui.diagnosis.panel import DiagnosisPanel
from jtdesk.ui.expectations.panel import ExpectationsPanel
from jtdesk.ui.findings.panel import EvidencePanel
from jtdesk.ui.node.panel import NodePanel
from jtdesk.ui.outline.panel import OutlinePanel
from jtdesk.ui.panel import Panel
from jtdesk.ui.problems.panel import ProblemsPanel
from jtdesk.ui.replies.comments_panel import CommentsPanel
from jtdesk.ui.sensitivity.panel import SensitivityPanel
from jtdesk.ui.tables.factors_panel import FactorsPanel
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.time_chart.panel import TimeChartPanel
from jtdesk.ui.versions.history_panel import HistoryPanel

PANELS: dict[type[Panel], str] = {
    EvidencePanel: "findings-and-cases.md",
    CasesPanel: "findings-and-cases.md",
    OutlinePanel: "nodes-and-states.md#the-outline",
    CommentsPanel: "replies.md",
    TablePanel: "tables.md",
    FactorsPanel: "engine.md#markov-random-fields",
    NodePanel: "nodes-and-states.md",
    AllNodesPanel: "all-nodes.md",
    ProblemsPanel: "problems.md",
    ExpectationsPanel: "expectations.md",
    HistoryPanel: "versions.md",
    TimeChartPanel: "time.md",
    DiagnosisPanel: "diagnosis.md",
    SensitivityPanel: "sensitivity.md",
    ComparePanel: "findings-and-cases.md",
}
