"""Models that use every field, and a comparison that overlooks no bit."""

import dataclasses
import math
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from datetime import UTC, datetime

import numpy as np

from jtdesk.files.native.version_content import pack
from jtdesk.files.open_and_save import save_model
from jtdesk.model.address import address_of
from jtdesk.model.builder import Builder
from jtdesk.model.diagram_layout import Diagram, Group, Note
from jtdesk.model.edits.causes_and_checks import set_complaint, set_repair_cost
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.nodes import remove_nodes
from jtdesk.model.edits.numbers import set_table
from jtdesk.model.edits.time import add_delayed_arc
from jtdesk.model.expectations import Ahead, Within
from jtdesk.model.findings import Case, Force, Hold, Is, IsNot, Likelihood, Repair
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.fit_record import FileLikelihood, Fit, FittedNumber
from jtdesk.model.learned_counts import LearnedCounts
from jtdesk.model.measurements import Range
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Family, Node, State
from jtdesk.model.numeric_states import any_number
from jtdesk.model.recipes.deterministic import UNCHOSEN, Deterministic
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.interpolated import Interpolated
from jtdesk.model.recipes.logic import Logic, Rule
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.ranked import Blend, Ranked
from jtdesk.model.reply import Comment, Condition, Estimate, Questionnaire, SeenNode
from jtdesk.model.table import Table
from jtdesk.model.validation import validate
from jtdesk.model.version import Version
from tests.temporal import wear

AWKWARD = [
    *("[0,5)", "a;b", 'x"y', "<b>&", "50%", "//", "Größe", "温度", "table", "=1+1", "a b", "a_b"),
    *("a-b", "2", "1", "01", "1.0", "nul\0inside", "'; DROP TABLE node;--", " ", "\r\n", "🩺"),
    *("\ufeffmark", "lone\udc80", "e\u0301", "\u00e9", "],["),
]
MIGRATED_KEY = 1_000_000
_FILE = Fingerprint("60 cases, 2 March 2020", 513, 60, (41, 7), 2**32 - 1, 17, ((6, 99), (5, 1)))
_PACKED = pack(Network(title="Earlier", next_key=MIGRATED_KEY))


def everything():
    """`version_2()`, with what later format versions add."""
    return version_2()


