"""Real files that other tools saved."""

import gzip
import json

import numpy as np
import pytest

import jtdesk
from jtdesk.files.formats.catalogue import read_foreign
from jtdesk.model.errors import FileError
from jtdesk.model.recipes.noisy_max import NoisyMax
from tests.shared_data import SHARED, needs_shared

pytestmark = needs_shared

FILES = SHARED / "files"
EXPECTED = json.loads((FILES / "expected.json").read_bytes()) if FILES.is_dir() else {}
# Its one missing table is worked out from an expression, and has a test of its own.
EXPECTED.pop("net/headache_class.net", None)
# The expected causes of refusal that are not the word for a kind of node.
WORDS = {"parent_without_states": "disconnected"}


def named(outcome):
    return [name for name, entry in EXPECTED.items() if entry["outcome"] == outcome]


@pytest.mark.parametrize("name", named("answers"))
def test_answers(name):
    entry, (network, _) = EXPECTED[name], read_foreign(FILES / name)
    findings = {node: str(state) for node, state in entry.get("findings_by_position", {}).items()}
    if findings:
        saved = network.cases[0].findings
        assert {str(key): str(finding.state) for key, finding in saved.items()} == findings
    if "names" in entry:
        assert list(network.by_name) == entry["names"]
    beliefs = jtdesk.compile(network, triangulation="quick").infer(findings)
    found = [share for node in network.nodes for share in beliefs[node.name].values()]
    np.testing.assert_allclose(found, np.concatenate(entry["marginals"]), atol=1e-5, rtol=0)


@pytest.mark.parametrize("name", named("opens"))
def test_opens(name):
    assert len(read_foreign(FILES / name)[0].nodes) == EXPECTED[name]["nodes"]


@pytest.mark.parametrize("name", named("reported"))
def test_reported(name):
    network, notices = read_foreign(FILES / name)
    unfilled = next(node for node in network.nodes if node.definition.is_provisional)
    assert any("unfilled" in notice and f"“{unfilled.name}”" in notice for notice in notices)


@pytest.mark.parametrize("name", named("refused"))
def test_refused(name):
    with pytest.raises(FileError, match=r"line \d+: .*“\w+” is an? .* node") as caught:
        read_foreign(FILES / name)
    assert all(WORDS.get(why, why) in str(caught.value) for why in EXPECTED[name]["why"])


def test_a_gate_expands_as_genie_expands_it():
    gate, table = (
        read_foreign(FILES / f"xdsl/cancer_or{end}.xdsl")[0] for end in ("", "_expanded")
    )
    assert isinstance(gate.nodes[-1].definition, NoisyMax)
    np.testing.assert_allclose(gate.table(4).probabilities, table.table(4).probabilities, atol=1e-9)


@pytest.mark.parametrize("name", ["child", "hailfinder", "pathfinder"])
def test_repository_networks(name):
    network, notices = read_foreign(SHARED / f"networks/{name}.bif.gz")
    answers = json.loads(
        gzip.decompress((SHARED / f"networks/{name}.answers.json.gz").read_bytes())
    )
    case = (answers["cases"] if isinstance(answers, dict) else answers)[-1]
    beliefs = jtdesk.compile(network, triangulation="quick").infer(case["findings"])
    assert not notices
    assert beliefs.log_evidence == pytest.approx(case["log_evidence"], abs=1e-9)
