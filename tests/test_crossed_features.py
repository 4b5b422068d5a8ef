"""Each kind of node, in each setting and with each kind of finding, against each analysis.

The answer must be that of the plain equivalent, or one of the listed refusals. A seeded sample of
the grid runs by default. JTDESK_CROSSINGS=all runs all of it, and also the pages in a browser.
"""

import itertools
import json
import math
import os
import random
import re
import warnings
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

import jtdesk
from jtdesk.analysis import time_series
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.cli import main
from jtdesk.engine.options import EXACT_METHODS, METHODS, InferenceSettings
from jtdesk.layout.initial_placement import first_layout
from jtdesk.model.findings import Case
from jtdesk.model.named_findings import read_findings
from jtdesk.model.progress import UNWATCHED
from jtdesk.model.repairs import with_repair
from jtdesk.model.unrolling import unroll
from jtdesk.reports.report_kinds import CaseReport, DiagramPicture, ModelReport
from jtdesk.text.phrases import percent
from tests.cli.conftest import Terminal
from tests.crossed_models import BOUND, KINDS, NUMBER, SETTINGS, VALUE, Model, exists
from tests.page.conftest import Browser
from tests.page.pages import page_of
from tests.page.test_beliefs import in_page

pytestmark = pytest.mark.filterwarnings("ignore::jtdesk.Notice")
FINDINGS = ("none", "state", "not", "likelihood", "hold", "force", "value", "bound", "repair")
IS_FULL = os.environ.get("JTDESK_CROSSINGS") == "all"
SAMPLES = dict.fromkeys(["commands", "switches", "learn_with_gaps"], 2)
SAMPLES |= dict.fromkeys(["learn", "gibbs", "diff", "diff_with_another"], 4)
"""For the slow analyses. The others get ten cells."""
MODELS = [each for each in itertools.product(KINDS, SETTINGS, (False, True)) if exists(*each)]
model_of = lru_cache(1000)(Model)


def compiled(network, method="hugin"):
    return jtdesk.compile(network, method, "quick")


