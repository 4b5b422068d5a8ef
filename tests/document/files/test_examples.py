import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from jtdesk.analysis.diagnosis.causes import marked_causes
from jtdesk.cli.main import jtdesk
from jtdesk.files.examples import EXAMPLES
from jtdesk.model.numeric_states import is_numeric
from jtdesk.model.recipes.deterministic import Deterministic
from tests.networks import enumerate_beliefs

ROOT = Path(__file__).parents[3]
BY_NAME = {example.name: example for example in EXAMPLES}


def test_the_shipped_files_agree_with_their_source():
    paths = runpy.run_path(str(ROOT / "examples" / "write_files.py"))["SOURCES"]
    sources = {path.stem: runpy.run_path(str(path))["network"] for path in paths}
    shipped = {path.stem for path in (ROOT / "resources" / "examples").iterdir()}
    assert sources.keys() == BY_NAME.keys() == shipped
    for name, example in BY_NAME.items():
        network = example.load()
        assert network == sources[name], "run examples/write_files.py"
        assert network.title == example.title
        assert network.diagram.positions.keys() == {n.key for n in network.nodes if not n.clone}


def test_asia():
    network = BY_NAME["asia"].load()
    beliefs, chance = enumerate_beliefs(network, {"Smoker": "yes", "Short_of_breath": "yes"})
    assert round(chance, 3) == 0.276
    assert {node.title: round(100 * beliefs[node.name]["yes"], 1) for node in network.nodes} == {
        "Visit to Asia": 1.0,
        "Smoker": 100,
        "Tuberculosis": 1.5,
        "Lung cancer": 14.8,
        "Bronchitis": 88.0,
        "TB or cancer": 16.2,
        "Abnormal X-ray": 20.1,
        "Short of breath": 100,
    }
    causes = [node.title for node in network.nodes if node.states[0].is_cause]
    assert causes == ["Tuberculosis", "Lung cancer", "Bronchitis"]
    assert sum(node.check is not None for node in network.nodes) == 4
    assert isinstance(network.by_name["TB_or_cancer"].definition, Deterministic)


def test_clinic():
    beliefs, _ = enumerate_beliefs(BY_NAME["clinic"].load(), {"Abnormal_X_ray": "yes"})
    assert beliefs["Lung_cancer"]["yes"] == pytest.approx(0.0965877, abs=5e-8)


@pytest.mark.parametrize("name", ["pump", "chest"])
def test_a_realistic_example_is_complete_and_meets_its_expectations(name):
    network = BY_NAME[name].load()
    assert 25 <= len(network.nodes) <= 40 and len(marked_causes(network)) >= 7
    assert all(n.check.cost and n.check.question for n in network.nodes if n.check)
    assert len({type(node.definition) for node in network.nodes}) >= 4
    assert any(map(is_numeric, network.nodes))
    assert network.diagram.group_of.keys() == network.index.keys()
    assert "illustrative" in network.description and "illustrative" in network.diagram.notes[0].text
    assert len(network.cases) >= 5 and all(case.expectations for case in network.cases)
    path = ROOT / "resources" / "examples" / f"{name}.jtdesk"
    result = CliRunner().invoke(jtdesk, ["check", str(path)])
    assert result.exit_code == 0 and "No problems found" in result.output
