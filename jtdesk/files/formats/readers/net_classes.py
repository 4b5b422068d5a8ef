"""HUGIN's classes. Each is read once, and each instance becomes a group of linked copies."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from jtdesk.files.formats.reading.draft_node import DraftNode
from jtdesk.files.formats.reading.errors import ReadError, at_line, check_nesting
from jtdesk.files.formats.reading.network_builder import NetworkBuilder
from jtdesk.files.formats.reading.numbers import point
from jtdesk.files.formats.reading.scanner import NET_COMMENT, Scanner
from jtdesk.files.formats.reading.sections import Section, scan_sections
from jtdesk.files.formats.reading.source import SourceText
from jtdesk.files.formats.reading.steps import stand_in
from jtdesk.files.formats.side_files import class_file
from jtdesk.model import limits
from jtdesk.model.diagram_layout import Point
from jtdesk.model.node import Clone, KeyMap, NodeKind
from jtdesk.model.recipes.formula.formula_text import FormulaText
from jtdesk.text.phrases import quoted

ReadBody = Callable[[NetworkBuilder, Section], None]

_HEADER = re.compile(r"([^\s:]++)\s*+:\s*+([^\s(]++)\s*+(?:\(([^;()]*+)(?:;([^;()]*+))?\))?")
_CELLS_PER_TOKEN = 20
_CELL = 220.0, 150.0
_MARGIN = 50.0, 50.0
_SAME_ROW = 30


def scan_net(source: SourceText) -> Section:
    return scan_sections(Scanner(source, NET_COMMENT, "%"))


def main_class(builder: NetworkBuilder, top: Section) -> Section:
    """The last that no other uses, or the file itself if it has no classes."""
    if not (classes := list(top.within("class"))):
        return top
    for section in (each for each in top.sections if each.kind != "class"):
        raise ReadError(section.line, f"Expected a class, but found {quoted(section.kind)}.")
    used = {_header(each)[2] for body in classes for each in body.within("instance")}
    *others, main = [each for each in classes if each.header not in used] or classes[-1:]
    for other in others:
        heading = f"The model is the class {quoted(main.header)}. Other classes were left out"
        builder.notices.add(heading, quoted(other.header))
    return main


def read_with_instances(
    builder: NetworkBuilder, top: Section, main: Section, read_body: ReadBody
) -> None:
    whole = _Classes(builder, top, read_body).read(main, "")
    at_line(main.line, limits.check_node_count, whole.size)
    builder.reserve(main.header, main.line, whole.cells)
    scopes = list(_expanded(builder, _Scope(whole, "")))
    copies: dict[DraftNode, list[DraftNode]] = defaultdict(list)
    for scope in scopes:
        for source, copy in scope.copies.items():
            _connect(scope, source, copy)
            if not source.clone and source.kind is not NodeKind.DECISION:
                copies[source].append(copy)
        if scope.outer:
            members = [copy for copy in scope.copies.values() if not copy.clone]
            builder.add_group(scope.title, members)
    builder.linked = [each for each in copies.values() if len(each) > 1]
    if any(draft.centre for draft in copies):
        at = _picture(scopes[0])[0]
        # Files with classes differ on which way y runs. Parents belong above their children.
        rise = sum(
            at[each][1] - at[draft][1] for draft in at for each in draft.parents if each in at
        )
        for draft, (x, y) in at.items():
            draft.centre = x, y if rise >= 0 else -y


@dataclass(eq=False)
class _Instance:
    name: str
    section: Section
    of: _Class
    actuals: dict[str, str]
    """By the class's inputs, the nodes outside that they are."""


