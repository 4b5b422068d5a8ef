"""Wrong, cut and oversized files get a message with the place, and nothing is guessed silently."""

import gzip
import re
import tracemalloc

import numpy as np
import pytest

from jtdesk.files.formats.catalogue import read_foreign
from jtdesk.model import limits
from jtdesk.model.errors import FileError, LimitError
from tests.files.formats.files import READ, read_changed, read_text, sample, sample_text

SCALED = [suffix for suffix in READ if suffix != ".uai"]


def line_of(suffix, piece):
    text = sample_text(suffix)
    return text.count("\n", 0, text.index(piece)) + 1


def with_load_row(folder, suffix, cells):
    """The sample with another prior for Load, and the line that holds it."""
    old = re.search(r"0\.5(,? )0\.3,? 0\.2", sample_text(suffix))
    return read_changed(folder, suffix, old[0], old[1].join(cells.split()))


@pytest.mark.parametrize("suffix", READ)
def test_rounded_rows_are_scaled_silently(tmp_path, suffix):
    network, notices = with_load_row(tmp_path, suffix, "0.333 0.333 0.333")
    np.testing.assert_allclose(network.table(1).probabilities, 1 / 3, rtol=1e-15)
    assert "scaled" not in notices


@pytest.mark.parametrize("suffix", SCALED)
def test_a_row_of_zeros_is_unfilled(tmp_path, suffix):
    network, notices = with_load_row(tmp_path, suffix, "0 0 0")
    assert network.table(1).unfilled_rows.tolist() == [0]
    assert "Rows of zeros only are unfilled in: “Load”" in notices


@pytest.mark.parametrize("suffix", SCALED)
def test_other_rows_are_scaled_with_a_notice(tmp_path, suffix):
    network, notices = with_load_row(tmp_path, suffix, "0.5 0.4 0")
    np.testing.assert_allclose(network.table(1).probabilities, [[5 / 9, 4 / 9, 0]])
    assert "scaled in: “Load” (from 0.9)" in notices


@pytest.mark.parametrize("suffix", SCALED)
@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("1.2 -0.2 0", "row of “Load” holds a negative"),
        ("NaN 0.5 0.5", "row of “Load” holds something that is not a finite"),
        ("1e308 1e308 0", "not a finite"),
        ("0.5 0.5", r"“Load” has 2 numbers, but needs 3"),
        ("0.5 0.2 0.2 0.1", r"“Load” has 4 numbers, but needs 3"),
        ("0.5 O.3 0.2", "“O.3” in “Load” is not a number"),
        ("0.5 0_3 0.2", "“0_3” in “Load” is not a number"),
    ],
)
def test_wrong_rows_are_refused_with_their_line(tmp_path, suffix, cells, cause):
    piece = re.search(r"0\.5,? 0\.3", sample_text(suffix))[0]
    with pytest.raises(FileError, match=f"^pump{suffix}, line {line_of(suffix, piece)}: .*{cause}"):
        with_load_row(tmp_path, suffix, cells)


@pytest.mark.parametrize(
    ("suffix", "old", "new", "cause"),
    [
        (".bif", "0.95, 0.05", "1.05, -0.05", "“Fuite détectée” given Seal = sound, Load = medium"),
        (".bif", "0.95, 0.05", "0.95", "has 1 numbers, but the node has 2 states"),
        (".bif", "(worn, low)", "(worn, lw)", "“Load” has no state “lw”. Its states are “low”"),
        (".bif", "(worn, low)", "(worn)", "names 1 states, but the node has 2 parents"),
        (".bif", "[ 2 ] { no, yes }", "[ 3 ] { no, yes }", "declares 3 states, but lists 2"),
        (".bif", "variable Noise", "variable Leak", "“Leak” is declared again"),
        (".bif", "Leak | Seal,", "Leak | Sael,", "The parent “Sael” of “Leak” is not declared"),
        (".bif", "Leak | Seal,", "Leak | Load,", "lists its parent “Load” twice"),
        (".bif", "Alarm Leak", "Alarm Alarm", "form a loop: Alarm → Alarm"),
        (".bif", "discrete [ 2 ] { off, on }", "continuous", "“Alarm” is a continuous node"),
        (".bif", "function max", "function xor", "uses the function “xor”"),
        (".dsc", "(1, 1) : 0.4,", "(1, 3) : 0.4,", "“Load” has no state “3”"),
        (".bif", "variable Noise", "/* variable Noise", "A comment is never closed"),
        (".dsc", "node Noise", "node Seal", "“Seal” is declared again"),
        (".net", "node Noise", "node Seal", "“Seal” is declared again"),
        (".net", "Alarm | Leak", "Alarm | Alarm", "form a loop"),
        (".net", "0.8 0.2", "0,8 0,2", "Decimals need a point"),
        (".net", "0.8 0.2 );", "0.8 0.2 )", "Expected “;”"),
        (".net", "node Noise", "discrete function Noise", "“Noise” is a function node"),
        (".net", "node Noise", "continuous node Noise", "“Noise” is continuous, but lists states"),
        (".net", "node Noise", "instance Noise : C (a=b; c=d)", "The class “C” is missing"),
        (".dne", "node Alarm", "see node Alarm", "Expected a node, but found “see”"),
        (".dne", "(off, #1)", "(off, #2)", "“Alarm” has no state “#2”"),
        (".dne", "(off, #1)", "(off)", "lists 1 results, but needs one for each of its 2 rows"),
        (".dne", "Alarm (Chance) {", "Alarm { kind = ADVERSARY;", "“Alarm” is an adversary node"),
        (
            ".dne",
            "Alarm (Chance) {",
            "Alarm { delays = (1, 1);",
            "one delay for each of its",
        ),
        (".dne", "Alarm (Chance) {", "Alarm { discrete = FALSE;", "“Alarm” is a continuous node"),
        (".xdsl", "<parents>Leak", "<parents>Lake", "The parent “Lake” of “Alarm”"),
        (".xdsl", "<parents>Leak", "<parents>Alarm", "form a loop"),
        (".xdsl", "1 0 2 1 0", "1 0 2 2 0", "strengths of “Noise”"),
        (".xdsl", "0.8 0.2 0 1 0 1", "0.8 -0.2 0 1 0 1", "“Noise” given Load = high holds a neg"),
        (".xdsl", 'target="true"', 'dynamic="dish"', "“Load” has the unknown temporal type"),
        (".xdsl", "</nodes>", '<noisyadder id="N"/></nodes>', "“N” is a noisyadder node"),
        (".xdsl", "</nodes>", "</node>", "XML is broken: mismatched tag"),
        (".xmlbif", 'TYPE="nature"', 'TYPE="evidence"', "“Seal” is an evidence node"),
        (".xmlbif", "<FOR>Load", "<FOR>Seal", "“Seal” has a second table"),
        (".pgmx", '"discretized"', '"numeric"', "“Load” is a continuous node"),
        (".pgmx", "BayesianNetwork", "MarkovNetwork", "of type “MarkovNetwork”"),
        (".uai", "2 2 4", "2 2 5", "Expected the index of one of the 5 nodes, but found 5"),
        (".uai", "4\n1 0 0 1", "3\n1 0 0", "3 numbers, but it needs 4"),
        (".uai", "2\n0.8 0.2", "2\n1.2 -0.2", r"Row 1 of table 0 \(over 0\) holds a negative"),
    ],
)
def test_a_fault_gives_its_line_and_cause(tmp_path, suffix, old, new, cause):
    with pytest.raises(FileError, match=f"line {line_of(suffix, old)}: .*{cause}"):
        read_changed(tmp_path, suffix, old, new)


