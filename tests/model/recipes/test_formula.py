import math
from threading import Event

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from jtdesk.model.change import Change, compare
from jtdesk.model.edits.arcs import add_arc
from jtdesk.model.edits.families import with_reshaped
from jtdesk.model.edits.nodes import rename_node, retitle_node
from jtdesk.model.edits.states import move_state, remove_state, rename_state, with_states
from jtdesk.model.errors import CancelledError, ModelError
from jtdesk.model.node import State
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.formula import Formula
from tests.edits import remove_arc
from tests.model.recipes.families import (
    CHILD,
    LEVELS,
    YES_NO,
    formula,
    intervals,
    named,
    recipe,
    rows,
    values,
)

INF = math.inf
EDGES = (-INF, -1, 0, 0.25, 0.5, 1, 2, 3, 7, 40, INF)


def shown(network):
    return recipe(network).text(network.family(CHILD))


def fault_of(network):
    """The message, and the text that it points at."""
    family = network.family(CHILD)
    fault = recipe(network).fault(family)
    return str(fault), shown(network)[recipe(network).place(fault, family)]


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("normal(1, 2)", stats.norm(1, 2)),
        ("3 - 2 * Normal(1, 0.5) / 4", stats.norm(2.5, 0.25)),
        ("lognormal(0.3, 0.8)", stats.lognorm(0.8, scale=math.exp(0.3))),
        ("uniform(0, 2.5)", stats.uniform(0, 2.5)),
        ("-uniform(-2.5, 0)", stats.uniform(0, 2.5)),
        ("triangular(-2, 0.3, 5)", stats.triang(2.3 / 7, -2, 7)),
        ("triangular(0, 0, 5)", stats.triang(0, 0, 5)),
        ("triangular(0, 5, 5)", stats.triang(1, 0, 5)),
        ("beta(2, 5)", stats.beta(2, 5)),
        ("gamma(2.5, 1.5)", stats.gamma(2.5, scale=1.5)),
        ("exponential(4)", stats.expon(scale=0.25)),
        ("weibull(1.7, 3) + 0.1", stats.weibull_min(1.7, 0.1, 3)),
    ],
)
def test_continuous_distributions_keep_their_far_tails(text, oracle):
    edges = np.array(EDGES)
    expected = np.where(
        oracle.cdf(edges[1:]) < 0.5, np.diff(oracle.cdf(edges)), -np.diff(oracle.sf(edges))
    )
    assert rows(formula(text, intervals(*EDGES)))[0] == pytest.approx(
        expected, rel=1e-9, abs=1e-199
    )


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("bernoulli(30%)", stats.bernoulli(0.3)),
        ("binomial(4, 0.3)", stats.binom(4, 0.3)),
        ("4 - binomial(4, 0.3)", stats.binom(4, 0.7)),
        ("binomial(3, 1)", stats.binom(3, 1)),
        ("binomial(0, 0.5)", stats.binom(0, 0.5)),
        ("poisson(2.2)", stats.poisson(2.2)),
        ("poisson(0)", stats.poisson(0)),
    ],
)
def test_counts_fall_on_values_and_into_intervals(text, oracle):
    expected = [*oracle.pmf(range(5)), oracle.sf(4)]
    for states in (values(*range(6)), intervals(*range(6), INF)):
        assert rows(formula(text, states))[0] == pytest.approx(expected, rel=1e-9, abs=1e-300)


def test_a_parents_interval_is_integrated_over():
    network = formula("normal(x^2, 0.5)", intervals(-INF, 1, 4, INF), x=intervals(0, 1, 3))
    for row, (low, high) in zip(rows(network), ((0, 1), (1, 3)), strict=True):
        below = [
            integrate.quad(lambda x, e=edge: stats.norm.cdf(e, x * x, 0.5), low, high)[0]
            for edge in (1, 4)
        ]
        assert row == pytest.approx(np.diff([0, *np.divide(below, high - low), 1]), abs=1e-7)


@pytest.mark.parametrize("count", [2, 3, 5])
def test_sums_of_intervals_follow_irwin_hall(count):
    parents = {f"x{at}": intervals(0, 1) for at in range(count)}
    edges = np.linspace(0, count, 8)
    network = formula(" + ".join(parents), intervals(*edges), **parents)
    assert rows(network)[0] == pytest.approx(
        np.diff(stats.irwinhall(count).cdf(edges)), abs={2: 1e-6, 3: 3e-5, 5: 2e-4}[count]
    )


