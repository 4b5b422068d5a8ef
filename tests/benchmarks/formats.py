"""Times the readers and writers: BIF against pyAgrum, and every format as models grow.

Run from the project's root: python -m tests.benchmarks.formats [pyagrum | growth]
"""

import gzip
import statistics
import sys
import tempfile
import time
from pathlib import Path

from jtdesk.formats.catalogue import FORMATS, read_foreign, render_foreign
from tests.networks import random_network
from tests.shared_data import SHARED

SIZES = (1_000, 10_000)


def best_seconds(repeats, action, *arguments):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def against_pyagrum(folder):
    import pyagrum

    print(f"{'BIF over 1 MB':14}{'MB':>6}{'jtdesk ms':>11}{'pyAgrum ms':>12}{'ratio':>7}")
    ratios = []
    for packed in sorted((SHARED / "networks").glob("*.bif.gz")):
        path = folder / packed.stem
        size = path.write_bytes(gzip.decompress(packed.read_bytes())) / 1e6
        if size > 1:
            ours = best_seconds(5, read_foreign, path) * 1e3
            theirs = best_seconds(3, pyagrum.loadBN, str(path)) * 1e3
            ratios.append(theirs / ours)
            print(f"{path.stem:14}{size:6.1f}{ours:11.0f}{theirs:12.0f}{ratios[-1]:7.1f}")
    print(f"geometric mean {statistics.geometric_mean(ratios):.1f}\n")


def as_pgmx(network):
    """jtdesk does not write PGMX. Listing the parents backward keeps the order of the numbers."""

    def named(tag, names):
        return f"<{tag}s>" + "".join(f'<{tag} name="{name}"/>' for name in names) + f"</{tag}s>"

    lines = ['<ProbModelXML><ProbNet type="BayesianNetwork"><Variables>']
    for node in network.nodes:
        lines.append(f'<Variable name="{node.name}">{named("State", node.state_names)}</Variable>')
    lines.append("</Variables><Potentials>")
    for node in network.nodes:
        family = named("Variable", [network.node(k).name for k in (node.key, *node.parents[::-1])])
        values = " ".join(map(repr, node.definition.probabilities.ravel().tolist()))
        lines.append(f'<Potential type="Table">{family}<Values>{values}</Values></Potential>')
    return "\n".join([*lines, "</Potentials></ProbNet></ProbModelXML>"]).encode()


def growth(folder):
    networks = [random_network(0, size, states=(2, 4)) for size in SIZES]
    print(f"{'format':16}{'nodes':>7}{'MB':>6}{'read ms':>9}{'µs a node':>11}{'write ms':>10}")
    for each in FORMATS:
        for network in networks:
            path = folder / f"random{each.suffixes[0]}"
            start = time.perf_counter()
            data = render_foreign(network, path)[0] if each.can_write else as_pgmx(network)
            written = f"{(time.perf_counter() - start) * 1e3:.0f}" if each.can_write else "-"
            path.write_bytes(data)
            seconds, count = best_seconds(2, read_foreign, path), len(network.nodes)
            print(
                f"{each.name:16}{count:7}{len(data) / 1e6:6.1f}"
                f"{seconds * 1e3:9.0f}{seconds / count * 1e6:11.0f}{written:>10}"
            )


if __name__ == "__main__":
    parts = {"pyagrum": against_pyagrum, "growth": growth}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