def test_repeated_and_missing_rows_are_reported(tmp_path):
    network, notices = read_changed(tmp_path, ".bif", "(worn, high)", "(worn, low)")
    assert network.table(2).unfilled_rows.tolist() == [5]
    assert network.table(2).probabilities[3].tolist() == [0.6, 0.4]
    assert "more than once" in notices and "unfilled in: “Leak”" in notices


@pytest.mark.parametrize("suffix", READ)
def test_a_file_cut_at_any_token_is_refused_or_has_unfilled_tables(tmp_path, suffix):
    text, whole = sample_text(suffix).rstrip(), sample(suffix)
    for token in re.finditer(r"[\w.]+|\S", text):
        try:
            network, notices = read_text(tmp_path, text[: token.start()])
        except FileError as error:
            assert re.match(r"model\.txt, line \d+: ", str(error))
            continue
        if network.nodes != whole.nodes:
            assert "unfilled" in notices or "no nodes" in notices
            for node in network.nodes:
                assert node.definition.is_provisional or node == whole.node(node.key)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.neta", b"\x01\x8b\xfe" * 50, r"Netica's binary format.*\.dne"),
        ("a.hkb", b"HKB\0\0\1", r"HUGIN's binary format.*\.net"),
        ("a.bif", b"PK\3\4\0\0", "not text"),
        ("a.bif", b"", "ends before any model"),
        ("a.bif", b"\nDear Ann,", "line 2: “Dear Ann,” is not how a model starts"),
        ("a.bif.gz", gzip.compress(b"network a {}")[:-6], "gzip archive is damaged"),
        ("a.xml", b'<!DOCTYPE BIF [<!ENTITY a "aaaa">]><BIF>&a;</BIF>', "declares entities"),
    ],
)
def test_other_files_are_recognised(tmp_path, name, data, cause):
    with pytest.raises(FileError, match=f"^{name}.*{cause}"):
        read_text(tmp_path, data, name)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(FileError, match=r"gone\.bif: It cannot be read"):
        read_foreign(tmp_path / "gone.bif")
    with pytest.raises(FileError, match="not a file"):
        read_foreign(tmp_path)


def wide_bif(parents, children=1, body=""):
    names = [f"p{at}" for at in range(parents)]
    text = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}\n" for name in names)
    for child in range(children):
        text += f"variable c{child} {{ type discrete [2] {{a, b}}; }}\n"
        text += f"probability (c{child} | {', '.join(names)}) {{ {body} }}\n"
    return text


OVERSIZED = {
    "cells": wide_bif(40),
    "default row": wide_bif(2000, body="default 0.5 0.5;"),
    "unfilled tables": wide_bif(24, children=50),
    "states": "variable a { type discrete [ 10001 ] { a }; }",
    "nodes": "MARKOV 100001 2",
    "states of many nodes": "MARKOV 1000 " + "10000 " * 1000,
    "factor": "MARKOV 3 1000 1000 1000 1 3 0 1 2",
    "elements": "<smile>" + "<a>" * 200,
    "sections": "bnet a {" + "visual b {" * 200,
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_declared_sizes_past_a_limit_are_refused_before_allocating(tmp_path, name):
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match=r"line \d+: .*limit"):
            read_text(tmp_path, OVERSIZED[name])
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000_000)
    with pytest.raises(LimitError, match="more than 20 MB"):
        read_text(tmp_path, gzip.compress(b" " * 20_000_001, 1))
