"""Damaged samples yield a model or a clear error. JTDESK_MUTATIONS and JTDESK_SEED run more."""

import os
import random
import re

import pytest

from jtdesk.files.formats.catalogue import read_foreign
from jtdesk.model.errors import FileError, LimitError
from jtdesk.model.unrolling import unroll
from tests.files.formats.files import (
    READ,
    SAMPLES,
    WRITTEN,
    export,
    read_text,
    round_trip,
    sample_text,
)

COUNT = int(os.environ.get("JTDESK_MUTATIONS", "200"))
ODD = [
    *'{}()[]<>;,|="\\%#*@/:&\0\n',
    *[
        "",
        "-1",
        "0",
        "1",
        "2",
        "1e999",
        "nan",
        "-inf",
        "1e-320",
        "9" * 30,
        "9" * 5000,
        "²",
        "温",
        "/*",
    ],
]


def mutated(text, rng):
    pieces = re.findall(rng.choice([r"[\w.]+|\s+|.", r"[\w.]+|\s+|.", r".*\n"]), text)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at, other = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        if rng.random() < 0.5:
            # Changing only words keeps the syntax, and so reaches deeper.
            at = next((k for k in range(at, len(pieces)) if pieces[k][:1].isalnum()), at)
        match rng.randrange(5):
            case 0:
                pieces[at] = rng.choice(ODD)
            case 1:
                pieces[at] = pieces[other]
            case 2:
                pieces[at], pieces[other] = pieces[other], pieces[at]
            case 3:
                pieces[at] += rng.choice([pieces[at], rng.choice(ODD)])
            case 4:
                end = at + rng.choice([1, 1, 3, 9])
                pieces[at:end] = [""] * len(pieces[at:end])
    return "".join(pieces)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", READ)
def test_mutations(tmp_path, suffix):
    rng = random.Random(suffix + os.environ.get("JTDESK_SEED", ""))
    text = sample_text(suffix)
    for _ in range(COUNT):
        try:
            network, _ = read_text(tmp_path, mutated(text, rng))
        except (FileError, LimitError) as error:
            assert re.match(r"model\.txt(, line \d+: |: This file is not text)", str(error))
            assert len(str(error)) < 1000
        else:
            target = ".uai" if network.is_undirected else rng.choice(WRITTEN)
            assert len(round_trip(tmp_path, network, target)[0].nodes) == len(network.nodes)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", [".dne", ".net", ".xdsl"])
def test_mutated_equations(tmp_path, suffix):
    rng = random.Random(suffix + os.environ.get("JTDESK_SEED", ""))
    text = (SAMPLES / f"equations/pond{suffix}").read_text()
    for _ in range(COUNT // 4):
        try:
            network, _ = read_text(tmp_path, mutated(text, rng))
            back, notices = round_trip(tmp_path, network, suffix)
        except (FileError, LimitError) as error:
            assert re.match(r"(model\.txt|out\.\w+: )", str(error))
        else:
            assert len(back.nodes) == len(network.nodes), notices


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["plate.xdsl", "delays.dne", "bank.oobn"])
def test_mutated_time_and_classes(tmp_path, name):
    rng = random.Random(name + os.environ.get("JTDESK_SEED", ""))
    text = (SAMPLES / "time" / name).read_text()
    for _ in range(COUNT // 4):
        try:
            network, _ = read_text(tmp_path, mutated(text, rng))
            path, _ = export(tmp_path, network, rng.choice([".xdsl", ".net"]))
        except (FileError, LimitError) as error:
            assert re.match(r"(model\.txt|out\.\w+: )", str(error))
        else:
            back, _ = read_foreign(path)
            assert len(unroll(back).nodes) == len(unroll(network).nodes)
