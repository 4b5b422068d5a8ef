"""A small model for each kind of node in each setting, and its equivalent in plain tables.

The causes C and D act on X, the node under test. Y, the complaint, follows X and C. The equivalent
is unrolled and flattened here, from the manual's definitions, and answered by enumeration.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np
from scipy.special import expit, ndtr

import jtdesk
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.factor import Factor
from jtdesk.model.network import Network
from jtdesk.model.table import Table
from jtdesk.model.timeline import Timeline

YES_NO, LEVELS, RANGES = ("yes", "no"), ("high", "middle", "low"), ("lo", "mid", "hi")
NUMBER = 0.37
"""Stands once in each definition of X, and nowhere else."""
EVEN = Table.of([[0.5, 0.5]])
VALUE, BOUND = 5.5, 6.5
OPEN_CUTS, CLOSED_CUTS = (-math.inf, 4, 8, math.inf), (0, 4, 8, 10)


@dataclass(frozen=True)
class Kind:
    """`written(number, *parents)` gives a Builder's arguments, and `row(number, *is_yes)` a row."""

    states: tuple
    written: Callable | None
    row: Callable
    call: str = "chance"
    cuts: tuple = ()
    mean: Callable | None = None
    """Of a normal curve with an SD of 2."""


def rows_of(row, count, number=NUMBER):
    rows = np.array([row(number, *on) for on in itertools.product((1, 0), repeat=count)])
    return rows.reshape((2,) * count + rows.shape[1:])


def tabled(states, row, **others):
    return Kind(states, lambda k, *p: {"table": rows_of(row, len(p), k)}, row, **others)


def yes_no(written, chance):
    return Kind(YES_NO, written, lambda *given: [chance(*given), 1 - chance(*given)])


def curved(written, mean, call="chance"):
    def row(*given):
        return np.diff(ndtr((np.array(OPEN_CUTS) - mean(*given)) / 2))

    return Kind(RANGES, written, row, call, OPEN_CUTS, mean)


def three(k, *on):
    first = k if all(on) else 0.05 + 0.15 * on[0] + 0.4 * on[-1]
    share = 0.3 + 0.4 * on[0]
    return [first, (1 - first) * share, (1 - first) * (1 - share)]


def noisy(k, *on):
    return 1 - 0.96 * math.prod(1 - p * is_on for p, is_on in zip([k, 0.8], on, strict=False))


def effects(k):
    return [[k, (1 - k) * 0.75, (1 - k) * 0.25], [0.1, 0.6, 0.3], [0.02, 0.08, 0.9]]


def worst_effect(k, *on):
    acting = [*itertools.compress(effects(k), on), effects(k)[2]]
    return -np.diff([*np.prod([np.cumsum(e[::-1])[::-1] for e in acting], axis=0), 0])


def ranked(k, *on):
    centre = 0.25 + 0.5 * np.average(on, weights=[1, 3][: len(on)])
    masses = np.diff(ndtr((np.linspace(0, 1, 4) - centre) / k))
    return masses[::-1] / masses.sum()


def interpolated(k, *on):
    share = np.average(on, weights=[k, 3][: len(on)])
    return share * np.array([0.7, 0.2, 0.1]) + (1 - share) * np.array([0.1, 0.3, 0.6])


def sensitive(k, *on):
    given = np.array([*itertools.compress([k, 0.8], on)])
    return (1 - 0.9 * np.minimum((1 - given) / 0.9, 1).prod()) * np.minimum(given / 0.1, 1).prod()


def named(k, *parents):
    table = rows_of(lambda *given: [cell(*given), 1 - cell(*given)], len(parents)).astype(object)
    table[(0,) * len(parents)] = ["K", "1 - K"]
    table[(1,) * len(parents)] = ["K / 4", "1 - K / 4"]
    return {"table": table.tolist()}


def cell(k, *on):
    return k if all(on) else 0.5 + 0.3 * on[0] if any(on) else k / 4


def line(k, *on):
    return 4 + k * on[0] + 3 * on[-1]


def normal(k, *p):
    return {"formula": f"normal(4 + {k} * {p[0]} + 3 * {p[-1]}, 2)"}


