"""Proposals, the matching that a model keeps, the fault found, and the web page's visits."""

import math
from dataclasses import replace

import pytest

import jtdesk
from jtdesk.files.cases.columns import FAULT, IDENTITY_HEADING, UNUSED, Corrections
from jtdesk.files.cases.kept_matching import Matching
from jtdesk.files.cases.personal_data import may_identify
from jtdesk.files.cases.preview import preview
from jtdesk.files.cases.reader import CaseFile
from jtdesk.model.case_rows import CaseRows, findings_of, uncertain_text
from jtdesk.model.identity import identity_of
from jtdesk.model.redundancy import redundant_causes
from tests.files.cases.test_reading import complaint, opened  # noqa: F401

YES_NO = ["yes", "no"]


def ward():
    build = jtdesk.Builder()
    for name in ["Smoker", "Hypertension", "Leg swelling", "Oedema", "Previous stroke", "Cancer"]:
        build.chance(name.replace(" ", "_"), YES_NO, title=name)
    build.chance("SOB", YES_NO, title="Shortness of breath")
    build.chance("Weight", intervals=[0, 60, 90, math.inf], unit="kg")
    build.chance("Sex", ["male", "female"])
    build.chance("Grade", ["stage 1", "stage 2", "high", "moderate"])
    build.chance("Pump_A", ["faulty", "working"], title="Pump A")
    return build.network()


def plant():
    """It stops if the fuse blows, the valve fails, or both pumps do. Scale blocks the valve."""
    build = jtdesk.Builder()
    for name in ("Fuse_blown", "Pump_A", "Pump_B", "Scale"):
        build.chance(name, YES_NO, table=[0.1, 0.9], cause="yes", title=name.replace("_", " "))
    rows = [[0.5, 0.1, 0.4], [0.9, 0.05, 0.05]]
    build.chance("Valve", ["ok", "leak", "jam"], ["Scale"], table=rows, cause=["leak", "jam"])
    build.chance("No_flow", YES_NO, ["Pump_A", "Pump_B"], logic="all")
    inputs, when = ["Fuse_blown", "Valve", "No_flow"], {"Valve": ["leak", "jam"]}
    build.chance("Stops", YES_NO, inputs, logic="any", when=when)
    build.chance("Heat", intervals=[0, 2, 2000])
    return build.network()


def told(file, **options):
    cases, network = CaseRows.joined(file.cases(**options)), file.network
    rows = [
        findings_of(network, states, cases.uncertain_findings(network, at))
        for at, states in enumerate(cases.states)
    ]
    return [
        {network.node(k).name: uncertain_text(each, network.node(k)) for k, each in row.items()}
        for row in rows
    ]


HEADINGS = {
    "Smoker": ["smoking_status", "Current smoker", "Smoker (Y/N)"],
    "Hypertension": ["HTN", "Hypertenison", "dxHypertension"],
    "Leg_swelling": ["Swelling of leg", "leg swell"],
    "Oedema": ["Edema"],
    "Previous_stroke": ["Hx of stroke", "priorStroke"],
    "Pump_A": ["pmp A"],
    "Weight": ["Wt (kg)", "wt_kg", "Weight on admission"],
    None: [
        *("Hypotension", "Arm swelling", "Stroke", "Family history of cancer", "Cancer date"),
        *("Non-smoker", "Pump B", "Pump", "Weight (lb)", "weight_lb", "Ward"),
    ],
}


def test_near_headings_are_proposed_and_other_things_are_not(opened):  # noqa: F811
    network = ward()
    for name, headings in HEADINGS.items():
        for heading in headings:
            cell = "70" if heading.lower().startswith("w") else "yes"
            shown = preview(opened(f"Sex,{heading}\nmale,{cell}\n", network))
            assert shown.proposed.columns == ({heading: network.by_name[name].key} if name else {})


def test_a_node_is_proposed_only_for_one_column_whose_values_fit(opened):  # noqa: F811
    text = "Sex,Smoker,Smoking,Cancer ward,Leg swell,Legs swelling\nmale,no,no,B4,no,no\n"
    assert not preview(opened(text, ward())).proposal_count


