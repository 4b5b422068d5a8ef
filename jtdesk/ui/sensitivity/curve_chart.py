"""The chart of a belief against one number, with the causes that would overtake."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.sensitivity.curve import SensitivityCurve
from jtdesk.analysis.sensitivity.summary import SensitivitySummary
from jtdesk.ui.diagnosis.text_rows import line_height, small, text_width
from jtdesk.ui.sensitivity.bar_rows import fine_percent
from jtdesk.ui.widgets.painted_rows import PaintedRow
from jtdesk.ui.widgets.plain_text import RIGHT, draw_line
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours

_PLOT_HEIGHT = 84


def turning_points(curve: SensitivityCurve, study: SensitivitySummary) -> str:
    number = curve.parameter
    turns = [
        f"With this number {side} {number.text(turn.value)}, {study.name(turn.leader)} ranks first."
        for side, turn in (("below", curve.below), ("above", curve.above))
        if turn is not None
    ]
    span = " to ".join(map(number.text, curve.searched))
    return " ".join(turns) or f"{study.name(curve.leader)} ranks first at any value from {span}."


class CurveChart(PaintedRow):
    """The examined belief is the solid line. The causes that trade places are dashed or dotted."""

    def __init__(self, curve: SensitivityCurve, study: SensitivitySummary) -> None:
        self._curve, self._study = curve, study
        self._turns = [each for each in (curve.below, curve.above) if each is not None]
        rivals = [curve.leader, *(each.leader for each in self._turns)] if self._turns else []
        self._lines = list(dict.fromkeys([study.target, *rivals]))
        drawn = np.concatenate([[study.belief], *(curve.beliefs[each] for each in self._lines)])
        self._low, self._high = float(np.nanmin(drawn)), float(np.nanmax(drawn))
        own = curve.beliefs[study.target]
        points = np.flatnonzero(~np.isnan(own))
        said = (
            f"{self._figure(own[at])} at {curve.parameter.text(curve.values[at])}"
            for at in (*points[:1], *points[-1:])
        )
        self.text = self.tip = f"{study.target.label(study.network)}: {', '.join(said)}"

    def _figure(self, belief: float) -> str:
        return fine_percent(belief, self._high - self._low)

    def lay_out(self, width: float, font: QFont) -> float:
        left = max(text_width(self._figure(each), small(font)) for each in (self._low, self._high))
        self._plot = QRectF(left + 6, 9, width - left - 10, _PLOT_HEIGHT)
        return self._plot.bottom() + 2 * line_height(font) + 6

    def _point(self, value: float, belief: float) -> QPointF:
        plot, values = self._plot, self._curve.values
        across = (value - values[0]) / (values[-1] - values[0])
        up = (belief - self._low) / (self._high - self._low or 1)
        return QPointF(plot.left() + across * plot.width(), plot.bottom() - up * plot.height())

    def paint(self, painter: QPainter, rect: QRectF, font: QFont) -> None:
        palette, curve, plot, font = colours(), self._curve, self._plot, small(font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for belief, y in ((self._high, plot.top()), (self._low, plot.bottom())):
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), palette.outline)
            room = QRectF(-4, y - scaled(9), plot.left(), scaled(18))
            draw_line(painter, room, self._figure(belief), font, palette.muted, RIGHT)
        self._paint_marks(painter, font)
        for at, cause in reversed(list(enumerate(self._lines))):
            painter.strokePath(self._path(cause), _pen(at))
        painter.setPen(QPen(palette.surface, 1.5))
        painter.setBrush(palette.text)
        painter.drawEllipse(self._point(curve.parameter.value, self._study.belief), 4.5, 4.5)
        legend = QRectF(0, rect.bottom() - scaled(20), rect.width(), scaled(18))
        self._paint_legend(painter, legend, font)

    def _paint_marks(self, painter: QPainter, font: QFont) -> None:
        """The values along the bottom. One that would cover a more important one is left out."""
        palette, plot, curve = colours(), self._plot, self._curve
        number = curve.parameter
        marks: list[tuple[float, str, QColor]] = [(number.value, "now ", palette.text)]
        marks += [(each.value, "", palette.accent) for each in self._turns]
        marks += [(float(each), "", palette.muted) for each in curve.values[[0, -1]]]
        taken: list[QRectF] = []
        for value, word, colour in marks:
            x, text = self._point(value, 0).x(), word + number.text(value)
            if colour is not palette.muted:
                line = colour if colour is palette.accent else palette.outline
                painter.fillRect(QRectF(x - 0.5, plot.top(), 1, plot.height() + 3), line)
            length = text_width(text, font)
            left = min(max(x - length / 2, plot.left() - 2), plot.right() + 4 - length)
            room = QRectF(left, plot.bottom() + 3, length, line_height(font))
            if not any(room.adjusted(-3, 0, 3, 0).intersects(each) for each in taken):
                draw_line(painter, room, text, font, colour)
                taken.append(room)

    def _path(self, cause: Cause) -> QPainterPath:
        path, is_joined = QPainterPath(), False
        beliefs = self._curve.beliefs[cause]
        for value, belief in zip(self._curve.values.tolist(), beliefs.tolist(), strict=True):
            if is_known := not np.isnan(belief):
                (path.lineTo if is_joined else path.moveTo)(self._point(value, belief))
            is_joined = is_known
        return path

    def _paint_legend(self, painter: QPainter, room: QRectF, font: QFont) -> None:
        for at, cause in enumerate(self._lines):
            label, y = self._study.name(cause), room.center().y()
            length = min(text_width(label, font) + 32, room.width() / (len(self._lines) - at))
            painter.setPen(_pen(at))
            painter.drawLine(QPointF(room.left(), y), QPointF(room.left() + 17, y))
            words = QRectF(room.left() + 22, room.top(), length - 26, room.height())
            draw_line(painter, words, label, font, colours().muted)
            room.setLeft(room.left() + length)


def _pen(line: int) -> QPen:
    styles = Qt.PenStyle
    style = (styles.SolidLine, styles.DashLine, styles.DotLine, styles.DashDotLine)[line]
    return QPen(colours().muted, 1.5, style) if line else QPen(colours().cause, 2.2, style)