@pytest.mark.parametrize(
    ("text", "chance", "within"),
    [
        ("x > 0.31234567", 1 - 0.31234567, 1e-9),
        ("0.3 < x < 0.300001", 1e-6, 1e-9),
        ("x > 0.123456 and not y >= 0.7654321", (1 - 0.123456) * 0.7654321, 1e-9),
        ("round(3 * x) = 1 or floor(7 * y) = 0", 1 - 2 / 3 * 6 / 7, 1e-9),
        ("bernoulli(if x < 0.123456 then y else 0)", 0.123456 / 2, 1e-9),
        ("x * y > 0.3", 0.7 + 0.3 * math.log(0.3), 1e-6),
        ("abs(x - y) < 0.01", 1 - 0.99**2, 1e-6),
        ("x + 1000 * y > 123.456", 1 - 122.956 / 1000, 1e-6),
        ("x + y + z > 2.9", 1e-3 / 6, 1e-5),
        ("x^2 + y^2 + z^2 < 1", math.pi / 6, 5e-5),
    ],
)
def test_sharp_conditions_cut_the_intervals(text, chance, within):
    network = formula(text, YES_NO, **dict.fromkeys("xyz", intervals(0, 1)))
    assert rows(network)[0, 0] == pytest.approx(chance, abs=within)


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ("x > 1000001", [0, 1]),
        ("x = 1000000.5", [0, 0]),
        ("x < 1000000.5 or x > 1000000.5", [1, 1]),
        ("x + y >= 1000002", [0, 0.5]),
    ],
)
def test_an_edge_has_no_probability(text, chances):
    network = formula(text, YES_NO, x=intervals(1e6, 1e6 + 1, 1e6 + 2), y=intervals(0, 1))
    assert rows(network)[:, 0] == pytest.approx(chances, rel=1e-4, abs=0)


def test_work_that_only_shows_while_averaging_is_limited_by_count(monkeypatch):
    monkeypatch.setattr("jtdesk.model.recipes.formula.averaging._MOST_TOTAL_WORK", 1000)
    network = formula("x > 0.3", YES_NO, x=intervals(0, 1))
    assert "would take too long" in str(recipe(network).worked(network.family(CHILD)).fault)


def test_the_error_that_is_told_covers_the_true_one():
    parents, edges = dict.fromkeys("abcde", intervals(0, 1, 2)), np.array([0, 3.137, 5.4, 10])
    network = formula(" + ".join(parents), intervals(*edges), **parents)
    worked = recipe(network).worked(network.family(CHILD))
    starts = np.indices([2] * 5).sum(axis=0).reshape(-1, 1)
    expected = np.diff(stats.irwinhall(5).cdf(edges - starts))
    assert np.abs(worked.table.probabilities - expected).max() < worked.error < 2e-3


def test_a_formula_can_be_cancelled_and_worked_out_later():
    network, stop = formula("x > 0.25", YES_NO, x=intervals(0, 1)), Event()
    stop.set()
    with pytest.raises(CancelledError):
        recipe(network).watched_table(network.family(CHILD), Progress(stop))
    assert rows(network).tolist() == [[0.75, 0.25]]


def test_a_title_that_needs_quotation_marks_is_named():
    network = formula("Time in hours + 1", intervals(0, 9), **{"Time in hours": values(1, 2)})
    assert fault_of(network) == ('Write this parent as "Time in hours".', "Time")


def test_an_open_interval_is_as_wide_as_its_neighbour():
    network = formula("x", intervals(0, 12, 100), x=intervals(0, 10, INF))
    assert rows(network) == pytest.approx(np.array([[1, 0], [0.2, 0.8]]))


