"""Times a model's file with 20 versions, and a comparison: versions.py MODEL"""

import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import jtdesk
from jtdesk.analysis.comparison.answers import Side, case_moves
from jtdesk.analysis.comparison.differences import differences
from jtdesk.analysis.comparison.matching import aligned
from jtdesk.analysis.comparison.taking import take
from jtdesk.model.table import Table
from jtdesk.model.version import Version
from jtdesk.storage.packing import pack, unpack


@contextmanager
def timed(what):
    start = time.perf_counter()
    yield
    print(f"{what:32}{1000 * (time.perf_counter() - start):8.0f} ms")


def blurred(node):
    rows = node.definition.probabilities
    return replace(node, definition=Table.of(0.9 * rows + 0.1 / rows.shape[1]))


def main(model):
    mine = jtdesk.load(model)
    with timed("pack"):
        packed = pack(mine)
    versions = tuple(Version(f"v{at}", "", datetime.now(UTC), packed) for at in range(20))
    with timed("unpack"):
        unpack(versions[0])
    with TemporaryDirectory() as folder:
        for count in (0, 20):
            path = Path(folder, f"{count}.jtdesk")
            with timed(f"save with {count} versions"):
                jtdesk.save(replace(mine, versions=versions[:count]), path)
            with timed(f"open {path.stat().st_size / 1e6:.1f} MB"):
                jtdesk.load(path)
    other = replace(mine, nodes=tuple(map(blurred, mine.nodes)))
    with timed("compare, every node changed"):
        theirs = aligned(mine, other, shares_keys=False)
        differences(mine, theirs)
    with timed("take a node"):
        taken = take(mine, theirs, mine.nodes[0].key)
    jtdesk.compile(mine, triangulation="quick").infer({})
    with timed("answer in both models"):
        case_moves(Side(mine, "A"), Side(taken, "B"))


if __name__ == "__main__":
    main(sys.argv[1])
