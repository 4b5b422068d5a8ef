"""Decisions and utilities, against others' answers, pyAgrum's solver and sums done by hand."""

import json

import numpy as np
import pytest
from pyagrum import influence_diagram

from jtdesk import Builder
from jtdesk.engine.engine import compile_network
from jtdesk.files.formats.catalogue import read_foreign
from jtdesk.model.decisions.terms import aligned, joint, utility_rows, utility_terms
from jtdesk.model.errors import FileError
from jtdesk.model.node import NodeKind
from jtdesk.model.unrolling import unroll
from tests.files.formats.files import export, read_text, round_trip
from tests.shared_data import SHARED, needs_shared

KINDS = SHARED / "kinds"
ANSWERS = json.loads((KINDS / "expected.json").read_bytes()) if KINDS.is_dir() else {}
DIAGRAMS = {
    name.removeprefix("decisions/"): answer
    for name, answer in ANSWERS.items()
    if name.startswith("decisions/")
}
WRITTEN = [".xdsl", ".dne", ".net", ".xmlbif"]


def best_by_pyagrum(folder, network):
    """It forgets whatever has no arc, and only adds utilities."""
    path = export(folder, network, ".bifxml")[0]
    engine = influence_diagram.ShaferShenoyLIMIDInference(influence_diagram.loadID(str(path)))
    engine.makeInference()
    return engine.MEU()["mean"]


def total(network, *names):
    """With an axis for each of these nodes."""
    keys = [network.by_name[name].key for name in names]
    return aligned(joint(utility_terms(network), "total"), keys)


def rows(network, name):
    return utility_rows(network, network.by_name[name].key).tolist()


def parents(network, name):
    return {network.node(key).name for key in network.by_name[name].parents}


@needs_shared
@pytest.mark.parametrize(
    # pyAgrum is wrong on two, and the other is a million cells as a table.
    "name",
    sorted(DIAGRAMS.keys() - {"puterman_mdp.dne", "robot_tracking_plate.xdsl", "mau_project.xdsl"}),
)
def test_pyagrum_solves_an_export_to_the_expected_utility(tmp_path, name):
    network = read_foreign(KINDS / "decisions" / name)[0]
    expected = DIAGRAMS[name]["expected_utility"]
    assert best_by_pyagrum(tmp_path, network) == pytest.approx(expected, rel=1e-6)


def assert_answer(network, answer):
    network = unroll(network)
    strategy = compile_network(network).decide({})
    assert strategy.expected_utility == pytest.approx(answer["expected_utility"], rel=1e-6)
    if "options" in answer:
        options = strategy.options[strategy.order[0]].utilities
        assert options == pytest.approx(answer["options"], rel=1e-6)
    return [network.node(key).name for key in strategy.order]


@needs_shared
@pytest.mark.parametrize("name", DIAGRAMS)
def test_a_real_diagram_gives_its_expected_utility(name):
    network, answer = read_foreign(KINDS / "decisions" / name)[0], DIAGRAMS[name]
    assert assert_answer(network, answer) == answer.get("decision_order", [])


@needs_shared
@pytest.mark.parametrize("suffix", WRITTEN)
@pytest.mark.parametrize("name", ["car_buyer.dne", "cea_two_therapies.pgmx", "puterman_mdp.dne"])
def test_a_real_diagram_keeps_its_answer_in_each_format(tmp_path, name, suffix):
    network = read_foreign(KINDS / "decisions" / name)[0]
    assert_answer(round_trip(tmp_path, network, suffix)[0], DIAGRAMS[name])


COST, GAIN = np.array([3.0, 1.0]), np.array([[8.0, 2.0, 5.0], [0.5, 7.0, 4.0]])


def repair(formula=None, cost=COST):
    build = Builder()
    build.chance("Wear", ["none", "some", "bad"], table=[0.5, 0.3, 0.2])
    build.decision("Act", ["mend", "wait"])
    build.utility("Cost", ["Act"], list(cost))
    build.utility("Gain", ["Act", "Wear"], GAIN.tolist())
    if formula:
        build.utility("Worth", ["Cost", "Gain"], formula=formula)
    return build.network()