def test_mass_outside_goes_to_the_nearest_state_and_is_told():
    states = (State(5, "high", interval=(3.0, 4.0)), State(1, "low", interval=(0.0, 1.0)))
    network = formula("uniform(-1, 9)", states)
    assert rows(network)[0] == pytest.approx([0.7, 0.3])
    assert recipe(network).worked(network.family(CHILD)).outside == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("0.7 + 0.1", 2),
        ("0.3 - 0.1 - 0.2", 1),
        ("1", 2),
        ("normal(0.8, 0)", 2),
        ("-0 * beta(1, 1)", 1),
    ],
)
def test_a_result_on_an_edge_belongs_to_the_interval_that_holds_it(text, state):
    network = formula(text, intervals(-1, 0, 0.8, 1))
    assert rows(network)[0, state] == 1
    assert recipe(network).worked(network.family(CHILD)).outside == 0


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ('if Rain = "yes" and Wind ≠ low then "yes" else "no"', [0, 1, 1, 0, 0, 0]),
        ("IF (rain == YES) OR Wind in (medium, high) THEN yes ELSE no", [1, 1, 1, 0, 1, 1]),
        ("if(not Rain = yes, chance(0.2, no, yes), false)", [0, 0, 0, 0.8, 0.8, 0.8]),
        ("bernoulli(0.1 + 0.5 * (“high” = Wind))  # gusts", [0.1, 0.1, 0.6] * 2),
        ("if Wind = low then no else if Wind = high then yes else Rain <> no", [0, 1, 1, 0, 0, 1]),
        ("1 < (if Wind not in (low, high) then 2 else 5) <= 2", [0, 1, 0] * 2),
        ("bernoulli(if Rain = no then 0 else 1 / (2 * (Rain = yes)))", [0.5] * 3 + [0] * 3),
    ],
)
def test_conditions_and_states(text, chances):
    assert rows(formula(text, YES_NO, Rain=YES_NO, Wind=LEVELS))[:, 0] == pytest.approx(chances)


@pytest.mark.parametrize(
    ("text", "result"),
    [("2 + 3 × 2^2 − 10", 4), ("-2^2 + 5", 1), ("round(2.5)", 3), ("max(1, ln(exp(5)), 2)", 5)],
)
def test_arithmetic(text, result):
    assert rows(formula(text, values(*range(6))))[0].argmax() == result


