"""Times saving and reopening .jtdesk files: python -m tests.benchmarks.native_file"""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np

import jtdesk
from tests.networks import build, random_network, random_rows
from tests.shared_data import SHARED


def one_large_table(parent_count):
    rng = np.random.default_rng(0)
    parents = [(f"p{at}", "0123456789", [], random_rows(rng, 1, 10)) for at in range(parent_count)]
    rows = random_rows(rng, 10**parent_count, 3)
    return build(*parents, ("child", "abc", [parent[0] for parent in parents], rows))


def models():
    for name in ("asia", "munin", "barley", "diabetes"):
        if (path := SHARED / "networks" / f"{name}.bif.gz").exists():
            yield name, jtdesk.load(path)
    for count in (1_000, 10_000):
        yield f"{count:,} nodes", random_network(0, count, states=(2, 4))
    for parent_count in (4, 5):
        yield f"{10**parent_count:,} rows", one_large_table(parent_count)


def main():
    print(f"{'model':<14}{'cells':>10}{'MB':>7}{'save ms':>9}{'open ms':>9}   (best of 3)")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.jtdesk")
        for name, network in models():
            save, load = (
                1000 * min(timeit.repeat(action, "import gc; gc.enable()", number=1, repeat=3))
                for action in (partial(jtdesk.save, network, path), partial(jtdesk.load, path))
            )
            cells = sum(network.family(key).cell_count for key in network.index)
            size = path.stat().st_size / 1e6
            print(f"{name:<14}{cells:>10,}{size:>7.1f}{save:>9.0f}{load:>9.0f}")


if __name__ == "__main__":
    main()