def version_2():
    """What a frozen file holds, so it never changes. Nor do the two samples with time."""
    network = dataclasses.replace(set_complaint(version_1(), (41, 5)), cost_unit="€", sheet="{}")
    network = set_repair_cost(network, 41, 12.5)
    bounded = (
        Case("Repaired", {41: Force(9, Repair(1, {41: Is(2, 1.5), 7: Is(7)})), 7: Is(3)}),
        Case("Between", {41: IsNot(frozenset({5}), Range(0.1, 2.0, False))}),
        Case("Below", {41: Is(9, within=Range(-math.inf, 0.25))}),
    )
    network = dataclasses.replace(network, cases=(*network.cases, *bounded))
    weight = Node(
        900,
        "Weight",
        (any_number(),),
        Table.unfilled(1, 1),
        is_continuous=True,
        bounds=(0.0, math.inf),
    )
    weight = dataclasses.replace(
        weight, definition=Formula.written("normal(70, 9)", Family(weight, ()))
    )
    network = dataclasses.replace(network, nodes=(*network.nodes, weight))
    builder = Builder(network)
    builder.parameter("Prévalence", 0.02, unit="%", source="A registry")
    builder.chance("Ill", ["yes", "no"], table=["Prévalence", 0.98])
    builder.chance("Tired", ["yes", "no"], ["Ill"], formula="Prévalence + 0.5 * Ill")
    builder.chance("Swab", ["yes", "no"], ["Ill"], test={"likelihood_ratios": (15, 0.7)})
    builder.chance("Bed", ["yes", "no"], ["Ill"], risk={"baseline": 0.03, "odds_ratios": [6]})
    builder.chance("Worn", ["yes", "no"], failure={"rate": 1e-5, "time": 100})
    builder.chance(
        "Pulse",
        parents=["Ill"],
        intervals=[-math.inf, 100, math.inf],
        measurement={"mean_sd": [(103, 18), (83, 16)]},
    )
    builder.chance("Scan", ["yes", "no"], ["Ill"], harm=0.125)
    builder.decision("Treat", ["yes", "no"], ["Scan"])
    years = [["10 * Prévalence", None], [-math.inf, -0.0]]
    builder.utility("Years", ["Treat", "Ill"], years, source="A trial", unit="QALY")
    builder.utility("Total", ["Years", "Treat"], formula='Years * Prévalence - (Treat = "yes")')
    network = dataclasses.replace(builder.network(), cost_rate=1 / 30_000)
    network = dataclasses.replace(network, identity="5eed" * 8, case_matching="{}")
    seen = {
        41: SeenNode("温度", ((9, "Low"), (2, "mid")), "°C"),
        1500: SeenNode("Gone", ((0, "x"),)),
    }
    time, row = datetime(2020, 3, 2, tzinfo=UTC), (Condition(1500, 0),)
    case = (Condition(41, None, 0.25),)
    comment = Comment("c1", "A", time, "Why?", "Draft", seen, 41, row, case, "Because", True)
    estimate = Estimate(41, row, "within 5 hours", (1 / 3, 2 / 3), "A guess")
    filled = Questionnaire("B", time, "Draft", seen, (estimate,), 0.5)
    network = dataclasses.replace(network, comments=(comment,), questionnaires=(filled,))
    published = [network.by_name[name] for name in ("Swab", "Bed", "Worn", "Pulse")]
    network = with_nodes(
        network,
        [dataclasses.replace(each, definition=each.definition.as_example()) for each in published],
    )
    counts = (
        LearnedCounts(_FILE, np.array([[0, 1 / 3, 7e9]]), np.array([60.5]), np.array([0.0])),
        LearnedCounts(dataclasses.replace(_FILE, path=None), np.ones((1, 3)), np.array([3.0])),
    )
    fitted = FittedNumber(False, 0.5, 0.1, 0.2, 12.0), FittedNumber(True, 2.0, 1.0, 0.0, None)
    near = FileLikelihood(_FILE, (1, -1), ((60.0, 0.3, -0.1, 1.0),) * 2, ((0, 1, 2.5),))
    fit = Fit(fitted, (near,))
    network = with_nodes(network, [dataclasses.replace(network.node(900), fit=fit)])
    learned = network.table(41).with_learned(
        Table.of([[0.1, 0.2, 0.7]], 3, "A survey", 2.5), counts
    )
    return dataclasses.replace(set_table(network, 41, learned), next_key=2000)


def with_first_steps():
    network = add_delayed_arc(wear(), 1, 1, lag=2)
    return dataclasses.replace(network, findings={address_of(1, 0): Is(0), 0: Is(1)})


def with_time():
    """The fields that `version_2()` cannot have, since its findings have no step."""
    build = Builder(wear())
    build.case("Late", {"Sign@5": "yes", "Duty": "heavy"})
    build.expect("Late", "Wear@5", "yes", ahead_of=("Wear@0", "yes"))
    network = build.network()
    first = [node.key for clone, node in network.clones.items() if clone.step == 0]
    network = remove_nodes(network, first)
    twin = dataclasses.replace(network.by_name["Sign"], link=100)
    nodes = (*with_nodes(network, [twin]).nodes, dataclasses.replace(twin, key=50, name="Twin"))
    timeline = dataclasses.replace(network.timeline, has_past=True)
    return dataclasses.replace(network, nodes=nodes, timeline=timeline, next_key=101)


