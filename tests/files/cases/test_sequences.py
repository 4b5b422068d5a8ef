"""Case files for a model with time."""

import pytest

from jtdesk.files.cases.named_corrections import corrected_file
from jtdesk.files.cases.preview import preview
from jtdesk.model.case_rows import CaseRows, findings_of, uncertain_text
from jtdesk.model.errors import FileError
from tests.temporal import wear

RIGHT = [
    {"Duty": "heavy", "Sign@0": "no", "Sign@2": "yes"},
    {"Sign@0": "yes", "Sign@1": "yes (0.8) or no (0.2)"},
]
ROWS = 'A,{2},,yes\nB,{1},,"{{yes 0.8, no 0.2}}"\nA,{0},heavy,no\nB,{0},,yes'
LONG = "machine,month,Duty,Sign\n" + ROWS
WIDE = 'no,heavy,,yes\nyes,,"{yes 0.8, no 0.2}",'


def opened(tmp_path, text, **options):
    (tmp_path / "c.csv").write_text(text)
    return corrected_file(tmp_path / "c.csv", wear(4), **options)


def read(file):
    cases, network = CaseRows.joined(file.cases()), file.network
    rows = (
        findings_of(network, row, cases.uncertain_findings(network, at))
        for at, row in enumerate(cases.states)
    )
    node = network.node
    return [{node(k).name: uncertain_text(f, node(k)) for k, f in row.items()} for row in rows]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (LONG.format(0, 1, 2), {}),
        (LONG.format(1, 2, 3), {}),
        (LONG.format(2019, 2020, 2021), {}),
        (LONG.format("Month 0", "1.0", 2), {}),
        (LONG.format(3, 4, 5), {"first_step": "3"}),
        (LONG.format(0, 1, 2).replace("B,0", "B,7").replace("B,1", "B,8"), {"first_step": "each"}),
        ("Patient ID,Step,duty,sign\n" + ROWS.format(0, 1, 2), {}),
        ("who,when,Duty,Sign\n" + ROWS.format(0, 1, 2), {"step": "when"}),
        (LONG.format(0, 1, 2).replace(",no\n", ",0\n"), {"value": [("Sign", "0", "no")]}),
        ("Sign@0,Duty,Sign@1,Sign@2\n" + WIDE, {}),
        ("Sign (month 0),Duty,sign_1,Sign t2\n" + WIDE, {}),
        ("Sign 2019,Duty,Sign 2020,Sign 2021\n" + WIDE, {"first_step": 2019}),
    ],
)
def test_the_ways_of_keeping_sequences(tmp_path, text, options):
    file = opened(tmp_path, text, **options)
    assert read(file) == RIGHT
    assert (preview(file).case_count, preview(file).is_usable) == (2, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Duty,Sign\nheavy,yes", "no column gives the month"),
        ("machine,year,Sign\nA,0,yes", "no column gives the month"),
        ("Sign@0,Wear\nyes,no", "does not say which month"),
        ("Sign@3,Sign@4\nyes,no", "is for month 4, but the model runs from month 0 to 3"),
        ("Sign@9\nyes", "is for month 9"),
        (LONG.format(0, 1, 6), "past the model's 4 steps. All rows need 7 steps"),
        (LONG.format(0, 1, 0), "“0” is there twice, for the same “machine”"),
        (LONG.format(0, 1.5, 2), "“1.5” is not the number of a month"),
        (LONG.format(0, "2020-01-01", 2), "is not the number of a month"),
        (LONG.format(0, "", 2), "A blank is not the number"),
        (LONG.format(2, 3, 4), "Say which is the first step"),
        ("machine,month,Sign\nA,2019,no\nA,2020,no\nB,2020,no", "Say which is the first step"),
        (LONG.format(0, 1, 2) + "\nA,1,light,no", "“A” has two values of “Duty”"),
        (LONG.format(0, 1, 2) + "\n,3,heavy,no", "does not say whose row"),
        ("month,Sign\n0,yes\n0,no", "no column says whose rows"),
        ("id,month,Sign\n1,0,yes\n2,1,no", "has one row only"),
        ("a,b,month,Sign\nA,x,0,yes", "Say which column names the machine"),
    ],
)
def test_what_cannot_be_read_names_its_cause(tmp_path, text, cause):
    with pytest.raises(FileError, match=cause):
        read(opened(tmp_path, text))
    assert cause in preview(opened(tmp_path, text)).problems[0]