def measured(k, *p):
    return {"measurement": {"mean_sd": [*[(k, 2), (9, 2)][: len(p)], (5, 2)]}}


def furthest(k, *on):
    return max([5, *itertools.compress([k, 9], on)], key=lambda mean: abs(mean - 5))


def worth(k, *on):
    return 3 * on[-1] + (k if all(on) else -2 * on[0] - 1)


KINDS = {
    "table": tabled(LEVELS, three),
    "intervals": tabled(RANGES, three, cuts=CLOSED_CUTS),
    "deterministic": Kind(
        LEVELS,
        lambda k, *p: {"chosen": rows_of(lambda _, *on: LEVELS[sum(on)], len(p)).tolist()},
        lambda k, *on: np.eye(3)[sum(on)],
    ),
    "logic": yes_no(lambda k, *p: {"logic": "any"}, lambda k, *on: float(any(on))),
    "noisy-OR": yes_no(lambda k, *p: {"noisy_or": [k, 0.8][: len(p)], "leak": 0.04}, noisy),
    "noisy-MAX": Kind(
        LEVELS,
        lambda k, *p: {"noisy_max": effects(k)[: len(p)], "leak": effects(k)[2]},
        worst_effect,
    ),
    "ranked": Kind(LEVELS, lambda k, *p: {"ranked": [1, 3][: len(p)], "spread": k}, ranked),
    "interpolated": Kind(
        LEVELS,
        lambda k, *p: {
            "interpolated": [k, 3][: len(p)],
            "best": [0.7, 0.2, 0.1],
            "worst": [0.1, 0.3, 0.6],
        },
        interpolated,
    ),
    "formula": yes_no(
        lambda k, *p: {"formula": f"logistic({k} * {p[0]} + 2.5 * {p[-1]} - 1.5)"},
        lambda k, *on: expit(k * on[0] + 2.5 * on[-1] - 1.5),
    ),
    "curve formula": curved(normal, line),
    "test": yes_no(
        lambda k, *p: {"test": {"sensitivity": [k, 0.8][: len(p)], "specificity": 0.9}}, sensitive
    ),
    "risk": yes_no(
        lambda k, *p: {"risk": {"baseline": 0.2, "odds_ratios": [k, 6][: len(p)]}},
        lambda k, *on: 1 - 1 / (1 + 0.25 * math.prod(itertools.compress([k, 6], on))),
    ),
    "measurement": curved(measured, furthest),
    "failure": yes_no(
        lambda k, *p: {"failure": {"rate": k, "time": 0.5, "factors": [3, 6][: len(p)]}},
        lambda k, *on: 1 - math.exp(-k * 0.5 * math.prod(itertools.compress([3, 6], on))),
    ),
    "named cells": yes_no(named, cell),
    "named gate": yes_no(lambda k, *p: {"noisy_or": ["K", 0.8][: len(p)], "leak": 0.04}, noisy),
    "named formula": curved(lambda k, *p: normal("K", *p), line),
    "continuous": curved(normal, line, "number"),
    "continuous measurement": curved(measured, furthest, "number"),
    "decision": Kind(LEVELS, lambda k, *p: {}, lambda k, *on: np.ones(3), "decision"),
    "utility": tabled((), worth, call="utility"),
    "utility formula": Kind(
        (),
        lambda k, *p: {"formula": f"{k} * {p[0]} - 3 * {p[-1]}"},
        lambda k, *on: k * on[0] - 3 * on[-1],
        "utility",
    ),
    "field": tabled(LEVELS, three),
}

SETTINGS = {
    # The steps, X's parents, those of a linked W, and what stands outside time.
    "plain": (None, ("C", "D"), (), ""),
    "cause": (None, ("C", "D"), (), ""),
    "linked": (None, ("C", "D"), ("D", "C"), ""),
    "timed": (3, ("C", "D"), (), "D"),
    "delayed": (3, ("C@-1", "D"), (), "D"),
    "asked early": (3, ("C@-1", "D"), (), "D"),
    "with a past": (2, ("C@-1", "D"), (), "D"),
    "acts later": (3, ("C", "D"), (), "D"),
    "persists": (3, ("X@-1", "D"), (), "D"),
    "before time": (3, ("C", "D"), (), "CDX"),
    "after time": (3, ("C", "D"), (), "DXYU"),
    "linked in time": (2, ("C@-1", "D"), ("C@-1", "C"), "D"),
}