@pytest.mark.parametrize(
    ("heading", "proposed"),
    [
        ("Smoker", {"0": "no", "1.0": "yes", "-99": None, "Not recorded": None, "perhaps": ""}),
        ("Smoker", {"1": "", "2": "", "-": "", "Non-smoker": "no", "ja": "yes"}),
        ("Smoker (1=no; 2=yes)", {"1": "no", "2": "yes"}),
        ("Cancer", {"+": "yes", "-": "no", "POS": "yes", "Not detected": "no", "n.d.": None}),
        ("Sex", {"M": "male", "F": "female", "0": "", "1": ""}),
        ("Grade", {"Stage II": "stage 2", "moderete": "moderate", "very high": "", "stage 3": ""}),
        ("Pump A", {"0": "", "1": "", "workng": "working"}),
        ("Weight", {"not done": None, "-5": "", "heavy": ""}),
    ],
)
def test_usual_values_are_proposed_and_doubtful_ones_are_not(opened, heading, proposed):  # noqa: F811
    file = opened(f"SOB,{heading}\n" + "".join(f"no,{text}\n" for text in proposed), ward())
    shown = preview(file)
    node, found = shown.columns[1].node, shown.proposals(shown.columns[1])
    names = {text: key if key is None else node.state(key).name for text, key in found.items()}
    assert names == {text: name for text, name in proposed.items() if name != ""}
    assert not shown.is_usable
    assert len(file.nodes) == 1 or "state of" in complaint(file)


def test_a_bound_is_read_for_any_node_with_intervals(opened):  # noqa: F811
    assert told(opened("Weight\n<50\n>120 kg\n<90\n", ward())) == [
        {"Weight": "0 to 60"},
        {"Weight": "90 or more"},
        {"Weight": "0 to 60 or 60 to 90"},
    ]


def test_the_kept_matching_outlasts_renaming_and_gives_way_to_what_is_said(opened):  # noqa: F811
    matching = Matching().adding({"Raucher": 0, "Cancer": UNUSED, "Gone": 99}, {0: {"J": 0}})
    network = matching.kept_in(ward())
    assert "Raucher" not in network.case_matching
    smoker = network.nodes[0]
    renamed = replace(smoker, name="Tobacco", title="", states=smoker.states[::-1])
    network = replace(network, nodes=(renamed, *network.nodes[1:]))
    text = "Export of May\nRaucher,Cancer,Gone,Other\nJ,yes,1,no\n"
    assert told(file := opened(text, network)) == [{"Tobacco": "yes"}]
    assert "Not used, as was chosen for this model: “Cancer”." in file.notices()
    assert told(opened(text, network, columns={"Other": 0})) == [{"Tobacco": "no"}]
    assert told(opened(text, network, missing=("J",))) == [{}]


def test_the_kept_matching_holds_for_other_spellings_unless_they_differ(opened):  # noqa: F811
    values = {0: {"Rauchend": 0, "0": 1, "aabb": 0, "AABB": 1}}
    network = Matching().adding({"Raucher (j/n)": 0}, values).kept_in(ward())
    text = "RAUCHER (J/N),Sex\nRAUCHEND,\n0.0,\naabb,\nAABB,\n"
    assert [each["Smoker"] for each in told(opened(text, network))] == ["yes", "no", "yes", "no"]
    assert "“AaBb” is no state" in complaint(opened(text + "AaBb,\n", network))


@pytest.mark.parametrize(
    "text", ["[", "[]", '{"columns": {"a": []}}', '{"columns": {}, "values": {"0": {"a": {}}}}']
)
def test_a_damaged_matching_is_ignored(text):
    assert Matching.of(replace(ward(), case_matching=text)) == Matching()


def test_what_could_identify_someone():
    for text, count in ("Ann Lee", 4), ("7700123", 50), ("ann@lee.org", 9), ("3/2/1961", 7):
        assert may_identify(text, ward(), count)
    for text, count in ("R1", 1), ("heavy smoker", 1), ("-99999", 30), ("gelegentlich", 5):
        assert not may_identify(text, ward(), count)


def test_redundancy_is_read_off_tables_too():
    build = jtdesk.Builder(plant())
    for name in "ABCD":
        build.chance(name, ["working", "failed"], table=[0.9, 0.1], cause="failed")
    up, down = [1, 0], [0, 1]
    build.chance("Parallel", YES_NO, ["A", "B"], table=[[up, up], [up, down]])
    build.chance("Series", YES_NO, ["C", "D"], table=[[up, down], [down, down]])
    network = build.network()
    assert {network.node(k).name for k in redundant_causes(network)} == {
        *("Pump_A", "Pump_B", "A", "B")
    }


