"""Netica's and HUGIN's notation, and Excel's habits, against values worked out by hand."""

import csv
import math
from dataclasses import replace

import numpy as np
import pytest
import xlsxwriter

from jtdesk.analysis.data.learning import learn
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.data.result_files import write_batch, write_cases
from jtdesk.analysis.data.validation import validate
from jtdesk.engine.case_runner import CaseRunner
from jtdesk.files.cases import data_rows
from jtdesk.files.cases.columns import UNUSED, Corrections
from jtdesk.files.cases.mismatches import MismatchError
from jtdesk.files.cases.reader import CaseFile
from jtdesk.files.cases.writers import SUFFIXES
from jtdesk.inference.compiler import Compiler
from jtdesk.inference.methods.relevant_trees import RelevantTrees
from jtdesk.inference.queries.case_by_case import CaseByCase
from jtdesk.lowering.lower import lower
from jtdesk.model.case_rows import CaseRows
from jtdesk.model.edits.families import with_nodes
from tests.networks import build, joint, yes_no


def oven():
    network = build(
        ("Heat", ("low", "mid", "very high"), [], [[0.5, 0.3, 0.2]]),
        (
            "Crust",
            ("pale", "gold", "dark"),
            ["Heat"],
            [[6, 3, 1], [2, 6, 2], [1, 2, 7]] / np.array(10),
        ),
        yes_no("Sold", ["Crust"], 0.4, 0.9, 0.1),
    )
    heat, edges = network.nodes[0], [(0, 100), (100, 200), (200, math.inf)]
    states = tuple(replace(s, interval=each) for s, each in zip(heat.states, edges, strict=True))
    return with_nodes(network, [replace(heat, states=states)])


@pytest.fixture
def opened(tmp_path):
    def opened(text, name="a.cas", network=None, **corrections):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return CaseFile(tmp_path / name, network or oven(), Corrections(**corrections))

    return opened


def read(file):
    return CaseRows.joined(file.cases())


@pytest.mark.parametrize(
    "text",
    [
        "Heat\t\tCrust\tSold\n250\tgold\t\tyes\n*\t\t\tdark\tno\n",
        "Heat\tCrust\tSold\n250\t\tgold\t\tyes\n\t* \t dark\tno\t\n",
        'Heat\tCrust\tSold\n"very high" gold\t\tyes\n* dark no\n',
        'Heat  Crust\tSold\r\n  "very high"\tgold  yes\r\n*\tdark\tno',
        "Heat\tCrust\tSold\nvery high\tgold\tyes\n\tdark\tno\n",
        "/* baked\n in May */\nHeat, Crust, Sold\n#2, #1, #0 // good\n*, {dark}, ~{yes}\n",
    ],
)
def test_any_run_of_tabs_and_spaces_separates(opened, text):
    assert read(opened(text)).states.tolist() == [[2, 1, 0], [-1, 2, 1]]


def test_a_short_row_between_runs_of_tabs_is_refused(opened):
    with pytest.raises(MismatchError, match="row 3: The cells do not line up"):
        read(opened("Heat\t\tCrust\tSold\n5\tgold\tyes\n5\t\tgold\n5\tgold\tno\n"))


@pytest.mark.parametrize(
    ("cell", "likelihoods"),
    [
        ("{low, mid}", [1, 1, 0]),
        ('{#0,"very high"}', [1, 0, 1]),
        ("{5, 7, 250}", [1, 0, 1]),
        ("~{mid}", [1, 0, 1]),
        ("{low 0.8, very high .2}", [0.8, 0, 0.2]),
        ("{low 4, mid 1}", [1, 0.25, 0]),
        ("~{mid 0.3}", [1, 0.3, 1]),
        ("[0, 200]", [1, 1, 0]),
        ("[75,150]", [0.25, 0.5, 0]),
        ("[150, 225]", [0, 0.5, 0.25]),
        ("[mid, #2]", [0, 1, 1]),
        (">150", [0, 0.5, 1]),
        ("<mid", [1, 1, 0]),
        ("{[0, 50] 0.4, >200 0.6}", [0.2, 0, 0.6]),
    ],
)
def test_uncertain_values(opened, cell, likelihoods):
    for separator in "\t ,":
        cases = read(opened(f"Heat{separator}Sold\n{cell}{separator}no\n[7, 7]{separator}no\n"))
        assert cases.states.tolist() == [[-1, -1, 1], [0, -1, 1]]
        assert cases.likelihoods[0] == pytest.approx(np.array([likelihoods, [1, 1, 1]]))


