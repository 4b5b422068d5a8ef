"""Files as format version 1 wrote them. Once that is released, they must never be written anew."""

from dataclasses import replace
from pathlib import Path

import jtdesk
from jtdesk.storage.packing import unpack
from tests.storage.samples import bits, everything

FROZEN = Path(__file__).parent / "frozen"


def test_a_model_with_every_feature_opens_whole():
    opened, expected = jtdesk.load(FROZEN / "version-1.jtdesk"), everything()
    assert bits(replace(opened, versions=())) == bits(replace(expected, versions=()))
    [version], [written] = opened.versions, expected.versions
    assert (version.name, version.note, version.time) == (written.name, written.note, written.time)
    assert unpack(version).title == "Earlier"


def test_a_markov_random_field_opens_whole():
    [factor] = jtdesk.load(FROZEN / "version-1-field.jtdesk").factors
    assert (factor.nodes, factor.values.tolist()) == ((1, 0), [1, 2, 0, 4.5])