@dataclass(eq=False)
class _Class:
    drafts: dict[str, DraftNode]
    inputs: set[str]
    outputs: set[str]
    instances: dict[str, _Instance] = field(default_factory=dict)
    aliases: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each draft that only stands for an output: the instance, and the name within it."""
    names: list[str] = field(default_factory=list)
    """Of the drafts, by their keys."""
    size: int = 0
    """Its nodes and instances, at any depth."""
    cells: int = 0
    depth: int = 0


class _Classes:
    def __init__(self, builder: NetworkBuilder, top: Section, read_body: ReadBody) -> None:
        self._builder, self._read_body = builder, read_body
        self._bodies: dict[str, tuple[Section, str]] = {}
        """Each with the name of its file, if that is another."""
        self._done: dict[str, _Class] = {}
        self._open: list[str] = []
        for body in top.within("class"):
            if self._bodies.setdefault(body.header, (body, ""))[0] is not body:
                raise ReadError(body.line, f"The class {quoted(body.header)} is declared again.")

    def read(self, body: Section, file: str) -> _Class:
        self._open.append(body.header)
        with _in_file(file):
            own = self._builder.part()
            made = _Class(own.drafts, set(body.items("inputs")), set(body.items("outputs")))
            for section in body.within("instance"):
                self._add_instance(made, own, section)
            self._read_body(own, body)
            own.leave_rest_unfilled(skipped={*made.aliases, *made.inputs})
            _check_interface(self._builder, made, body)
        drafts = [draft for name, draft in own.drafts.items() if name not in made.aliases]
        made.names = list(own.drafts)
        made.size += len(drafts)
        made.cells += sum(map(_cells, drafts))
        self._done[self._open.pop()] = made
        return made

    def _add_instance(self, made: _Class, own: NetworkBuilder, section: Section) -> None:
        header, line = _header(section), section.line
        name, inner = header[1], self._named(header[2], line)
        if name in made.instances:
            raise ReadError(line, f"The instance {quoted(name)} is declared again.")
        actuals, aliases = _bindings(header[3], line), _bindings(header[4], line)
        for role, names, known in (
            ("input", actuals, inner.inputs),
            ("output", aliases.values(), inner.outputs),
        ):
            for each in (each for each in names if each not in known):
                cause = f"The class {quoted(header[2])} has no {role} called {quoted(each)}."
                raise ReadError(line, cause)
        made.instances[name] = _Instance(name, section, inner, actuals)
        for alias, output in aliases.items():
            stand_in(own, inner.drafts[output], alias, line).is_linked = True
            made.aliases[alias] = name, output
        made.size += 1 + inner.size - len(actuals)
        made.cells += inner.cells + inner.size * len(name + section.text("label"))
        made.depth = max(made.depth, inner.depth + 1)
        check_nesting(line, made.depth)

    def _named(self, name: str, line: int) -> _Class:
        if name in self._open:
            loop = " → ".join([*self._open[self._open.index(name) :], name])
            raise ReadError(line, f"The class {quoted(name)} contains itself: {loop}.")
        if name not in self._done:
            check_nesting(line, len(self._open))
            if name not in self._bodies:
                self._read_file(name, line)
            self.read(*self._bodies[name])
        return self._done[name]

    def _read_file(self, name: str, line: int) -> None:
        source = self._builder.source
        if path := class_file(source.path, name):
            with _in_file(path.name):
                for body in scan_net(source.beside(path)).within("class"):
                    self._bodies.setdefault(body.header, (body, path.name))
            self._builder.notices.add("Classes were read from other files", quoted(path.name))
        if name not in self._bodies:
            raise ReadError(
                line,
                f"The class {quoted(name)} is missing. Put its file, {quoted(name + '.oobn')}, in "
                "the same folder as the model's .oobn file. A link to another folder will not do.",
            )


@contextmanager
def _in_file(name: str) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        if not name or error.file:
            raise
        raise ReadError(error.line, str(error), error.kind, name) from None


def _header(instance: Section) -> re.Match[str]:
    if not (found := _HEADER.fullmatch(instance.header)):
        cause = "Expected “instance Name : Class (input = node; name = output)”."
        raise ReadError(instance.line, cause)
    return found


def _bindings(text: str | None, line: int) -> dict[str, str]:
    bound = {}
    for each in filter(str.strip, (text or "").split(",")):
        match each.replace("=", " = ").split():
            case [left, "=", right] if left not in bound:
                bound[left] = right
            case _:
                cause = f"The binding {quoted(each.strip())} is repeated, or is not “name = name”."
                raise ReadError(line, cause)
    return bound


def _check_interface(builder: NetworkBuilder, made: _Class, body: Section) -> None:
    for name in sorted(made.inputs | made.outputs):
        is_inner = name in made.outputs or name in made.aliases
        if name not in made.drafts or (name in made.inputs and is_inner):
            cause = f"{quoted(name)} cannot be an input or output of {quoted(body.header)}."
            raise ReadError(body.line, f"{cause} It must be a node of the class, and only one.")
    for instance in made.instances.values():
        for name, to in instance.actuals.items():
            formal, actual = instance.of.drafts[name], made.drafts.get(to)
            input_name = quoted(f"{instance.name}.{name}")
            if actual is None or _shape(actual) != _shape(formal):
                what = "not declared" if actual is None else "of another kind or number of states"
                cause = f"The input {input_name} is bound to {quoted(to)}, which is {what}."
                raise ReadError(instance.section.line, cause)
            if actual.positions != formal.positions:
                heading = "States with other names were matched by their order, for the inputs"
                builder.notices.add(heading, input_name)


def _shape(draft: DraftNode) -> tuple[int, bool, bool]:
    return len(draft.states), draft.is_continuous, draft.kind is NodeKind.UTILITY


def _cells(draft: DraftNode) -> int:
    """The room that one more copy takes."""
    tokens = len(draft.definition.tokens) if isinstance(draft.definition, FormulaText) else 0
    rows = 0 if draft.kind is NodeKind.DECISION else draft.row_count
    texts = len(draft.name) + len(draft.title) + len(draft.description)
    return rows * len(draft.states) + _CELLS_PER_TOKEN * (tokens + len(draft.parents)) + texts


@dataclass(eq=False)
class _Scope:
    """The main class, or one instance at any depth."""

    of: _Class
    path: str
    title: str = ""
    outer: _Scope | None = None
    actuals: dict[str, str] = field(default_factory=dict)
    copies: dict[DraftNode, DraftNode] = field(default_factory=dict)
    inner: dict[str, _Scope] = field(default_factory=dict)

    def find(self, name: str) -> DraftNode:
        if self.outer and name in self.actuals:
            return self.outer.find(self.actuals[name])
        if name in self.of.aliases:
            instance, output = self.of.aliases[name]
            return self.inner[instance].find(output)
        return self.copies[self.of.drafts[name]]


def _expanded(builder: NetworkBuilder, scope: _Scope) -> Iterator[_Scope]:
    builder.source.progress.check()
    for name, source in scope.of.drafts.items():
        if name not in scope.actuals and name not in scope.of.aliases:
            new = builder.add(scope.path + name, 0)
            copy = replace(source, key=new.key, name=new.name, line=0, centre=None)
            if scope.outer:
                copy.former_names = ""
                copy.title = "" if source.title in ("", name) else f"{source.title} ({scope.title})"
            scope.copies[source] = builder.drafts[copy.name] = copy
    yield scope
    for name, instance in scope.of.instances.items():
        title = " / ".join(filter(None, (scope.title, instance.section.text("label") or name)))
        inner = _Scope(instance.of, f"{scope.path}{name}.", title, scope, instance.actuals)
        scope.inner[name] = inner
        yield from _expanded(builder, inner)


def _connect(scope: _Scope, source: DraftNode, copy: DraftNode) -> None:
    copy.parents = [scope.find(parent.name) for parent in source.parents]
    if source.definition is not None:
        pairs = zip(source.parents, copy.parents, strict=True)
        copy.definition = source.definition.remap(KeyMap({a.key: b.key for a, b in pairs}))
    if source.clone:
        copy.clone = Clone(scope.find(scope.of.names[source.clone.node]).key, source.clone.step)


_Picture = tuple[dict[DraftNode, Point], Point]
"""Centres, from the top left corner, and the size."""


def _picture(scope: _Scope) -> _Picture:
    """The file's rows and order, with room for each instance's own picture."""
    middle = _CELL[0] / 2, _CELL[1] / 2
    parts: list[tuple[Point, _Picture]] = [
        (source.centre or (0, 0), ({copy: middle}, _CELL))
        for source, copy in scope.copies.items()
        if not source.clone
    ]
    for name, inner in scope.inner.items():
        centre = point(scope.of.instances[name].section.raw("position"))
        parts.append((centre or (0, 0), _picture(inner)))
    most = max(4, math.ceil(1.5 * math.sqrt(len(parts))))
    rows: list[list[tuple[Point, _Picture]]] = []
    for part in sorted(parts, key=lambda each: each[0][::-1]):
        if not rows or len(rows[-1]) == most or part[0][1] - rows[-1][0][0][1] > _SAME_ROW:
            rows.append([])
        rows[-1].append(part)
    widths = [sum(size[0] for _, (_, size) in row) for row in rows]
    centres: dict[DraftNode, Point] = {}
    whole, bottom = max(widths, default=0) + 2 * _MARGIN[0], _MARGIN[1]
    for row, width in zip(rows, widths, strict=True):
        left = (whole - width) / 2
        for _, (own, size) in sorted(row, key=lambda each: each[0]):
            centres |= {draft: (left + x, bottom + y) for draft, (x, y) in own.items()}
            left += size[0]
        bottom += max(size[1] for _, (_, size) in row)
    return centres, (whole, bottom + _MARGIN[1])