class Crossing:
    """A model with findings, and the same in plain tables."""

    def __init__(self, model, finding, folder, browser=None):
        self.model, self.finding, self.folder, self.browser = model, finding, folder, browser
        self.network, self.flat, self.plain = (
            model.network,
            unroll(model.network, model.now),
            model.plain,
        )
        x, states = model.subject, self.plain.by_name[model.subject].states or ("Utility",)
        shares = [0.5, 0.2, 0.3] if len(states) == 3 else [0.8, 0.2]
        self.written = {
            "state": states[len(states) // 3],
            "not": {"not": [states[-1]]},
            "likelihood": shares,
            "hold": {"hold": shares},
            "force": {"force": states[0]},
            "value": {"value": VALUE},
            "bound": {"below": BOUND},
            "repair": states[len(states) // 3],
        }.get(finding)
        self.given = {x: self.written} if self.written and len(states) > 1 else {}
        if KINDS[model.kind].call != "decision" or finding == "repair":
            self.given[model.at("Y")] = "yes"
        self.cause = model.at("C")
        self.repaired = finding == "repair" and (x if model.setting == "cause" else self.cause)
        self.plain_given = dict(self.given)
        if self.is_measured:
            self.plain = model.measured(self.plain_given.pop(x))
            self.plain_given = {"Seen": "yes", **self.plain_given}
        self.at = {"at": model.now} if model.steps else {}

    @property
    def is_measured(self):
        return self.finding in ("value", "bound")

    @property
    def other_checks(self):
        """Seen is no check, and a continuous check has ranges of its own."""
        return ["checks/[XWS]"] if self.is_measured or "continuous" in self.model.kind else []

    def _after_repair(self, network, given):
        if not self.repaired:
            return given
        key = network.by_name[self.repaired].key
        after = with_repair(network, read_findings(network, given), key, False)
        return {network.node(key).name: each for key, each in after.items()}

    @cached_property
    def findings(self):
        return self._after_repair(self.flat, self.given)

    @cached_property
    def plain_findings(self):
        return self._after_repair(self.plain.network, self.plain_given)

    @cached_property
    def evidence(self):
        return read_findings(self.flat, self.findings)

    @cached_property
    def weights(self):
        return self.plain.joint(self.plain_given, self.repaired)

    @cached_property
    def beliefs(self):
        return self.plain.beliefs(self.weights)

    @property
    def expected_utility(self):
        return (self.weights * self.plain.utility).sum() / self.weights.sum()

    @cached_property
    def with_case(self):
        return replace(self.network, cases=(Case("Saved findings", self.evidence),))

    def with_number(self, number):
        model = self.model
        other = model_of(model.kind, model.setting, model.has_choice, number)
        return Crossing(other, self.finding, self.folder)

    def both(self, analysis, **others):
        """The analysis of the model, and of its plain equivalent."""
        found = analysis(compiled(self.network), self.findings, **self.at, **others)
        return found, analysis(compiled(self.plain.network), self.plain_findings, **others)

    def assert_beliefs(self, found, margin=1e-9):
        for name in self.model.plain.axes:
            assert list(found[name].values()) == approx(self.beliefs[name], abs=margin), name


def figures(found, path=""):
    """Every number of a result, by a path that does not depend on the order of ties."""
    if isinstance(found, list):
        found = {_identity(each) or at: each for at, each in enumerate(found)}
    if isinstance(found, dict):
        return {k: v for key in found for k, v in figures(found[key], f"{path}/{key}").items()}
    return {path: found} if isinstance(found, float | int) else {}


def _identity(entry):
    keys = ("kind", "node", "state", "causes", "given") if isinstance(entry, dict) else ()
    return " ".join(str(entry[key]) for key in keys if key in entry)


def assert_same(found, expected, skipped=()):
    """`skipped` holds patterns of paths."""
    kept = (
        {
            path: x
            for path, x in figures(each).items()
            if not any(re.search(s, path) for s in skipped)
        }
        for each in (found, expected)
    )
    assert next(kept) == approx(next(kept), abs=1e-6)


def query(crossing, method):
    beliefs = compiled(crossing.network, method).infer(crossing.findings)
    assert beliefs.exact or method not in EXACT_METHODS
    if beliefs.exact:
        crossing.assert_beliefs(beliefs)
    elif not beliefs.warnings:
        crossing.assert_beliefs(beliefs, {"loopy": 0.2, "mean-field": 1}.get(method, 0.04))
    if crossing.flat.is_influence_diagram:
        assert beliefs.strategy.expected_utility == approx(crossing.expected_utility)
    elif beliefs.exact and crossing.finding not in ("hold", "repair"):
        expected = crossing.weights.sum() * (4 if crossing.is_measured else 1)
        assert beliefs.log_evidence == approx(math.log(expected), abs=1e-9)


def joint(crossing):
    names = [n for n in crossing.plain.axes if n in (crossing.model.at("C", 0), "D", "X@2")]
    found = compiled(crossing.network).joint(names, crossing.findings)
    expected = crossing.plain.summed(crossing.weights, names)
    assert list(found.values()) == approx(expected.ravel() / expected.sum(), abs=1e-9)


def most_probable(crossing, names=None):
    engine, plain = compiled(crossing.network), crossing.plain
    found = engine.map(names, crossing.findings) if names else engine.mpe(crossing.findings)
    table = plain.summed(crossing.weights, found.states) / crossing.weights.sum()
    at = [plain.by_name[n].states.index(found.states[n]) for n in plain.axes if n in found.states]
    assert [found.probability, table[tuple(at)]] == approx([table.max()] * 2)


def diagnose(crossing):
    found, expected = crossing.both(jtdesk.diagnose)
    for cause in found["causes"]:
        at = crossing.plain.by_name[cause["node"]].states.index(cause["state"])
        assert cause["probability"] == approx(crossing.beliefs[cause["node"]][at])
    # Where no cause moves, rounding chooses the one that a shift names.
    skipped = ["/shift", *crossing.other_checks, *["Seen|/[XW]"] * crossing.is_measured]
    if crossing.is_measured and crossing.model.kind == "intervals":
        skipped += [
            "^/why",
            "^/impact",
            "^/conflict",
            "/before",
        ]  # Without Seen, Y keeps its table.
    assert_same(found, expected, skipped)


def decide(crossing):
    found, expected = crossing.both(jtdesk.decide)
    assert found["expected_utility"] == approx(crossing.expected_utility)
    assert_same(found, expected, crossing.other_checks)


def troubleshoot(crossing):
    skipped = ["^/(?!causes)"] if crossing.other_checks else []
    assert_same(*crossing.both(jtdesk.troubleshoot), skipped)


def importance(crossing):
    engines = map(compiled, (crossing.network, crossing.plain.network))
    # A table is no gate, so its combinations are no cut sets.
    assert_same(*map(jtdesk.importance, engines), ["^/(?!probability|importance)"])


def sensitivity(crossing):
    found = jtdesk.sensitivity(crossing.network, crossing.findings, ("D", "yes"))
    assert found["belief"] == approx(crossing.beliefs["D"][0])
    if crossing.finding != "hold":
        high, low = (crossing.with_number(NUMBER + h).beliefs["D"][0] for h in (1e-5, -1e-5))
        slopes = [p["derivative"] for p in found["parameters"] if p["value"] == approx(NUMBER)]
        assert sum(slopes) == approx((high - low) / 2e-5, abs=1e-5)


def switches(crossing):
    found = jtdesk.sensitivity(crossing.network, crossing.findings, top=3)
    assert found["expected_utility"] == approx(crossing.expected_utility)
    own = [each for each in found["switches"] if each["value"] == approx(NUMBER)]
    is_one = "named" in crossing.model.kind or crossing.model.parts[2].first is None
    for each in own if is_one and crossing.finding != "hold" else ():
        for share, option in ((0.999, found["best"][0]), (1.001, each["option"])):
            other = crossing.with_number(NUMBER + share * (each["threshold"] - NUMBER))
            assert other.plain.by_name["A"].states[other.beliefs["A"].argmax()] == option


def check(crossing):
    build, belief = jtdesk.Builder(crossing.with_case), crossing.beliefs["D"][0]
    if not np.isfinite(belief):
        query(crossing, "hugin")
    build.expect(
        "Saved findings", "D", "yes", between=(max(belief - 1e-4, 0), min(belief + 1e-4, 1))
    )
    found = jtdesk.check(build.network())
    if found["errors"] or found["failed"]:
        query(crossing, "hugin")
    assert (found["errors"], found["failed"], len(found["expectations"])) == (0, 0, 1), found


def simulate(crossing):
    rows = jtdesk.simulate(crossing.network, 2000, crossing.findings).rows
    for name, part in crossing.model.plain.by_name.items():
        if part.states and not ("continuous" in crossing.model.kind and name[0] in "XW"):
            cells = [row[name] for row in rows]
            if not (crossing.is_measured and name == crossing.model.subject):
                shares = [cells.count(state) / 2000 for state in part.states]
                assert shares == approx(crossing.beliefs[name], abs=0.05), name


def as_row(crossing):
    cell = {"value": VALUE, "bound": f"<{BOUND}"}.get(crossing.finding)
    return {**crossing.given, **({crossing.model.subject: cell} if cell else {})}


def batch(crossing):
    (row,) = jtdesk.batch(crossing.network, [{**as_row(crossing), "D": "no"}], "D").rows
    if row["P(D=yes)"] is None:
        query(crossing, "hugin")
    assert row["P(D=yes)"] == approx(crossing.beliefs["D"][0])


def validate(crossing):
    rows = [{**as_row(crossing), "D": state} for state in ("yes", "no", "no")]
    found, belief = jtdesk.validate(crossing.network, rows, "D", "yes", 0.5), crossing.beliefs["D"]
    if belief.all():
        assert found["log_loss"] == approx(-np.log(belief) @ [1 / 3, 2 / 3])


def every_case(plain, total):
    """Each combination of all but Y, weighed by its probability."""
    names = [name for name in plain.axes if name[0] != "Y"]
    weights = plain.summed(plain.joint({}), names).ravel() * total
    cases = zip(itertools.product(*(plain.by_name[n].states for n in names)), weights, strict=True)
    return [{**dict(zip(names, row, strict=True)), "n": n} for row, n in cases if n]


def learn(crossing):
    truth = crossing.with_number(0.62)
    rows = every_case(truth.plain, 1e6)
    learned = jtdesk.learn(crossing.network, rows, keep="Y", weights="n", unselected=True).network
    for old, new in zip(crossing.network.nodes, learned.nodes, strict=True):
        assert (type(old.definition), old.link) == (type(new.definition), new.link)
    jtdesk.save(learned, crossing.folder / "learned.jtdesk")
    truth.assert_beliefs(
        compiled(read_back(crossing.folder / "learned.jtdesk")).infer(crossing.findings), 2e-3
    )


def learn_with_gaps(crossing):
    """No oracle knows the fit, but it must explain the cases better than the model before it."""
    truth = crossing.with_number(0.62).network
    rows = jtdesk.simulate(
        truth, 60, missing=0.2, values=bool(KINDS[crossing.model.kind].cuts)
    ).rows
    learned = jtdesk.learn(crossing.network, rows, unselected=True).network
    before, after = (
        sum(engine.infer(as_findings(row), []).log_evidence for row in rows)
        for engine in map(compiled, (crossing.network, learned))
    )
    assert after >= before


def as_findings(row):
    cells = {name: cell for name, cell in row.items() if cell is not None}
    return {
        n: {"value": float(c)} if re.fullmatch(r"[-\d.e]+", str(c)) else c for n, c in cells.items()
    }


def suggest(crossing):
    """The cases have an arc from C to D."""
    rows = every_case(crossing.plain, 5000)
    rows = [{**row, "n": row["n"] * (1 + (row["D"] == row[crossing.cause]))} for row in rows]
    best = jtdesk.suggest(crossing.network, rows, weights="n")["arcs"][0]
    expected = jtdesk.suggest(crossing.plain.network, rows, weights="n")["arcs"][0]
    assert {best["parent"], best["child"]} == {"C", "D"}
    assert best["gain"] == approx(expected["gain"])


def diff(crossing):
    other, paths = crossing.with_number(0.62), [crossing.folder / f"{n}.jtdesk" for n in "ab"]
    for each, path in zip((crossing, other), paths, strict=True):
        jtdesk.save(each.with_case, path)
    assert Terminal().json("diff", paths[0], paths[0])["same"]
    found = Terminal().json("diff", *paths)
    tables = zip(crossing.plain.parts, other.plain.parts, strict=True)
    assert found["same"] == all(np.array_equal(a.table, b.table) for a, b in tables)
    for case in found["cases"][1:]:
        if not case["answered"]:
            query(crossing, "hugin")
        moves = {(m["node"], m["state"]): [m["before"], m["after"]] for m in case["moves"]}
        expected = [each.beliefs["D"][0] for each in (crossing, other)]
        assert moves.get(("D", "yes"), expected[::-1]) == approx(expected)


def diff_with_another(crossing):
    """Another kind or setting, which lacks the case and so answers this model's."""
    model, paths = crossing.model, [crossing.folder / f"{name}.jtdesk" for name in "ab"]
    near = [m for m in MODELS if (m[0] == model.kind) != (m[1] == model.setting)]
    other = model_of(*random.Random(f"{model}{crossing.finding}").choice(near))
    jtdesk.save(crossing.with_case, paths[0])
    jtdesk.save(other.network, paths[1])
    for order, side in ((paths, "before"), (paths[::-1], "after")):
        for case in Terminal().json("diff", *order)["cases"][1:]:
            moves = [m[side] for m in case["moves"] if (m["node"], m["state"]) == ("D", "yes")]
            assert moves == approx([crossing.beliefs["D"][0]] * len(moves))


def series(crossing):
    model, engine = crossing.model, compiled(crossing.network)
    whole = time_series.read_series(engine.network, engine.beliefs(crossing.evidence))
    known = time_series.filtered_series(engine, crossing.evidence)
    for step in range(model.steps):
        later = {model.at(name, s) for name in "XY" for s in range(step + 1, model.steps)}
        later -= {"X", "Y"}
        later |= {"Seen"} if model.subject in later else set()
        given = {name: each for name, each in crossing.plain_given.items() if name not in later}
        then = crossing.plain.beliefs(crossing.plain.joint(given))
        for key, each in whole.items():
            if (name := model.at(each.node.name, step)) in then:
                assert each.beliefs[step] == approx(crossing.beliefs[name], abs=1e-9), name
                if not crossing.repaired:
                    assert known[key].beliefs[step] == approx(then[name], abs=1e-9), name
    if model.at("C") != "C":
        node, names = crossing.network.by_name["C"], [f"C@{s}" for s in range(model.steps)]
        cause = Cause(node.key, node.state_keys[0])
        never = time_series.happened_by(engine, cause, crossing.evidence).beliefs[-1, 1]
        table = crossing.plain.summed(crossing.weights, names)
        assert never == approx(table.flat[-1] / table.sum(), abs=1e-9)


def read_back(path):
    try:
        return jtdesk.load(path)
    except jtdesk.JtdeskError as error:
        raise AssertionError(f"Its own file is refused: {error}") from error


def native(crossing):
    path = crossing.folder / "model.jtdesk"
    jtdesk.save(replace(crossing.with_case, findings=crossing.evidence), path)
    loaded = read_back(path)
    assert loaded.findings == loaded.cases[0].findings == crossing.evidence
    crossing.assert_beliefs(compiled(loaded).beliefs(loaded.findings))


def export(crossing, suffix):
    """A case comes back as it was, or a notice says that it does not."""
    path = crossing.folder / f"model.{suffix}"
    with warnings.catch_warnings(record=True, action="always") as told:
        jtdesk.save(crossing.with_case, path, with_cases=True)
        loaded = read_back(path)
    engine, names = compiled(loaded), [node.name for node in crossing.flat.nodes]

    def assert_as(expected, evidence):
        found = engine.beliefs(evidence)
        for name, shares in expected.items():
            own = [name, name.replace("@", "_"), name in names and str(names.index(name))]
            if name not in ("Seen", "C@-1"):
                row = found[next(each for each in own if each in engine.network.by_name)]
                assert sorted(row.values()) == approx(sorted(shares), abs=1e-9), name

    plain = crossing.model.plain
    assert_as(plain.beliefs(plain.joint({})), {})
    notices = "\n".join(str(each.message) for each in told)
    if crossing.given and not re.search("(in|of) cases|left out.*cases", notices):
        assert_as(crossing.beliefs, loaded.cases[0].findings)


def reports(crossing):
    placed = unroll(first_layout(crossing.network, True), crossing.model.now)
    subject = placed, "model", InferenceSettings()
    assert re.search(rb">\s*X\s*<", ModelReport(*subject, {}).markup(UNWATCHED)[0])
    assert b">X<" in DiagramPicture(*subject, crossing.evidence).markup(UNWATCHED)[0]
    text = CaseReport(*subject, crossing.evidence, Question()).markup(UNWATCHED)[0].decode()
    belief = crossing.beliefs["D"][0]
    assert any(percent(belief + h) in text for h in (0, 1e-9, -1e-9)), belief


def commands(crossing):
    """Each gives an answer or a message, in words and in JSON. The functions show it right."""
    model, cases, out = (crossing.folder / name for name in ("a.jtdesk", "cases.csv", "out"))
    jtdesk.save(crossing.with_case, model)
    asked = [[name] for name in ("query", "diagnose", "troubleshoot", "decide")]
    asked += [["query", "--mpe"], ["sensitivity", "--target", "D=yes"]]
    lines = [[*each, "--case", "Saved findings"] for each in asked]
    if crossing.finding == "none":
        jtdesk.simulate(crossing.network, 12, output=cases)
        lines += [["info"], ["check"], ["importance"], ["suggest", cases]]
        lines += [["batch", cases, "--target", "X", "-o", f"{out}.csv"], ["convert", f"{out}.csv"]]
        lines += [["validate", cases, "--target", crossing.model.subject, "--folds", 2]]
        lines += [["learn", cases, "-o", f"{out}.jtdesk", o] for o in ("--arcs", "--base-rates")]
    for (name, *others), form in itertools.product(lines, ([], ["--json"])):
        arguments = [str(each) for each in (name, model, *others, *form)]
        result = CliRunner().invoke(main.jtdesk, arguments, catch_exceptions=False)
        assert not re.search(r"Usage:|\bnan\b|NaN", result.output), result.output
        if form and name == "query" and result.exit_code != 2:
            found = json.loads(result.stdout)["posteriors"]
            assert found["D"]["yes"] == approx(crossing.beliefs["D"][0])


def page(crossing):
    content = page_of(crossing.network)
    if browser := crossing.browser:
        browser.open(content)
        (found,) = in_page(browser, [crossing.findings])
        if isinstance(found, str):
            raise jtdesk.FindingError(found)
        for name in crossing.model.plain.axes:
            states = crossing.plain.by_name[name].states
            assert [found[name][s] for s in states] == approx(crossing.beliefs[name], abs=1e-9)


ESTIMATES = "|".join(sorted({*METHODS} - {*EXACT_METHODS}))
ASKED = joint, diagnose, decide, troubleshoot, sensitivity, switches, check, simulate, series
ANALYSES = {
    # Each with the findings that it takes.
    **{method: (partial(query, method=method), FINDINGS) for method in METHODS},
    "mpe": (most_probable, FINDINGS),
    "map": (partial(most_probable, names=["D"]), FINDINGS),
    **{each.__name__: (each, FINDINGS) for each in (*ASKED, diff, native, reports)},
    **{each.__name__: (each, ["none"]) for each in (importance, learn, learn_with_gaps, suggest)},
    **{each.__name__: (each, ["none", "state", "value", "bound"]) for each in (batch, validate)},
    "diff_with_another": (diff_with_another, ["state", "value", "repair"]),
    "commands": (commands, ["none", "hold", "value", "repair"]),
    "page": (page, ["none", "state", "value"]),
    **{s: (partial(export, suffix=s), FINDINGS) for s in ("xdsl", "dne")},
    **{s: (partial(export, suffix=s), ["none"]) for s in ("net", "xmlbif", "bif", "dsc", "uai")},
}
AT_A_STEP = "diagnose", "decide", "troubleshoot", "series", "reports"
WITH_CHOICE = "cause", "linked", "delayed", "asked early", "with a past", "after time"
WITH_EVERY_FINDING = "cause", "plain", "linked in time"
SLOW = (*METHODS[1:], "map", "switches", "diff", "reports", "commands")

REFUSALS = {
    # What a refusal says, and the cells where it may.
    "“X.*” is continuous, so it takes a value or a range only": "^continuous.*(force|hold|likel)",
    "A joint table needs nodes with states, and “X": "^continuous.*joint",
    "Repairs cannot be planned, as the complaint rests on the continuous “[XW]": "^continuous",
    "“[XW]” is continuous, which this format cannot hold": "^continuous.*(dne|bif|dsc|uai)$",
    "has the continuous parent “X.*”, which NET forbids": "^continuous.*net$",
    "“X.*” is a decision, so its finding must be the option": "^decision.*(hold|likelihood)",
    "Every decision has been taken": "^decision.*switches",
    "“Y.*” depends on the (open )?decision “X": "^decision",
    "only estimates, and the (decision|utility) “[XW]": f"^(decision|utility).*({ESTIMATES})",
    "“[AX].*” is a (decision|utility), which this format cannot hold": "(bif|dsc|uai)$",
    "Probabilities can be held only with an exact method": f"hold, ({ESTIMATES})",
    "cannot be worked out after the repair of “[CX]": "repair, (sensitivity|simulate|switches)",
    "Markov random field|needs a model with arcs|The model has no complaint": "^field",
    "The decision “X( .step ..)?” would have to be made again": "^decision.*repair",
    "What follows from the decision “X.*” is given without the option": "^decision.*gaps",
    "A page cannot hold steps of time": "page$",
    "Arcs cannot be suggested or searched for in a model with time": "suggest$",
}


class Cell(NamedTuple):
    kind: str
    setting: str
    has_choice: bool
    finding: str
    analysis: str

    def __str__(self):
        return ", ".join(map(str, self))

    @property
    def has_meaning(self):
        kind, setting, has_choice, finding, analysis = self
        needs = {
            "decide": has_choice or KINDS[kind].call in ("decision", "utility"),
            "switches": has_choice or kind == "decision",
            "series": SETTINGS[setting][0],
            # The kinds that are decisions and utilities show what these do with one.
            **dict.fromkeys((*METHODS[1:], "map", "bif", "dsc", "uai"), not has_choice),
        }
        return (
            needs.get(analysis, True)
            and (setting != "asked early" or analysis in AT_A_STEP)
            and (setting in WITH_CHOICE or not has_choice)
            and (setting in WITH_EVERY_FINDING or analysis not in SLOW or finding == "none")
            and (KINDS[kind].cuts or finding not in ("value", "bound"))
            and (KINDS[kind].states or finding in ("none", "repair"))
        )


def grid(analysis):
    cells = (Cell(*m, finding, analysis) for m in MODELS for finding in ANALYSES[analysis][1])
    return [cell for cell in cells if cell.has_meaning]


def cross(cell, folder, browser=None):
    """Returns the refusal, if there is one."""
    crossing = Crossing(model_of(*cell[:3]), cell.finding, folder, browser)
    try:
        ANALYSES[cell.analysis][0](crossing)
    except jtdesk.ImpossibleFindingsError as error:
        assert not crossing.weights.sum() > 0, error
        return "Impossible findings"
    except jtdesk.JtdeskError as error:
        for words, cells in REFUSALS.items():
            if re.search(words, str(error)) and re.search(cells, str(cell)):
                return words
        raise
    return None


@pytest.mark.parametrize("analysis", ANALYSES)
def test_each_crossing_is_right_or_refused_by_name(analysis, tmp_path, request):
    cells = grid(analysis)
    if not IS_FULL:
        cells = random.Random(analysis).sample(cells, SAMPLES.get(analysis, 10))
    if browser := IS_FULL and analysis == "page" and Browser(tmp_path):
        request.addfinalizer(browser.driver.quit)
    for cell in cells:
        print(cell)
        cross(cell, tmp_path, browser)


@pytest.mark.parametrize(
    "cell",
    [
        Cell("test", "cause", True, "hold", "diagnose"),
        Cell("interpolated", "after time", False, "none", "learn_with_gaps"),
        Cell("measurement", "plain", False, "value", "dne"),
        Cell("intervals", "plain", False, "bound", "xdsl"),
        Cell("decision", "plain", False, "not", "dne"),
        Cell("decision", "plain", False, "likelihood", "dne"),
        Cell("ranked", "plain", False, "repair", "diff_with_another"),
        Cell("ranked", "linked in time", False, "state", "diff_with_another"),
    ],
    ids=str,
)
def test_crossings_that_once_went_wrong_are_answered(cell, tmp_path):
    assert cross(cell, tmp_path) is None


def test_rounding_does_not_hand_a_fitted_curve_s_cases_to_another():
    """With both causes the values follow C, though alone D is further from the baseline."""
    means = {("no", "no"): 5, ("yes", "no"): 1.8, ("no", "yes"): 9, ("yes", "yes"): 1.8}
    rng = np.random.default_rng(17)
    rows = [{"C": c, "D": d, "X": x} for (c, d), m in means.items() for x in rng.normal(m, 2, 9)]
    learned = jtdesk.learn(model_of("continuous measurement", "plain").network, rows).network
    assert compiled(learned).infer({"C": "yes", "D": "yes"}).moments["X"][0] < 2.5