def exists(kind, setting, has_choice):
    states, call = KINDS[kind].states, KINDS[kind].call
    if kind == "field":
        return setting == "plain" and not has_choice
    return not (
        (
            call == "decision"
            and (has_choice or setting in ("linked", "linked in time", "with a past"))
        )
        or (call == "utility" and setting == "acts later")
        or (call != "chance" and setting == "cause")
        or (states != YES_NO and setting == "persists")
    )


@dataclass(frozen=True)
class Part:
    """A node. Its table has an axis for each parent and then, if it has states, its own."""

    name: str
    states: tuple
    parents: tuple
    table: np.ndarray
    call: str = "chance"
    marks: dict = field(default_factory=dict)
    first: np.ndarray | None = None


@dataclass(frozen=True)
class Plain:
    parts: tuple

    @cached_property
    def by_name(self):
        return {part.name: part for part in self.parts}

    @cached_property
    def axes(self):
        return [part.name for part in self.parts if part.states]

    @cached_property
    def network(self):
        build = jtdesk.Builder()
        for name, states, parents, table, call, marks, _ in (vars(p).values() for p in self.parts):
            if call == "chance":
                build.chance(name, states, parents, table=table, **marks)
            else:
                given = (states, parents) if states else (parents, table)
                getattr(build, call)(name, *given)
        return build.network()

    def spread(self, names, table):
        """With an axis for each node that has states."""
        order = [self.axes.index(name) for name in names]
        shape = [len(self.by_name[name].states) if name in names else 1 for name in self.axes]
        return np.transpose(table, np.argsort(order)).reshape(shape)

    def factor(self, part):
        return self.spread((*part.parents, *[part.name] * bool(part.states)), part.table)

    def summed(self, weights, names, keepdims=False):
        others = tuple(at for at, name in enumerate(self.axes) if name not in names)
        return weights.sum(others, keepdims=keepdims)

    def weights(self, name, finding):
        states = self.by_name[name].states
        match finding:
            case {"not": listed}:
                finding = [state not in listed for state in states]
            case str(state) | {"force": state}:
                finding = [each == state for each in states]
        return self.spread([name], np.array(finding, float))

    def joint(self, findings, repaired=None):
        """Times the findings' weights, under the best policies, and after any failed repair."""
        forms = {name: next(iter(f)) for name, f in findings.items() if isinstance(f, dict)}
        factors = [self.weights(n, f) for n, f in findings.items() if forms.get(n) != "hold"]
        factors += [self.factor(self.by_name[n]) for n in self.axes if forms.get(n) != "force"]
        joint = reduce(np.multiply, factors) * np.ones(1)
        for name in (name for name in forms if forms[name] == "hold"):
            with np.errstate(invalid="ignore", divide="ignore"):
                held = self.weights(name, findings[name]["hold"])
                joint = joint * held / self.summed(joint, [name], True)
        if repaired:
            joint = self._repaired(joint, repaired)
        return self._decided(joint)

    def _repaired(self, joint, cause):
        anew = [cause]
        for part in self.parts:
            anew += [part.name] * bool(part.states and set(part.parents) & set(anew))
        joint = self.summed(joint, set(self.axes) - set(anew), True)
        states = self.by_name[cause].states
        joint = joint * self.weights(cause, "no" if "no" in states else states[-1])
        for part in (self.by_name[name] for name in anew[1:]):
            joint = joint * self.factor(part)
            joint = joint * self.weights(part.name, "yes") if "complaint" in part.marks else joint
        return joint

    @cached_property
    def utility(self):
        return sum(self.factor(part) for part in self.parts if not part.states)

    def _decided(self, joint):
        decisions = [part for part in self.parts if part.call == "decision"]
        for at, part in reversed(list(enumerate(decisions))):
            known = {name for each in decisions[: at + 1] for name in (each.name, *each.parents)}
            total = self.summed(joint, known, True)
            value = self.summed(joint * self.utility, known, True) / total.clip(1e-300)
            axis = self.axes.index(part.name)
            best = np.where(total > 0, value, -np.inf).argmax(axis, keepdims=True)
            joint = joint * (best == self.spread([part.name], np.arange(len(part.states))))
        return joint

    def beliefs(self, joint):
        return {name: self.summed(joint, [name]) / joint.sum() for name in self.axes}


