import pytest

from jtdesk.document.editing.factors import parse_weight
from jtdesk.model.errors import ModelError


@pytest.mark.parametrize(
    ("text", "value"),
    [(" 2.5 ", 2.5), ("2,5", 2.5), ("0,125", 0.125), ("1 / 4", 0.25), ("1e-300", 1e-300), ("0", 0)],
)
def test_a_weight_is_read_as_people_type_it(text, value):
    assert parse_weight(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,250", "1250 or 1.250"),
        ("−2", "negative"),
        ("nan", "not a number"),
        ("1/0", "not a number"),
        ("1/2/3", "not a number"),
        ("1e999", "out of range"),
        ("1e-999", "out of range"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, cause):
    with pytest.raises(ModelError, match=cause):
        parse_weight(text)
