import pytest

import jtdesk
from tests.temporal import forward_backward, wear

FINDINGS = "-e", "Sign@1=no", "-e", "Sign@4=yes"
SIGNS = {1: 1, 4: 0}


def test_a_node_without_a_step_gives_a_table_of_all_steps(terminal, saved):
    text = terminal.run(
        "query", saved(wear()), *FINDINGS, "--node", "Wear", "--node", "Sign@4"
    ).stdout
    lines = [line.split() for line in text.splitlines()]
    rows = lines[lines.index(["Wear"]) + 2 :][:6]
    expected = forward_backward(6, SIGNS)[1]
    assert [row[:2] for row in rows] == [[str(at), f"{p[0]:.1%}"] for at, p in enumerate(expected)]
    assert "that Wear has happened is above 50% by month 3." in text
    assert "Sign@4" in text and "Sign@3" not in text


def test_the_command_and_the_function_say_what_was_known_then(terminal, saved):
    options = "--as-known-then", "--threshold", "0.99"
    printed = terminal.json("query", saved(wear()), *FINDINGS, *options)
    for step in range(6):
        expected = forward_backward(step + 1, SIGNS)[1][step][0]
        assert printed["posteriors"][f"Wear@{step}"]["yes"] == pytest.approx(expected)
    findings = {"Sign@1": "no", "Sign@4": "yes"}
    found = jtdesk.series(jtdesk.compile(wear()), findings, as_known_then=True, threshold=0.99)
    assert found["posteriors"]["Wear@3"] == pytest.approx(printed["posteriors"]["Wear@3"])
    for (happened,) in (found["happened_by"], printed["happened_by"]):
        assert (happened["node"], happened["state"], happened["first_step"]) == (
            "Wear",
            "yes",
            None,
        )
        assert happened["probabilities"][0] == pytest.approx(0.3 * 0.1 + 0.7 * 0.02)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-e", "Sign=yes"], "“Sign” needs a step: write “Sign@0” to “Sign@5”."),
        (["-e", "Sign@6=yes"], "“Sign@6” is at no step of the model"),
        (["-e", "Duty@1=heavy"], "“Duty” is outside time"),
        (["--threshold", "50"], "from 0 to 1, not 50"),
        (["--as-known-then", "--mpe"], "does not go with"),
    ],
)
def test_mistakes_are_named(terminal, saved, arguments, message):
    assert message in terminal.refusal("query", saved(wear()), *arguments)


def test_a_model_without_time_has_no_series(terminal, model):
    assert "no steps of time" in terminal.refusal("query", model, "--as-known-then")