@dataclass(frozen=True)
class Model:
    kind: str
    setting: str
    has_choice: bool = False
    """Whether a decision and a utility on C are added."""
    number: float = NUMBER

    @property
    def steps(self):
        return SETTINGS[self.setting][0]

    @property
    def now(self):
        return self.steps and self.steps - 1 - (self.setting == "asked early")

    @property
    def has_past(self):
        return self.setting == "with a past"

    def at(self, name, step=None):
        """The node's name at a step, by default the one asked about."""
        is_timed = self.steps and name not in SETTINGS[self.setting][3] + "AG" * self.has_choice
        return f"{name}@{self.now if step is None else step}" if is_timed else name

    @property
    def subject(self):
        """X at the step where it gets findings."""
        return self.at("X", 1)

    @cached_property
    def parts(self):
        kind, (_, parents, others, _) = KINDS[self.kind], SETTINGS[self.setting]
        cause = {"cause": "yes", "repair_cost": 30}
        c = Part("C", YES_NO, (), np.array([0.3, 0.7]), marks=cause)
        if self.at("C") != "C":
            c = replace(c, parents=("C@-1",), table=np.array([[0.9, 0.1], [0.22, 0.78]]))
            c = replace(c, first=np.array([0.3, 0.7]))
        d = Part("D", YES_NO, (), np.array([0.45, 0.55]), marks={**cause, "repair_cost": 12})
        marks = {"cost": 2} if kind.call in ("chance", "number") else {}
        if self.setting == "cause":
            marks = {"cause": kind.states[:-1], "repair_cost": 20}
        x = Part("X", kind.states, parents, rows_of(kind.row, 2, self.number), kind.call, marks)
        if "@" in parents[0]:
            x = replace(x, first=rows_of(kind.row, 1, self.number))
        if kind.call == "decision" and self.at("X") != "X":
            x = replace(x, parents=(parents[-1], "X@-1"), table=np.ones((2, 3, 3)))
            x = replace(x, first=np.ones((2, 3)))
        parts = [c, d, x, *[replace(x, name="W", parents=others)] * bool(others), self._y(x)]
        if kind.call == "decision":
            gains = np.array([[9, -7], [4.5, 1.25], [-8, 3]])
            parts.append(Part("U", (), ("X", "C"), gains))
        if self.has_choice:
            parts.append(Part("A", ("mend", "wait"), (), np.ones(2), "decision"))
            parts.append(Part("G", (), ("A", "C"), np.array([[-3, -3.5], [-9, 0]])))
        return [replace(part, call="utility") if not part.states else part for part in parts]

    def _y(self, x, middles=(2, 6, 9)):
        """If X has intervals and a plain table, Y is a formula of it."""
        above = "D" if not x.states else "X@-1" if self.setting == "acts later" else "X"
        chances = [0.7, 0.4, 0.0][-len(x.states or YES_NO) :]
        chances = 0.08 * np.array(middles) if self.kind == "intervals" else np.array(chances)
        yes = chances[:, None] + [0.2, 0.0]
        first = np.array([[0.6, 0.4], [0.15, 0.85]]) if "@" in above else None
        table = np.stack([yes, 1 - yes], -1)
        # Without a marked check, the equivalent would offer the nodes of earlier steps.
        marks = {"complaint": "yes", "check": bool(self.steps)}
        return Part("Y", YES_NO, (above, "C"), table, marks=marks, first=first)

    @cached_property
    def network(self):
        """As a user builds it."""
        if self.kind == "field":
            nodes = self.plain.network.nodes
            factors = [Factor((*n.parents, n.key), 3 * self._cells(n.name)) for n in nodes]
            bare = (
                replace(n, parents=(), definition=Table.unfilled(1, len(n.states))) for n in nodes
            )
            return Network(tuple(bare), tuple(factors))
        timeline = self.steps and Timeline(self.steps, has_past=self.has_past)
        kind, build = KINDS[self.kind], jtdesk.Builder(Network(timeline=timeline))
        if "named" in self.kind:
            build.parameter("K", self.number)
        for part in self.parts:
            name, parents = part.name, part.parents
            given = {**part.marks, "table": part.table, "first": part.first}
            given["static"] = bool(self.steps) and self.at(name) == name
            names = [parent.replace("@-1", "_before") for parent in parents]
            if name == "X" and kind.call != "decision":
                del given["table"]
                given |= kind.written(self.number, *names)
                given["first"] = None if part.first is None else kind.written(self.number, names[1])
            if self.has_past:
                given["first"] = None
            if name == "Y" and self.kind == "intervals":
                given |= {"table": None, "formula": f"0.08 * {names[0]} + 0.2 * C"}
            if name == "W":
                build.linked(name, "X", parents)
            elif part.call == "decision":
                build.decision(name, part.states, parents, static=given["static"])
            elif part.call == "utility":
                build.utility(name, parents, **given)
            elif part.call == "number":
                build.number(name, parents=parents, cut_points=kind.cuts, **given)
            else:
                cuts = kind.cuts if name == "X" and kind.cuts else None
                build.chance(name, part.states, parents, intervals=cuts, **given)
        network = build.network()
        if self.has_past:
            network = with_nodes(network, [replace(network.by_name["C_before"], definition=EVEN)])
        return network

    def _cells(self, name):
        return self.plain.by_name[name].table.ravel()

    def _flat(self, part, step):
        """Its marks hold only at the step asked about."""
        name, is_now = self.at(part.name, step), step == self.now
        is_static, last = name == part.name, (self.steps or 1) - 1
        parents = [
            self.at(parent[0], step - 1 if "@" in parent else last if is_static else step)
            for parent in part.parents
            if step or "@" not in parent or (self.has_past and parent[0] == "C")
        ]
        return Part(
            name,
            self._states(part),
            tuple(parents),
            part.table if len(parents) == len(part.parents) else part.first,
            part.call.replace("number", "chance"),
            part.marks if is_now or is_static else {},
        )

    def _states(self, part):
        return self.network.by_name["X"].state_names if part.call == "number" else part.states

    @cached_property
    def plain(self):
        flat = {"C@-1": Part("C@-1", YES_NO, (), np.full(2, 0.5))} if self.has_past else {}
        for step, part in itertools.product(range(self.steps or 1), self.parts):
            flat.setdefault((new := self._flat(part, step)).name, new)
        ordered = {}
        while len(ordered) < len(flat):
            ordered |= {n: p for n, p in flat.items() if ordered.keys() >= set(p.parents)}
        return Plain(tuple(ordered.values()))

    def measured(self, finding):
        """The equivalent with a node Seen, whose "yes" is this value or bound of X."""
        kind, x = KINDS[self.kind], self.plain.by_name[self.subject]
        is_value, parts = "value" in finding, list(self.plain.parts)
        if kind.mean:
            means = rows_of(kind.mean, len(x.parents), self.number)
            density = np.exp(-(((VALUE - means) / 2) ** 2) / 2) / math.sqrt(8 * math.pi)
            inside = density if is_value else ndtr((BOUND - means) / 2) - ndtr((4 - means) / 2)
            shares = inside / x.table[..., 1] / 4
        else:
            shares = np.full(x.table.shape[:-1], 1 if is_value else (BOUND - 4) / 4) / 4
            y = self._y(x, (2, VALUE if is_value else (4 + BOUND) / 2, 9))
            is_child = [p.name[0] == "Y" and x.name in p.parents for p in parts]
            parts = [
                replace(p, table=y.table) if c else p for p, c in zip(parts, is_child, strict=True)
            ]
        yes = np.stack([0 * shares + (not is_value) / 4, shares, 0 * shares], -1)
        return Plain(
            (*parts, Part("Seen", YES_NO, (*x.parents, x.name), np.stack([yes, 1 - yes], -1)))
        )