@pytest.mark.parametrize("suffix", WRITTEN)
@pytest.mark.parametrize(
    ("formula", "expected", "tag"),
    [
        ("2 * (Gain - Cost / 4)", 2 * GAIN - COST[:, None] / 2, "<weights>-0.5 2.0</weights>"),
        ("Gain - Cost + 7", GAIN - COST[:, None] + 7, "<expression>Gain - Cost + 7<"),
        ("Gain ^ 2 * Cost", GAIN**2 * COST[:, None], "<maux"),
        ("if Gain > 4 then Cost else -Gain", np.where(GAIN > 4, COST[:, None], -GAIN), "If("),
    ],
)
def test_combined_utilities_keep_their_total(tmp_path, suffix, formula, expected, tag):
    path, notices = export(tmp_path, repair(formula), suffix)
    network = read_foreign(path)[0]
    np.testing.assert_allclose(total(network, "Act", "Wear"), expected)
    assert (tag in path.read_text()) == (suffix == ".xdsl") == ("add up" not in notices)
    best = (expected @ [0.5, 0.3, 0.2]).max()
    assert best_by_pyagrum(tmp_path, network) == pytest.approx(best)


@pytest.mark.parametrize("suffix", WRITTEN)
def test_what_is_forbidden_stays_so_under_a_negative_weight(tmp_path, suffix):
    network, notices = round_trip(tmp_path, repair("Gain - Cost", [-np.inf, 1.0]), suffix)
    assert best_by_pyagrum(tmp_path, network) == pytest.approx(GAIN[1] @ [0.5, 0.3, 0.2] - 1)
    assert np.isinf(total(network, "Act", "Wear")[0]).all() == (suffix == ".dne")
    assert ("Forbidden outcomes" in notices) == (suffix != ".dne")


@pytest.mark.parametrize("suffix", WRITTEN)
def test_nothing_is_forgotten_in_the_other_program(tmp_path, suffix):
    build = Builder()
    build.chance("Coin", ["heads", "tails"], table=[0.5, 0.5])
    build.decision("Look", ["yes", "no"], ["Coin"])
    build.chance("Delay", ["short", "long"], ["Look"], table=[[0.5, 0.5], [0.5, 0.5]])
    build.decision("Call", ["heads", "tails"], ["Delay"])
    build.utility("Prize", ["Call", "Coin"], [[1, 0], [0, 1]])
    network, notices = round_trip(tmp_path, build.network(), suffix)
    assert best_by_pyagrum(tmp_path, network) == pytest.approx(1)
    needs_arcs = suffix != ".xdsl"
    assert parents(network, "Call") == ({"Delay", "Look", "Coin"} if needs_arcs else {"Delay"})
    assert ("Arcs were added" in notices) == needs_arcs


@pytest.mark.parametrize("suffix", [".bif", ".dsc", ".uai"])
def test_a_format_without_decisions_refuses_them(tmp_path, suffix):
    with pytest.raises(FileError, match=r"“Act” is a decision, which .* as \.xdsl"):
        export(tmp_path, repair(), suffix)


def test_netica_has_marks_equations_and_constants_in_utilities(tmp_path):
    network, notices = read_text(
        tmp_path,
        """bnet n {
        node Price { kind = CONSTANT; discrete = FALSE; value = 12; };
        node Act { kind = DECISION; states = (go, stay, run); parents = (); functable = (stay); };
        node U { kind = UTILITY; discrete = FALSE; parents = (Act);
                 functable = (@undef, @imposs, -1e23); };
        node V { kind = UTILITY; discrete = FALSE; parents = (Act);
                 equation = "V (Act) = Act == go ? -Price : 2"; };
        node W { kind = UTILITY; discrete = FALSE; parents = (Act); };
        };""",
    )
    np.testing.assert_array_equal(rows(network, "U"), [np.nan, -np.inf, -1e23])
    assert rows(network, "V") == [-12, 2, 2] and network.parameters[0].name == "Price"
    assert "unfilled in: “U”" in notices and "unfilled: “W”" in notices


def test_hugin_has_expressions_in_utilities(tmp_path):
    network, _ = read_text(
        tmp_path,
        """decision Act { states = ("go" "stay"); }
        node N { states = ("" ""); subtype = number; state_values = (2 5); }
        utility U { }
        potential (N) { data = (1 1); }
        potential (U | N Act) { model_nodes = (Act); model_data = (10 * N, -N); }""",
    )
    assert rows(network, "U") == [20, -2, 50, -5]


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ('<utility id="U"><utilities>1 2</utilities></utility>', "has 2 numbers, but needs 1"),
        ('<utility id="U"><utilities>nan</utilities></utility>', "is not a number"),
        (
            '<utility id="U"/><mau id="M"><parents>U</parents><weights>1 2</weights></mau>',
            "weight for each of its parents",
        ),
        (
            '<utility id="U"/><decision id="D"><state id="a"/><parents>U</parents></decision>',
            "only to another utility",
        ),
    ],
)
def test_a_broken_utility_gives_its_line_and_cause(tmp_path, nodes, cause):
    with pytest.raises(FileError, match=f"line 2: .*{cause}"):
        read_text(tmp_path, f"<smile><nodes>\n{nodes}</nodes></smile>")


