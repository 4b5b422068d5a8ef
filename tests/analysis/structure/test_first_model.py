import numpy as np
import pytest

from jtdesk.analysis.data.roundest_number import roundest
from jtdesk.analysis.structure.first_model import first_model
from jtdesk.files.cases.reader import CaseFile
from jtdesk.files.native.codec import encode
from jtdesk.model.errors import FileError
from jtdesk.model.network import Network


def started(path, text):
    path.write_text(text, encoding="utf-8")
    return first_model(CaseFile(path, Network()))


def test_columns_become_nodes_and_nothing_identifying_does(tmp_path):
    random, lines = np.random.default_rng(0), ["Who;Nr;Seen;Ill;Grade;Heat (°C);Level;Site;Colour"]
    for at in range(200):
        is_ill = at % 4 == 0
        heat = f"{random.normal(37 + 2 * is_ill, 0.5):.1f}".replace(".", ",")
        level = "<10" if at % 9 == 0 else "not done" if at % 11 == 0 else random.integers(10, 900)
        ill, colour = (
            ("no", "N", "Yes", "y")[2 * is_ill + at % 8 // 4],
            ("red", "Red", "blue")[at % 3],
        )
        lines.append(
            f"Zed {at}x;{at};2026-01-0{at % 3 + 1};{ill};{at % 5};{heat};{level};A;{colour}"
        )
    model, notices = started(tmp_path / "a.csv", "\n".join(lines))
    states = {node.label: node.state_names for node in model.nodes}
    assert list(states) == ["Ill", "Grade", "Heat", "Level", "Colour"]
    assert (states["Ill"], states["Grade"]) == (("yes", "no"), ("0", "1", "2", "3", "4"))
    assert states["Heat"] == ("below 37", "37 to 37.8", "37.8 or more")
    assert len(states["Colour"]) == 2
    assert model.by_name["Heat"].unit == "°C" and [{*arc} for arc in model.arcs()] == [{0, 2}]
    assert model.table(0).probabilities[0, 0] == pytest.approx(0.25, abs=0.01)
    assert all(f"“{name}”" in " ".join(notices) for name in ("Who", "Nr", "Seen", "Site"))
    assert b"Zed" not in encode(model)
    # The model knows the file again without being told anything.
    (cases,) = CaseFile(tmp_path / "a.csv", model).cases()
    assert cases.states[[0, 11], 3].tolist() == [0, -1]


def test_people_are_left_out_and_usual_words_are_put_in_order(tmp_path):
    lines = ["Lives here,Nurse,Diagnosis,Sex,Pain,Oxygen"]
    for at in range(60):
        person, ill = (
            ("First Tenant", "Other Tenant")[at % 2],
            ("Heart Failure", "Acute Asthma")[at % 2],
        )
        sex, pain = ("F", "Female", "Male")[at % 3], ("severe", "none", "mild")[at % 3]
        lines.append(f"{person},{person[:2]},{ill},{sex},{pain},{80 + at % 20}%")
    model, notices = started(tmp_path / "a.csv", "\n".join(lines))
    states = {node.name: node.state_names for node in model.nodes}
    assert list(states) == ["Diagnosis", "Sex", "Pain", "Oxygen"] and b"Tenant" not in encode(model)
    assert (states["Sex"], states["Pain"]) == (("Female", "Male"), ("none", "mild", "severe"))
    assert model.by_name["Oxygen"].unit == "%" and len(states["Oxygen"]) == 3
    assert any(each.startswith("The words in “Diagnosis” became states") for each in notices)
    (cases,) = CaseFile(tmp_path / "a.csv", model).cases()
    assert cases.states[:3, 1].tolist() == [0, 0, 1] and (cases.states >= 0).all()


def test_a_file_without_a_usable_column_is_refused(tmp_path):
    with pytest.raises(FileError, match="no column that makes a node"):
        started(tmp_path / "a.csv", "Name,Ward\nAl,1\nBo,1\n")


@pytest.mark.parametrize(
    ("low", "high", "number"), [(0.118, 0.1234, 0.12), (-3, 7, 0), (240, 260, 250), (-38, -31, -35)]
)
def test_the_roundest_number(low, high, number):
    assert roundest(low, high) == number