@pytest.mark.parametrize(
    ("text", "words", "place"),
    [
        ("1 + depht", "neither a parent", "depht"),
        ("if Rian = yes then 1 else 2", "neither a parent", "Rian"),
        ("nromal(1, 2)", "Did you mean normal", "nromal"),
        ("normal(0,5, 1)", "decimals with a point", "normal(0,5, 1)"),
        ("1 + (x * 2", "not closed", "("),
        ("x + * 2", "out of place", "*"),
        ("2 x", "missing before", "x"),
        ("1 +\n 2 / x", "divides by zero", "2 / x"),
        ("1 + sqrt(x - 1)", "not negative", "sqrt(x - 1)"),
        ("2 * normal(0, x - 1)", "spread", "normal(0, x - 1)"),
        ("Wind + 1", "has no numbers", "Wind"),
        ("if Wind then 1 else 2", "condition", "Wind"),
        ("if x > 1 then 2", "if … then … else", "if"),
        ("exp(normal(0, 1))", "shifted and scaled", "normal(0, 1)"),
        ("9^9^9^9", "too large", "9^9^9"),
        ("x.__class__", "no meaning", "."),
        ("__import__('os')", "neither a parent", "'os'"),
        ("[x for x in x]", "no meaning", "["),
        ("max(*x)", "out of place", "*x"),
        ("(" * 300 + "1" + ")" * 300, "nests", ""),
        ("1" + "+1" * 2000, "nests", ""),
        ("1+" * 10**5, "longer than", ""),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_points_at_its_place_and_keeps_the_text(text, words, place):
    network = formula(text, intervals(0, 1, 2), x=values(2, 0), Rain=YES_NO, Wind=LEVELS)
    message, part = fault_of(network)
    assert words in message and part == place and shown(network) == text
    assert recipe(network).is_provisional and not network.table(CHILD).status.any()


def test_a_fault_in_one_row_names_it():
    network = formula("1 / x", intervals(0, 1, 2), Rain=YES_NO, x=values(2, 0, 1))
    assert recipe(move_state(network, 1, 1, 2)).fault(network.family(CHILD)).row == 1


def test_a_fault_that_the_quick_look_misses_is_an_error():
    network = formula("if 0.3 < x < 0.301 then 1 / 0 else x", intervals(0, 1), x=intervals(0, 1))
    assert recipe(network).problem is None
    with pytest.raises(ModelError, match="“child” given x = i0 fails at “1 / 0”"):
        rows(network)


def test_too_much_work_is_refused_before_it_starts():
    parents = {name: intervals(*range(1, 30)) for name in "abcd"}
    assert (
        "too long" in recipe(formula("gamma(a + b, c * d)", intervals(0, 1, 2), **parents)).problem
    )


def test_renaming_rewrites_the_text_and_moves_nothing():
    before = formula("if Rain = yes then high else low", LEVELS, Rain=YES_NO)
    after = retitle_node(rename_node(before, 0, "r"), 0, "Heavy rain")
    after = rename_state(rename_state(after, 0, 0, 'a "lot"'), CHILD, 2, "or")
    assert shown(after) == 'if Heavy rain = "a ""lot""" then "or" else low'
    retyped = Formula.written(shown(after), after.family(CHILD))
    assert (retyped.table(after.family(CHILD)).probabilities == rows(before)).all()


def test_states_that_swap_names_keep_their_meaning():
    network = before = formula("Rain = yes", YES_NO, Rain=YES_NO)
    for key, name in ((0, "wet"), (1, "yes"), (0, "no")):
        network = rename_state(network, 0, key, name)
    assert shown(network) == 'Rain = "no"' and (rows(network) == rows(before)).all()


def test_a_lost_parent_or_state_stays_in_the_text():
    network = formula("Rain = yes or Wind = high", YES_NO, Rain=YES_NO, Wind=LEVELS)
    without = remove_arc(rename_node(network, 1, "Gale"), 1, CHILD)
    assert shown(without) == "Rain = yes or Gale = high" and recipe(without).is_provisional
    assert (rows(add_arc(without, 1, CHILD)) == rows(network)).all()
    assert fault_of(remove_state(network, 1, 2))[1] == "high"


def test_other_intervals_are_a_change_of_tables():
    network = formula("x", intervals(0, 1, 2), x=intervals(0, 2))
    wider = with_reshaped(network, with_states(network.node(0), intervals(0, 4)))
    assert Change.TABLES in compare(network, wider)
    assert (rows(network).tolist(), rows(wider).tolist()) == ([[0.5, 0.5]], [[0.25, 0.75]])


def test_the_numbers_are_the_literals():
    network = formula("if x > 2 then bernoulli(30%) else false", YES_NO, x=values(1, 3))
    family = network.family(CHILD)
    numbers = recipe(network).parameters(family)
    assert [(each.value, each.is_probability) for each in numbers] == [(2, False), (0.3, True)]
    varied = recipe(network).with_parameter(family, 1, 1e-7)
    assert varied.table(family).probabilities[:, 0].tolist() == [0, 1e-7]


WORDS = ["x", "Rain", "yes", "low", "0", "1", "2.5", "1e308", "true", "'"]
SHAPES = [f"({{}} {sign} {{}})" for sign in [*"+-*/^=<, ", "in", "and"]] + [
    f"{name}({{}}, {{}})" for name in ("normal", "gamma", "binomial", "uniform", "weibull", "min")
]
SHAPES += [
    "if {} then {} else low",
    "if x > 0 then {} else {}",
    "chance({}, {}, 1)",
    "-{} + ln({})",
]
TEXTS = st.recursive(
    st.sampled_from(WORDS),
    lambda parts: st.builds(str.format, st.sampled_from(SHAPES), parts, parts),
    max_leaves=6,
)


@settings(max_examples=150)
@given(TEXTS, st.booleans())
def test_any_text_gives_a_table_or_a_problem(text, is_numeric):
    states = intervals(0, 1, 2) if is_numeric else named("low", "high")
    network = formula(text, states, x=intervals(-1, 0, 2), Rain=YES_NO)
    worked = recipe(network).worked(network.family(CHILD))
    worked.table.validate(network.family(CHILD))
    assert worked.table.is_provisional == (worked.fault is not None)


@pytest.mark.parametrize("edge", [0.574, 0.658, 0.76, 0.91])
def test_a_jump_along_the_lines_does_not_pass_for_settled(edge):
    network = formula(f"max(x, y) < {edge}", YES_NO, x=intervals(0, 1), y=intervals(0, 1))
    assert rows(network)[0, 0] == pytest.approx(edge**2, abs=1e-4)
