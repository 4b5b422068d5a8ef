from fractions import Fraction

import pytest

from jtdesk.document.typed_numbers import Scale, row_with
from jtdesk.model.errors import ModelError
from jtdesk.model.table import Table


@pytest.mark.parametrize("text", ["0.25", "0,25", ".25", " 25 % ", "1/4", "2.5e-1", "¼", "０.２５"])
def test_the_ways_to_type_a_quarter(text):
    assert Scale.PROBABILITY.parse(text) == 0.25


@pytest.mark.parametrize("text", ["25", "25,0", "25%", "1/4"])
def test_a_bare_number_is_a_percentage_where_those_are_shown(text):
    assert Scale.PERCENT.parse(text) == 0.25


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("25", "add a % sign"),
        ("5/4", "more than 100%"),
        ("-0.1", "negative"),
        ("1/0", "zero"),
        ("nan", "not a number"),
        ("0.1.2", "not a number"),
        ("1e999999999", "not a number"),
    ],
)
def test_what_is_no_probability_is_refused_by_cause(text, cause):
    with pytest.raises(ModelError, match=cause):
        Scale.PROBABILITY.parse(text)


def test_only_a_true_zero_or_one_is_shown_as_one():
    shown = [Scale.PERCENT.shown(each) for each in (0, 1e-12, 0.07, 1 - 1e-9, 1)]
    assert shown == ["0%", "1e-10%", "7%", "99.9999999%", "100%"]


def test_the_other_of_two_cells_follows_exactly():
    assert row_with(Table.unfilled(1, 2), 0, 0, Fraction(9, 10)) == [0.9, 0.1]


def test_placeholders_do_not_count_towards_a_row():
    assert row_with(Table.unfilled(1, 4), 0, 1, Fraction(1, 4)) == [0, 0.25, 0, 0]