@pytest.mark.parametrize(
    "cell",
    [
        "#3",
        "{}",
        "{low, hot}",
        "{low -1}",
        "{low 0}",
        "{low .2, low .3}",
        "[9, 1]",
        "[-9, -1]",
        "{*}",
    ],
)
def test_what_is_no_uncertain_value_is_refused(opened, cell):
    with pytest.raises(MismatchError, match="row 2, column A"):
        read(opened(f"Heat\tSold\n{cell}\tno\n"))


def test_a_hash_counts_and_picks_states_only_in_a_tools_file(opened):
    cases = read(opened("#,Crust\n90,#2\n10,N/A\n", "a.dat"))
    assert (cases.weights.tolist(), cases.states[:, 1].tolist()) == ([90, 10], [2, -1])
    assert read(opened("#,Crust\n1,gold\n2,gold\n", "a.csv")).weights.tolist() == [1, 1]
    with pytest.raises(MismatchError, match="“#2” is no state"):
        read(opened("Crust\n#2\n", "a.csv"))


UNCERTAIN = (
    "NumCases Heat Crust Sold\n3 [0,200] * no\n2 >150 * no\n1 #0 dark yes\n"
    "4 * {pale .2, dark .6} yes\n5 * * {yes .9, no .1}\n"
)
COUNTS = [3, 2, 1, 4, 5]
ANY = [1, 1, 1]
FINDINGS = [
    ([1, 1, 0], ANY, [0, 1]),
    ([0, 0.5, 1], ANY, [0, 1]),
    ([1, 0, 0], [0, 0, 1], [1, 0]),
    (ANY, [0.2, 0, 0.6], [1, 0]),
    (ANY, ANY, [0.9, 0.1]),
]


def posteriors(network, hide_sold=False):
    found = [
        np.einsum("hcs,h,c,s->hcs", joint(network), heat, crust, [1, 1] if hide_sold else sold)
        for heat, crust, sold in FINDINGS
    ]
    return np.array([each / each.sum() for each in found])


@pytest.mark.parametrize("is_case_by_case", [False, True])
def test_both_runners_weigh_likelihoods(opened, is_case_by_case):
    cases, runner, right = read(opened(UNCERTAIN)), CaseRunner(oven(), True), posteriors(oven())
    if is_case_by_case:
        runner.method = CaseByCase(RelevantTrees(lower(oven()).graph, Compiler("quick", 1e9), 0))
    beliefs, _ = runner.posteriors(cases.states, [1], likelihoods=cases.likelihoods)
    assert beliefs == pytest.approx(right.sum(axis=(1, 3)))
    counted = runner.count(
        cases.states, cases.weights, cases.has_finding(oven()) | True, likelihoods=cases.likelihoods
    )
    assert counted.counts[0][0] == pytest.approx(COUNTS @ right.sum(axis=(2, 3)))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_batch_weighs_them_and_its_results_can_be_read_again(opened, tmp_path, suffix):
    write_batch(opened(UNCERTAIN), [2], first := tmp_path / f"first{suffix}")
    write_batch(CaseFile(first, oven()), [2], tmp_path / "second.csv")
    with (tmp_path / "second.csv").open(encoding="utf-8-sig") as file:
        beliefs = [float(row["P(Sold=yes)"]) for row in csv.DictReader(file)]
    assert beliefs == pytest.approx(posteriors(oven(), True).sum(axis=(1, 2))[:, 0])