def test_the_fault_found_rules_out_only_causes_that_would_have_been_noticed(opened):  # noqa: F811
    text = "Found,Fuse blown\nfuse blown,\nJam,\nValve,\nPump A + Pump B,\n?,\nScale,yes\nn/a,no\n"
    file = opened(text + "Fuse_blown,no\n", plant(), columns={"Found": FAULT})
    assert told(file) == [
        {"Fuse_blown": "yes", "Scale": "no", "Valve": "ok"},
        {"Fuse_blown": "no", "Valve": "jam"},
        {"Fuse_blown": "no", "Valve": "leak or jam"},
        {"Fuse_blown": "no", "Pump_A": "yes", "Pump_B": "yes", "Scale": "no", "Valve": "ok"},
        {},
        {"Fuse_blown": "yes", "Scale": "yes"},
        {"Fuse_blown": "no"},
        {"Fuse_blown": "yes", "Scale": "no", "Valve": "ok"},
    ]
    assert file.notices()[0].endswith("own column in row 9.")
    asked = told(file, target=1)
    assert asked[:5] == [{"Pump_A": "no"}] * 3 + [{"Pump_A": "yes"}, {}]


def test_several_faults_may_have_names_that_hold_separators(opened):  # noqa: F811
    build = jtdesk.Builder()
    build.chance("Oil", ["low, and dark", "high", "ok"], cause=["low, and dark", "high"])
    build.chance("high", YES_NO, cause="yes")
    text = 'No,F\n1,"Oil = low, and dark + high"\n2,high; Oil: high\n'
    found = told(opened(text, build.network(), columns={"F": FAULT}))
    assert found == [{"Oil": state, "high": "yes"} for state in ("low, and dark", "high")]


def test_a_column_of_faults_is_proposed_by_its_values_and_is_no_header(opened):  # noqa: F811
    cells = "Fuse blown", "Pump A", "Scale", "blown fuse", "pump B failed", "NFF", "none", "Pump"
    text = "Nr,Befund,Stopped\n" + "".join(f"{at},{cell},Y\n" for at, cell in enumerate(cells))
    shown = preview(opened(text, plant()))
    assert shown.proposed.columns["Befund"] == FAULT
    assert shown.proposed.values[FAULT] == {
        **{"blown fuse": ((0, 0),), "pump B failed": ((2, 0),)},
        **{"NFF": None, "none": ()},
    }
    assert [value.text for value in shown.unmatched(shown.columns[1])] == ["Pump"]


def visits(identity, stops="yes"):
    return (
        "\ufeffVisit,jtdesk model,Stops,Heat,Fault found,Repairs that failed\r\n"
        f'2027-01-04,{identity},{stops},1.250,Valve = leak,"Scale, Pump_A"\r\n'
        f"2027-01-05,{identity},,,Fuse_blown,\r\n2027-01-06,{identity},no,,,\r\n"
    )


def test_visits_need_no_matching_and_ignore_that_of_other_files(opened):  # noqa: F811
    network = Matching().adding({"Heat": UNUSED}, {6: {"no": 0}}).kept_in(plant())
    file = opened(visits(identity_of(network)), network)
    assert told(file) == [
        {"Fuse_blown": "no", "Valve": "leak", "Stops": "yes", "Heat": "0 to 2"},
        {"Fuse_blown": "yes", "Scale": "no", "Valve": "ok"},
        {"Stops": "no"},
    ]
    assert not file.notices() and preview(file).is_usable
    assert "“halts” is no state" in complaint(
        opened(visits(identity_of(network), "halts"), network)
    )


def test_visits_of_another_model_are_used_only_on_purpose(opened):  # noqa: F811
    for network in (plant(), ward()):
        file = opened(visits("5eed", "ja"), network)
        assert "another model's page" in complaint(file) and "\n" not in complaint(file)
        assert preview(file).is_foreign and not preview(file).proposal_count
    path = opened(visits("5eed")).path
    assert len(told(CaseFile(path, plant(), Corrections({IDENTITY_HEADING: UNUSED})))) == 3
