"""Seeded random actions that need more aim than a click or key at random has."""

from PySide6.QtCore import QPoint, QPointF, Qt

from jtdesk.ui.canvas.hit import Region
from tests.journeys.random_hands import TEXTS, OutOfBounds, RandomHands
from tests.journeys.user import LEFT, NO_KEYS

SHIFT = Qt.KeyboardModifier.ShiftModifier
_GATE_KEYS = ("Ctrl+Alt+A", "Ctrl+Alt+O", "Ctrl+Alt+V", "Ctrl+Alt+N", "Ctrl+Alt+U", "E", "Ctrl+D")
_CELLS = (*TEXTS, "ok, failed", "x", "when no", "70; 20; 10", "€20", "5 minutes")
_UTILITIES = ("-70", "200", "0", "3*4", "forbidden", "-1e23", "1e300", "1/0", "go, wait")


class AimedHands(RandomHands):
    def _aim(self):
        weights = {
            self._use_card: 6,
            self._type_findings: 4,
            self._use_all_nodes: 4,
            self._add_gate: 2,
            self._drag_out_child: 2,
            self._move_arc: 2,
            self._use_complaint: 2,
            self._use_strip: 2,
            self._use_focus_view: 3,
            self._use_time: 0.5 + 8 * bool(self.document.network.timeline),
            self._use_decisions: 1 + 6 * self.document.network.is_influence_diagram,
        }
        if self.document.network.nodes and self.canvas.isVisible():
            self._rng.choices(list(weights), list(weights.values()))[0]()

    def _any_node(self):
        if not (nodes := [node for node in self.document.network.nodes if not node.clone]):
            raise OutOfBounds
        return self._rng.choice(nodes)

    def _box_in_sight(self, among=None):
        """A node and its box on the screen, as long as no other card lies open over it."""
        canvas, shown = self.canvas, self.canvas.places.focus
        keys = [k for k in among or self.document.network.index if shown is None or k in shown]
        keys = [key for key in keys if not self.document.network.node(key).clone]
        boxes = [(key, canvas.camera.rect(canvas.places.box(key))) for key in keys]
        boxes = [each for each in boxes if canvas.rect().contains(each[1].center().toPoint())]
        if not boxes:
            self.window.menus["fit"].trigger()
            raise OutOfBounds
        self.move(canvas, QPointF(1, 1))
        return self._rng.choice(boxes)

    def _point_with(self, box, is_wanted):
        points = (self._point_in(box) for _ in range(150))
        inside = (point for point in points if self.canvas.rect().contains(point.toPoint()))
        point = next((each for each in inside if is_wanted(self.canvas.hit_at(each))), None)
        if point is None:
            raise OutOfBounds
        return point

    def _use_card(self):
        canvas, rng = self.canvas, self._rng
        self.move(canvas, self._box_in_sight()[1].center())
        if canvas.opened is not None:
            rows = [canvas.open_rect(row).center() for row in canvas.open_card(canvas.opened).rows]
            self._note("open card", canvas.opened)
            for at in rng.choices(rows, k=rng.randint(0, 2)):
                self.move(canvas, at)
                self.click(canvas, at)
            if rng.random() < 0.3:
                self._keys()

    def _type_findings(self):
        rng, parts = self._rng, []
        for _ in range(rng.randint(1, 3)):
            node = self._any_node()
            name, state = node.label[:30], rng.choice(node.states).label[:30]
            forms = (f"{name} {state}", f"{name}={state}", f"no {name}", name[:3], f"{name} <5")
            parts.append(rng.choice([*forms, name, rng.choice(TEXTS)]))
        self._note("type findings", parts)
        self.window.menus["type_finding"].trigger()
        self.type(", ".join(parts) + rng.choice(["\n", "\n", "\n\n", ""]))

    def _use_all_nodes(self):
        rng, view = self._rng, self.window.docks.show("All nodes").view
        for _ in range(rng.randint(1, 4)):
            self._check_bounds()
            line = rng.randrange(len(self.document.network.nodes) + 1)
            index = view.cells.index(line, rng.randrange(view.cells.columnCount()))
            view.scrollTo(index)
            box = view.visualRect(index)
            self._note("all nodes", (line, index.column()))
            at = QPoint(box.left() + 18, box.center().y())
            self.click(view.viewport(), at, LEFT, rng.choice([NO_KEYS, NO_KEYS, SHIFT]))
            cell = rng.choice(_CELLS)
            rng.choice([self._keys, self._paste, lambda text=cell: self.type(f"{text}\n")])()

    def _add_gate(self):
        for held in (NO_KEYS, *[SHIFT] * self._rng.randint(0, 2)):
            self.click(self.canvas, self._box_in_sight()[1].center(), LEFT, held)
        key = self._rng.choice(_GATE_KEYS)
        self._note("gate", key)
        self.press(key)
        self._write()

    def _drag_out_child(self):
        around = self._box_in_sight()[1].adjusted(-6, -6, 6, 6)
        start = self._point_with(around, lambda hit: hit.region is Region.EDGE)
        end = self._point_with(self.canvas.rect(), lambda hit: hit.region is Region.NOTHING)
        self._note("drag out a child")
        self._drag(self.canvas, start, end)
        self._write()

    def _move_arc(self):
        parents = [key for node in self.document.network.nodes for key in node.parents]
        around = self._box_in_sight(parents)[1].adjusted(-25, -25, 25, 25)
        start = self._point_with(around, lambda hit: hit.holds_arc)
        self._note("move an arc", self.canvas.hit_at(start).arc)
        self._drag(self.canvas, start, self._box_in_sight()[1].center())

    def _use_complaint(self):
        self.document.select([self._any_node().key])
        self._note("complaint")
        self._run(self._rng.choice(["set_complaint", "set_complaint", "consultation"]))

    def _use_decisions(self):
        """Type into a decision's or a utility's page, or answer a message about them."""
        network, rng = self.document.network, self._rng
        self._note("decisions")
        if any(each.arcs or each.options for each in self.document.messages):
            self._use_widget_in(self.window.banner)
        elif not network.is_influence_diagram:
            self.click(self.canvas, self._box_in_sight()[1].center())
            self.press(rng.choice(["Shift+D", "Shift+U", "Ctrl+Alt+U"]))
            self._write()
        else:
            self.document.select([rng.choice([*network.decisions, *network.utilities]).key])
            self.window.menus["open_table"].trigger()
            for text in rng.choices([*_UTILITIES, *TEXTS[:8]], k=rng.randint(1, 4)):
                self._check_bounds()
                rng.choice([self._keys, self._paste, *[lambda t=text: self.type(f"{t}\n")] * 4])()

    def _use_time(self):
        rng = self._rng
        self.document.select([self._any_node().key])
        turns = ["next_step"] * 4 + ["previous_step", "known_then"]
        edits = [
            "from_before",
            "from_before",
            "add_time",
            "set_steps",
            "outside_time",
            "first_table",
        ]
        for name in rng.choices(turns, k=rng.randint(0, 3)) + rng.choices(
            edits, k=rng.randint(0, 1)
        ):
            self._note("time", name)
            self._run(name)

    def _use_strip(self):
        dock = self.window.docks.lower
        if dock.isVisible():
            self._note("strip")
            self._use_widget_in(dock.strip)

    def _use_focus_view(self):
        rng = self._rng
        self.click(self.canvas, self._box_in_sight()[1].center())
        keys = rng.choices(["Z", "Z", "Shift+Z", "PgDown"], k=rng.randint(1, 2))
        self._note("focus view", keys)
        self.press(*keys)
