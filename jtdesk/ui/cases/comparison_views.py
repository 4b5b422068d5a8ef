"""A comparison of cases, as a table and as a chart."""

from __future__ import annotations

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from jtdesk.document.live.case_comparison import CaseComparison
from jtdesk.document.live.comparison_table import ComparisonColumn, ComparisonRow
from jtdesk.model.errors import JtdeskError
from jtdesk.ui.widgets.headings import HeadedCells, Heading
from jtdesk.ui.widgets.plain_text import RIGHT, draw_line, plain_tip
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours, faded, resized, strong
from jtdesk.ui.widgets.views import PaintedTable, draw_box

_MARGIN, _TITLE_WIDTH, _NARROWEST, _WIDEST = 14, 150, 76, 150
_Role = Qt.ItemDataRole


class _ComparisonModel(HeadedCells):
    def __init__(self, view: _ComparisonView) -> None:
        super().__init__(view)
        self._view = view

    def spoken(self, row: int, column: int) -> str:
        line, case = self._view.at(row, column)
        if case is not None and isinstance(case.outcome, JtdeskError):
            return f"{case.title}: {case.outcome}"
        if case is not None and (figure := case.figure(line)):
            return f"{line.title} in {case.title}: {figure.text}"
        return line.title

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if role not in (_Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        comparison = self._view.comparison
        titled = comparison.columns if orientation == Qt.Orientation.Horizontal else comparison.rows
        text = titled[section].title if section < len(titled) else ""
        return plain_tip(text) if role == _Role.ToolTipRole else text


class _ComparisonView(PaintedTable):
    def __init__(self, comparison: CaseComparison, name: str, row_padding: int) -> None:
        super().__init__(row_padding)
        self.comparison = comparison
        self._cells = _ComparisonModel(self)
        self.setModel(self._cells)
        self.setAccessibleName(name)
        self.setObjectName("comparison")

    def at(self, row: int, column: int) -> tuple[ComparisonRow, ComparisonColumn | None]:
        raise NotImplementedError

    def _reshape(self, rows: int, columns: int) -> None:
        # The model's `headerData` gives the titles.
        self._cells.reshape([Heading("")] * columns, rows)
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def _draw_cursor(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        if self.has_cursor(row, column):
            draw_box(painter, rect.adjusted(2, 0, -2, 0), 5, None, colours().accent)

    def _draw_remark(self, painter: QPainter, rect: QRectF, column: ComparisonColumn) -> None:
        colour = colours().muted if column.outcome is None else colours().error
        draw_line(painter, rect, column.remark, self.font(), colour, RIGHT)


class _TitleHeader(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, comparison: CaseComparison) -> None:
        super().__init__(orientation)
        self._comparison = comparison
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paintSection(self, painter: QPainter, rect: QRect, at: int) -> None:
        palette, font = colours(), self.font()
        if self.orientation() == Qt.Orientation.Vertical:
            row = self._comparison.rows[at]
            font.setBold(False)
            font = strong(font) if row.state is None else font
            inner = QRectF(rect).adjusted(_MARGIN, 0, -4, 0)
            # The state at the end is what tells one node's rows apart.
            middle = Qt.TextElideMode.ElideMiddle
            title = QFontMetrics(font).elidedText(row.title, middle, int(inner.width()) - 1)
            draw_line(painter, inner, title, font, palette.text)
            return
        column = self._comparison.columns[at]
        painter.setFont(resized(font, 0.88))
        colour = palette.finding if column.case is None else palette.muted
        painter.setPen(palette.error if isinstance(column.outcome, JtdeskError) else colour)
        inner_rect, text = rect.adjusted(3, 3, -8, -4), column.title[:120]
        flags = RIGHT.value | Qt.AlignmentFlag.AlignBottom.value | Qt.TextFlag.TextWordWrap.value
        metrics = painter.fontMetrics()
        while len(text) > 2 and not inner_rect.contains(
            metrics.boundingRect(inner_rect, flags, text)
        ):
            text = text[:-2].rstrip() + "…"
        painter.drawText(inner_rect, flags, text)


class ComparisonTable(_ComparisonView):
    """A column for each case. The titles stay in sight while it scrolls."""

    def __init__(self, comparison: CaseComparison) -> None:
        super().__init__(comparison, "Cases compared, as a table", row_padding=12)
        height = self.verticalHeader().defaultSectionSize()
        across = _TitleHeader(Qt.Orientation.Horizontal, comparison)
        down = _TitleHeader(Qt.Orientation.Vertical, comparison)
        across.setFixedHeight(3 * self.fontMetrics().height() + 4)
        down.setObjectName("rowTitles")
        down.setFixedWidth(scaled(_TITLE_WIDTH))
        down.setDefaultSectionSize(height)
        self.setHorizontalHeader(across)
        self.setVerticalHeader(down)
        self.setCornerButtonEnabled(False)
        down.show()

    def at(self, row: int, column: int) -> tuple[ComparisonRow, ComparisonColumn]:
        return self.comparison.rows[row], self.comparison.columns[column]

    def refresh(self) -> None:
        self._reshape(len(self.comparison.rows), len(self.comparison.columns))
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        room = self.width() - self.verticalHeader().width() - 12
        share = room // max(len(self.comparison.columns), 1)
        width = min(max(share, scaled(_NARROWEST)), scaled(_WIDEST))
        self.horizontalHeader().setDefaultSectionSize(width)

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        line, case = self.at(row, column)
        text, font = rect.adjusted(2, 0, -8, 0), self.font()
        if figure := case.figure(line):
            if line.state is None:
                font = strong(resized(font, 0.92))
            elif figure.share:
                bar = rect.adjusted(4, 3, -4, -3)
                bar.setWidth(bar.width() * figure.share)
                draw_box(painter, bar, 4, faded(_bar_colour(line), 0.22))
            # In a narrow column the mean matters more than its spread.
            fits = QFontMetrics(font).horizontalAdvance(figure.text) < text.width()
            shown = figure.text if fits else figure.text.partition(" ± ")[0]
            draw_line(painter, text, shown, font, colours().text, RIGHT)
        elif line.state is not None or line.node.is_continuous or line.is_text:
            self._draw_remark(painter, text, case)
        self._draw_cursor(painter, rect, row, column)


class ComparisonChart(_ComparisonView):
    """A group of named bars for each state, or for the mean of a numeric node."""

    def __init__(self, comparison: CaseComparison) -> None:
        super().__init__(comparison, "Cases compared, as a chart", row_padding=6)
        self._groups: list[ComparisonRow] = []
        self.horizontalHeader().hide()

    def at(self, row: int, column: int) -> tuple[ComparisonRow, ComparisonColumn | None]:
        group, line = divmod(row, len(self.comparison.columns) + 1)
        return self._groups[group], self.comparison.columns[line - 1] if line else None

    def refresh(self) -> None:
        self._groups = self.comparison.charted()
        self._reshape(len(self._groups) * (len(self.comparison.columns) + 1), 1)

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        (line, case), palette, font = self.at(row, column), colours(), self.font()
        self._draw_cursor(painter, rect, row, column)
        inner = rect.adjusted(_MARGIN, 0, -_MARGIN, 0)
        if case is None:
            draw_line(painter, inner.adjusted(0, 5, 0, 0), line.title, strong(font), palette.text)
            return
        name = QRectF(inner.left(), inner.top(), inner.width() * 0.36, inner.height())
        colour = palette.finding if case.case is None else palette.muted
        draw_line(painter, name, case.title, font, colour)
        if (figure := case.figure(line)) is None:
            self._draw_remark(painter, inner, case)
            return
        draw_line(painter, inner, figure.text, font, palette.text, RIGHT)
        if line.is_text:
            return
        width = inner.right() - name.right() - scaled(96 if line.state is None else 64)
        track = QRectF(name.right() + 8, inner.center().y() - 5, width, 10)
        draw_box(painter, track, 3, palette.track)
        if line.state is not None:
            track.setWidth(width * figure.share)
            draw_box(painter, track, 3, _bar_colour(line))
            return
        low, high = max(figure.share - figure.spread, 0), min(figure.share + figure.spread, 1)
        span = track.adjusted(width * low, 0, width * (high - 1), 0)
        draw_box(painter, span, 3, faded(palette.accent, 0.35))
        dot = QRectF(track.left() + width * figure.share - 6, track.top() - 1, 12, 12)
        draw_box(painter, dot, 6, palette.accent)


def _bar_colour(row: ComparisonRow) -> QColor:
    is_cause = row.state is not None and row.node.states[row.state].is_cause
    return colours().cause if is_cause else colours().accent
