"""Diagnosis with Bayesian networks.

    network = jtdesk.load("alarm.bif")
    beliefs = jtdesk.compile(network).infer({"HRBP": "HIGH"})
    beliefs["LVFAILURE"]["TRUE"]

Each function imports what it needs when it is called, so importing jtdesk costs nothing.
"""

from typing import TYPE_CHECKING

from jtdesk.api.cases import batch, learn, simulate, suggest, validate
from jtdesk.api.models import compile, load, save
from jtdesk.api.questions import (
    check,
    decide,
    diagnose,
    importance,
    sensitivity,
    series,
    troubleshoot,
)
from jtdesk.api.results import Result, show_as_diagram
from jtdesk.files.errors import (
    DamagedFileError,
    ForeignDatabaseError,
    NewerFormatError,
    ReadOnlyError,
)
from jtdesk.model.errors import (
    CancelledError,
    CycleError,
    FileError,
    FindingError,
    ImpossibleFindingsError,
    JtdeskError,
    LimitError,
    ModelError,
    Notice,
    TooWideError,
)

if TYPE_CHECKING:
    from jtdesk.model.builder import Builder
else:

    def __getattr__(name: str) -> object:
        if name != "Builder":
            raise AttributeError(f"module 'jtdesk' has no attribute {name!r}")
        from jtdesk.model.builder import Builder
        from jtdesk.model.network import Network

        show_as_diagram(Network)
        return Builder


__all__ = [
    "Builder",
    "CancelledError",
    "CycleError",
    "DamagedFileError",
    "FileError",
    "FindingError",
    "ForeignDatabaseError",
    "ImpossibleFindingsError",
    "JtdeskError",
    "LimitError",
    "ModelError",
    "NewerFormatError",
    "Notice",
    "ReadOnlyError",
    "Result",
    "TooWideError",
    "batch",
    "check",
    "compile",
    "decide",
    "diagnose",
    "importance",
    "learn",
    "load",
    "save",
    "sensitivity",
    "series",
    "simulate",
    "suggest",
    "troubleshoot",
    "validate",
]