def test_validation_weighs_them_and_leaves_out_an_uncertain_truth(opened):
    result = validate(oven(), opened(UNCERTAIN).cases(), 2)
    right = posteriors(oven(), True).sum(axis=(1, 2))
    assert {miss.row: miss.beliefs[0] for miss in result.misses} == pytest.approx(
        {2: right[0, 0], 4: right[2, 0], 5: right[3, 0]}
    )
    assert result.notices == ["Left out, as “Sold” is missing or uncertain: row 6."]


@pytest.mark.parametrize("cells_per_block", [20, 1000])
def test_learning_ends_where_the_expected_counts_give_the_same_table(
    opened, monkeypatch, cells_per_block
):
    monkeypatch.setattr(data_rows, "_CELLS_PER_BLOCK", cells_per_block)
    network = oven()
    learned = learn(network, opened(UNCERTAIN).cases(), LearningSettings([1, 2], 2)).applied_to(
        network
    )
    counts = COUNTS @ posteriors(learned).sum(axis=(2, 3)) + 2 * np.array([0.5, 0.3, 0.2])
    assert learned.table(0).probabilities[0] == pytest.approx(counts / 17, abs=1e-4)


def test_a_cell_under_no_heading_is_told(opened, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([["Crust", "Sold"], ["gold", "no"], ["gold", "no", "burnt?"]]):
            sheet.write_row(at, 0, row)
    text = "Crust,Sold,\ngold,no,\ngold,no,burnt?\n"
    for file in (CaseFile(tmp_path / "a.xlsx", oven()), opened(text, "a.csv")):
        assert len(read(file)) == 2
        assert file.notices() == [
            "Not used, as they have no heading: the cells of Column C (row 3)."
        ]


def test_a_state_that_slipped_under_no_heading_is_refused(opened):
    text = "Heat\t\tCrust\n5\tgold\t\n"
    with pytest.raises(MismatchError, match="“gold” has no heading, and may belong under “Crust”"):
        read(opened(text, "a.tsv"))
    assert len(read(opened(text, "a.tsv", columns={"Column B": UNUSED}))) == 1


def test_an_assumed_encoding_is_told_and_a_named_one_means_its_superset(opened):
    network = build(("A", ("能", "①"), [], [[0.5, 0.5]]))
    data = "A\n能\n①\n".encode("cp932")
    with pytest.raises(MismatchError, match="name the encoding"):
        read(opened(data, "a.csv", network))
    assert read(opened(data, "a.csv", network, encoding="shift_jis")).states.tolist() == [[0], [1]]
    read(file := opened("Sold,Baker\nno,Müller\n".encode("cp1252"), "a.csv"))
    assert "If “Müller” is garbled" in file.notices()[0]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".cas", '// ~->[CASE-1]->~|"é a"|"0 to 20"|"-5 to 0"|1-2|1:160|Mar1|007|2.5|\'=A1|'),
        (".dat", "é a|0 to 20|-5 to 0|1-2|1:160|Mar1|007|2.5|'=A1|"),
        (".csv", "\ufeffé a|0 to 20|'-5 to 0|'1-2|'1:160|'Mar1|'007|2.5|'=A1|"),
    ],
)
def test_written_files_suit_the_program_that_opens_them(tmp_path, suffix, text):
    names = ("0 to 20", "-5 to 0", "1-2", "1:160", "Mar1", "007", "2.5", "=A1")
    network, path = build(("é a", names, [], [[1 / 8] * 8])), tmp_path / f"a{suffix}"
    write_cases(network, 8, [(np.arange(8)[:, None], {})], path)
    assert path.read_bytes() == text.replace("|", "\r\n").encode()
    assert read(CaseFile(path, network)).states.ravel().tolist() == list(range(8))
