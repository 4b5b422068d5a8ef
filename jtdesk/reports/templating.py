"""A report's facts, set in its template: as one HTML file, or as blocks for paper."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from jtdesk.layout.palette import PAPER
from jtdesk.model.progress import Progress
from jtdesk.reports.drawing import Drawing
from jtdesk.reports.snapshot import Snapshot
from jtdesk.reports.svg import as_svg
from jtdesk.text import phrases

if TYPE_CHECKING:
    from jinja2 import Environment

_END_OF_BLOCK, _DIAGRAM, _CHARTS = "<!--end-->", "<!--diagram-->", "<!--charts-->"
"""Marks in the templates. Users' text is escaped, so it cannot hold one."""


@cache
def _templates() -> "Environment":
    # Imported on first use, so that the window opens sooner.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("jtdesk.resources", "reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for phrase in (phrases.counted, phrases.information, phrases.joined, phrases.percent):
        environment.filters[phrase.__name__] = phrase
    environment.globals["colours"] = PAPER
    return environment


class Printout(NamedTuple):
    title: str
    blocks: Sequence[str | Drawing]
    """Rich text and the diagram. Each is kept on one page, unless it is long."""
    style: str = ""
    notices: Sequence[str] = ()
    is_brief: bool = False
    """If so, the diagram is printed only where there is room to read it."""


@dataclass(frozen=True)
class Report:
    kind: str
    """Such as "Model report"."""
    template: str
    snapshot: Snapshot
    facts: Mapping[str, object]
    is_brief: bool = False
    """Whether it is set tightly on paper, to fit one page."""
    charts: Drawing | None = None

    def as_html(self, progress: Progress) -> bytes:
        drawing = Drawing(self.snapshot, has_caption=False)
        page = self._render(progress, drawing, on_paper=False).encode(errors="replace")
        for mark, each in self._pictures(drawing).items():
            page = page.replace(mark.encode(), base64.b64encode(as_svg(each, progress)), 1)
        return page

    def _pictures(self, drawing: Drawing) -> dict[str, Drawing]:
        return {_DIAGRAM: drawing} | ({_CHARTS: self.charts} if self.charts else {})

    def as_printout(self, progress: Progress) -> Printout:
        drawing = Drawing(self.snapshot, has_caption=False)
        blocks = self._render(progress, drawing, on_paper=True).split(_END_OF_BLOCK)
        pictures = self._pictures(drawing).items()
        return Printout(
            f"{self.snapshot.title} · {self.kind}",
            [next((each for mark, each in pictures if mark in b), b) for b in blocks if b.strip()],
            _templates().get_template("report.css").render(on_paper=True, is_brief=self.is_brief),
            self.snapshot.cautions,
            self.is_brief,
        )

    def _render(self, progress: Progress, drawing: Drawing, on_paper: bool) -> str:
        today, parts = date.today(), []
        names = {"kind": self.kind, "snapshot": self.snapshot, "drawing": drawing, **self.facts}
        names["is_brief"] = self.is_brief
        template, dated = _templates().get_template(self.template), f"{today.day} {today:%B %Y}"
        for part in template.generate(names, on_paper=on_paper, today=dated):
            progress.check()
            parts.append(part)
        return "".join(parts)