def version_1():
    """What the frozen files hold, so it never changes.

    Keys are out of order and far apart, so that none can pass for a position.
    """
    heat = Node(
        41,
        "heat",
        (
            State(9, "low", "Low", -0.0, (-math.inf, 1 / 3)),
            State(2, "mid", "", 1e-300, (1 / 3, 5.0), is_cause=True),
            State(5, "high", "High", 1e22, (5.0, math.inf)),
        ),
        Table.of([[1e-12, 1 / 3, 2 / 3 - 1e-12]], 4, "A survey", 120.5),
        title="温度",
        description="Two\nlines",
        unit="°C",
        check=Check(2.5, "How hot?"),
    )
    pair = (State(7, "yes"), State(3, "no"))
    rows = [[1e-300, 1.0], [5e-324, 1.0], [0.5, 0.5]]
    table = Table.of(rows, [1, 3, 0], ["", "nul\0inside", "lone\udc80"], [math.nan, 0.0, 7.0])
    leak = Node(
        7, "leak", pair, table.typed({1: (0.1, 0.7)}), (41,), check=Check(), trends={41: -1}
    )
    effects = {41: {5: (0.2, 0.8), 2: (0.9, 0.1)}, 7: {7: (1 / 3, 2 / 3)}}
    gate = NoisyMax((3, 7), (0.99, 0.01), effects, True, examples=("leak", (41, 2)))
    noise = Node(1000, "noise", pair, gate, (7, 41))
    stop = Node(0, "stop", pair, Deterministic(np.array([3, UNCHOSEN])), (1000,))
    spare = Node(12, "spare", pair, Table.of([[-0.0, 1.0]]))
    weights, ranks = {41: 1 / 3, 7: 0.0}, {41: {9: 0, 2: 1, 5: 0}, 7: {7: 0, 3: 1}}
    recipes = (
        Logic(Rule.AT_LEAST, 1, {41: (2, 5), 7: (3,)}, 3, 7),
        Ranked(weights, ranks, {7: 1, 3: 0}, Blend.MINIMUM, 0.1, examples=((41,), "spread")),
        Interpolated(weights, ranks, {7: 1 / 3, 3: 2 / 3}, {7: 1e-300, 3: 1.0}).as_example(),
        Formula.written(
            'if heat > 2 and leak = "no" then "yes" else bernoulli(1e-3) # \0\udc80',
            Family(dataclasses.replace(spare, parents=(7, 41)), (leak, heat)),
        ).as_example(),
    )
    made = [Node(20 + at, f"recipe{at}", pair, each, (7, 41)) for at, each in enumerate(recipes)]
    diagram = Diagram(
        {41: (0.1, -0.0), 0: (1e6, -1 / 3)},
        {7: "#a1b2c3"},
        (Note(8, "<b>Look</b>", (1.5, 2.5), 99.9), Note(1, "", (0.0, 0.0))),
        (Group(5, "Wet", frozenset({7, 41}), "#000000", True), Group(2, "", frozenset())),
        frozenset({12}),
    )
    findings = {
        1000: Likelihood({3: 1e-300, 7: 3.5}),
        41: Is(2, 0.7),
        12: Force(3),
        0: IsNot(frozenset({7})),
        7: Hold({7: 0.1, 3: 0.9}),
    }
    expected = (Within(41, 5, 1e-300, 1 / 3), Ahead(41, 2), Ahead(41, 2, (0, 3)), Within(12, 7))
    cases = (
        Case("Z", {7: Is(7), 0: Is(3)}, "A note", expected),
        Case("A"),
        Case("B", {7: Force(3)}),
    )
    time = datetime(2020, 2, 29, 1, 2, 3, 4, UTC)
    versions = (Version("First", "Two\nlines", time, _PACKED),)
    nodes = (stop, heat, spare, noise, leak, *made)
    parts = diagram, findings, cases, versions
    return validate(Network(nodes, None, "Title", "About", *parts, MIGRATED_KEY))


def bits(value):
    """The value as plain data in which -0.0 differs from 0.0, and 1 from 1.0 and True."""
    if dataclasses.is_dataclass(value):
        return type(value), [bits(getattr(value, f.name)) for f in dataclasses.fields(value)]
    if isinstance(value, np.ndarray):
        return value.dtype, bits(value.tolist())
    if isinstance(value, Mapping):
        return {key: bits(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value), [bits(each) for each in value]
    return value.hex() if isinstance(value, float) else (type(value), value)


def altered(path, script):
    """Save `everything()`, then change the file as an SQLite client would."""
    save_model(everything(), path)
    with closing(sqlite3.connect(path)) as client:
        client.executescript(script)
    return path
