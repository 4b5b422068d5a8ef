import pytest

from jtdesk.model.phrases import counted, percent, percents


@pytest.mark.parametrize(
    ("probability", "text"),
    [
        (0.0, "0%"),
        (5e-324, "<0.1%"),
        (0.00049, "<0.1%"),
        (0.001, "0.1%"),
        (0.0965877, "9.7%"),
        (0.999, "99.9%"),
        (1 - 1e-16, ">99.9%"),
        (1.0, "100%"),
    ],
)
def test_percent(probability, text):
    assert percent(probability) == text


def test_only_the_other_states_zeros_prove_a_one():
    assert percents([1.0, 1e-20, 0.0]) == [">99.9%", "<0.1%", "0%"]
    assert percents([1 - 1e-16, 0.0]) == ["100%", "0%"]
    assert percents([1.0, 0.0], exact=False) == [">99.9%", "<0.1%"]


def test_counted():
    assert [counted(n, "node") for n in (0, 1, 1041)] == ["0 nodes", "1 node", "1,041 nodes"]
