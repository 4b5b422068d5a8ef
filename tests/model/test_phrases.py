import math

import pytest

from jtdesk.text.phrases import (
    RareStyle,
    counted,
    from_log,
    percent,
    percents,
    precise_percent,
    use_rare_style,
)


@pytest.mark.parametrize(
    ("probability", "text"),
    [
        (0.0, "0%"),
        (5e-324, "<1e-100"),
        (1.2e-8, "1.2e-8"),
        (9.96e-8, "1.0e-7"),
        (9.9e-6, "9.9e-6"),
        (1e-5, "0.0010%"),
        (0.00049, "0.049%"),
        (0.001, "0.10%"),
        (0.00994, "0.99%"),
        (0.00996, "1.0%"),
        (0.0965877, "9.7%"),
        (0.999, "99.9%"),
        (1 - 1e-16, ">99.9%"),
        (1.0, "100%"),
    ],
)
def test_percent(probability, text):
    assert percent(probability) == text


@pytest.mark.parametrize(
    ("probability", "text"),
    [
        (0.00049, "0.049%"),
        (1.2e-6, "1 in 830,000"),
        (1.004e-6, "1 in 1.0 million"),
        (1.2e-8, "1 in 83 million"),
        (3e-9, "1 in 330 million"),
        (4e-10, "1 in 2.5 billion"),
        (2e-20, "1 in 5.0e19"),
        (5e-324, "<1e-100"),
    ],
)
def test_one_in_so_many(probability, text):
    use_rare_style(RareStyle.ONE_IN)
    assert percent(probability) == text


@pytest.mark.parametrize("style", RareStyle)
def test_a_rare_belief_reads_back_to_two_digits_and_an_estimate_claims_none(style):
    use_rare_style(style)
    powers = {"%": "e-2", ",": "", " million": "e6", " billion": "e9", " trillion": "e12"}
    for probability in (0.0099 * 0.83**step for step in range(400)):
        number = text = percent(probability)
        for word, power in powers.items():
            number = number.replace(word, power)
        read = 1 / float(number[5:]) if text.startswith("1 in ") else float(number)
        assert abs(read / probability - 1) <= 0.05, text
    assert percent(1.2e-8, exact=False) == "<0.1%"
    assert precise_percent(1.21e-8, 3) in ("1.21e-8", "1 in 82.6 million")


def test_only_the_other_states_zeros_prove_a_one():
    assert percents([1.0, 1e-20, 0.0]) == [">99.9%", "1.0e-20", "0%"]
    assert percents([1 - 1e-16, 0.0]) == ["100%", "0%"]
    assert percents([1.0, 0.0], exact=False) == [">99.9%", "<0.1%"]


def test_counted():
    assert [counted(n, "node") for n in (0, 1, 1041)] == ["0 nodes", "1 node", "1,041 nodes"]


def test_numbers_print_far_outside_the_range_of_a_float():
    tiny = -2000 * math.log(10)
    logs = -math.inf, math.log(0.25), math.log(2.5) + tiny, math.log(9.9999) + tiny
    assert [from_log(each) for each in logs] == ["0", "0.25", "2.5e-2000", "1e-1999"]