def test_genie_may_weigh_more_utilities_than_a_formula_nests_deep(tmp_path):
    names = [f"U{at}" for at in range(150)]
    nodes = "".join(f'<utility id="{name}"><utilities>2</utilities></utility>' for name in names)
    nodes += f'<mau id="M"><parents>{" ".join(names)}</parents><weights>{"3 -1 " * 75}</weights>'
    assert total(read_text(tmp_path, f"<smile><nodes>{nodes}</mau></nodes></smile>")[0]) == 300


def listed(*names):
    return "".join(f'<Variable name="{name}"/>' for name in names)


def potential(kind, names, body="", more=""):
    variables = f"<Variables>{listed(*names)}</Variables>"
    return f'<Potential type="{kind}" {more}>{variables}{body}</Potential>'


def exact(names, values):
    return potential("UnivariateDistr", names, f"<Values>{values}</Values>", 'distribution="Exact"')


def open_markov(folder, roles, links, potentials, after=""):
    """Nodes are named by one letter. U, V and W are numbers, each with a criterion of its own."""
    states = '<States><State name="no"/><State name="yes"/></States>'
    variables = "".join(
        f'<Variable name="{name}" role="{role}" type="numeric"><Criterion name="{name}"/>'
        "</Variable>"
        if name in "UVW"
        else f'<Variable name="{name}" role="{role}">{states}</Variable>'
        for name, role in roles.items()
    )
    arcs = "".join(f'<Link directed="true">{listed(*link)}</Link>' for link in links.split())
    return read_text(
        folder,
        f'<ProbModelXML><ProbNet type="InfluenceDiagram"><Variables>{variables}</Variables>'
        f"<Links>{arcs}</Links><Potentials>{potentials}</Potentials></ProbNet>{after}"
        "</ProbModelXML>",
    )


def test_open_markov_multiplies_a_tree_and_a_table(tmp_path):
    branches = "".join(
        f'<Branch><States><State name="{state}"/></States>{leaf}</Branch>'
        for state, leaf in (("yes", exact("UE", "2 3")), ("no", exact("U", "5")))
    )
    tree = potential("Tree/ADD", "UDE", f'<TopVariable name="D"/><Branches>{branches}</Branches>')
    network, _ = open_markov(
        tmp_path,
        {"D": "decision", "E": "decision", "U": "chance", "V": "utility", "W": "utility"},
        "DE DU EU DV EV UW VW",
        tree + exact("VDE", "1 10 100 1000") + potential("Product", "WUV"),
    )
    assert total(network, "D", "E").tolist() == [[5, 500], [20, 3000]]


def test_an_imposed_policy_makes_a_chance_node_that_is_remembered(tmp_path):
    policy = potential("Table", "D", "<Values>0 1</Values>")
    network, notices = open_markov(
        tmp_path,
        {"C": "chance", "D": "decision", "E": "decision", "U": "utility"},
        "CD DE CU EU",
        potential("Table", "C", "<Values>0.5 0.5</Values>") + exact("UCE", "1 0 0 1"),
        f"<Policies>{policy}</Policies>",
    )
    imposed = network.by_name["D"]
    assert imposed.kind is NodeKind.CHANCE and "imposes became chance nodes: “D”" in notices
    assert network.table(imposed.key).probabilities.tolist() == [[0, 1]]
    assert best_by_pyagrum(tmp_path, network) == pytest.approx(1)


def test_a_cost_without_a_scale_is_never_counted_as_a_gain(tmp_path):
    network, notices = open_markov(
        tmp_path,
        {"D": "decision", "U": "utility", "V": "utility"},
        "DU DV",
        exact("UD", "0 900") + exact("VD", "1 2"),
        "<InferenceOptions><MulticriteriaOptions><SelectedAnalysisType>COST_EFFECTIVENESS"
        "</SelectedAnalysisType><CostEffectiveness><CE_Criteria>"
        '<CE_Criterion Criterion="U" Value="Cost"/></CE_Criteria></CostEffectiveness>'
        "</MulticriteriaOptions></InferenceOptions>",
    )
    (node,) = network.final_utilities
    assert node.definition.text(network.family(node.key)) == "- U + Willingness to pay * V"
    assert node.definition.problem and "Willingness to pay" in notices
