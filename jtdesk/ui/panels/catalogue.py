"""The table of panels, in the order of their tabs."""

from jtdesk.ui.diagnosis.panel import DiagnosisPanel
from jtdesk.ui.expectations.panel import ExpectationsPanel
from jtdesk.ui.panels.cases import CasesPanel
from jtdesk.ui.panels.compare import ComparePanel
from jtdesk.ui.panels.evidence import EvidencePanel
from jtdesk.ui.panels.factors import FactorsPanel
from jtdesk.ui.panels.history import HistoryPanel
from jtdesk.ui.panels.node import NodePanel
from jtdesk.ui.panels.outline import OutlinePanel
from jtdesk.ui.panels.panel import Panel
from jtdesk.ui.panels.problems import ProblemsPanel
from jtdesk.ui.sensitivity.panel import SensitivityPanel
from jtdesk.ui.tables.panel import TablePanel

PANELS: tuple[type[Panel], ...] = (
    EvidencePanel,
    CasesPanel,
    OutlinePanel,
    TablePanel,
    FactorsPanel,
    NodePanel,
    ProblemsPanel,
    ExpectationsPanel,
    HistoryPanel,
    DiagnosisPanel,
    SensitivityPanel,
    ComparePanel,
)
