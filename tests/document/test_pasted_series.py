import pytest

import jtdesk
from jtdesk.document.evidence.pasted_series import read_pasted
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import summary
from tests.temporal import wear

build = jtdesk.Builder(wear())
build.number("Heat", "normal(50, 8)", unit="°C")
MODEL = build.network()
BOTH = {"Sign@1": "yes", "Heat@1": "50.5 °C", "Sign@2": None, "Heat@2": "61 °C"}


def read(text, selected=None):
    found = read_pasted(text, MODEL, 1, MODEL.by_name.get(selected)).changes
    nodes = {MODEL.node(at).name: (each, MODEL.node(at)) for at, each in found.items()}
    return {name: each and summary(each, node) for name, (each, node) in nodes.items()}


@pytest.mark.parametrize(
    "text",
    [
        "yes\n\nno\n",
        "YES\r\nn/a\r\n No \r\n\r\n",
        "TRUE\t\t0",
        "yes,,no",
        "\ufeffsign\nyes\n\nno",
        "Sign\tyes\t\tno\n",
        "1\tyes\n2\t\n3\tno",
        "Month\tSeen\n3\tno\n1\tyes\n2\t\n",
    ],
)
def test_one_node(text):
    assert read(text, "Sign") == {"Sign@1": "yes", "Sign@2": None, "Sign@3": "no"}


def test_a_column_of_numbers_has_decimal_commas():
    assert read("50,5\n61,25", "Heat") == {"Heat@1": "50.5 °C", "Heat@2": "61.25 °C"}


@pytest.mark.parametrize(
    "text",
    [
        "Sign\tHeat\nyes\t50,5\n\t61\n",
        "Log\n\nMonths\tsign\tHeat (°C)\tNotes\n1\tYes\t50.5\tloud\n\n2\t\t61\n",
        "step;Sign;Heat\nmonth 1;yes;50,5\nmonth 2;;61",
        'Sign,Heat\nyes,"50,5"\n,61',
        "Sign\tyes\t\nHeat\t50.5\t61",
        "month\t1\t2\nSign\tyes\t\nHeat\t50.5\t61",
    ],
)
def test_a_table(text):
    assert read(text) == BOTH


def test_a_node_outside_time_has_one_finding():
    assert read("Duty\tSign\nheavy\tno\n\tno")["Duty"] == "heavy"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Sign\nyes\nperhaps", "Row 3, column 1 of what you pasted: “perhaps” cannot be read"),
        ("Sign\tyes\tperhaps", "Row 1, column 3"),
        ("yes\nno", "Select one node"),
        ("month\tSign\n1\tyes\n1\tno", "“1” comes twice"),
        ("month\tSign\n-1\tyes", "“-1” is no step"),
        ("Week\tSign\n0\tyes\n4\tno", "give them the heading “month”"),
        ("Sign\tsign\nyes\tno", "“sign” comes twice"),
        ("Duty\nheavy\nlight", "outside time"),
        ("Sign\n" + "yes\n" * 10_010, "at most 10,000 steps"),
        ("Sign\n", "no findings"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(JtdeskError, match=message):
        read(text)
