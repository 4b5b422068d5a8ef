"""Each method's solver, by name."""

from jtdesk.inference.compiler import Compiler, NoRoom
from jtdesk.inference.estimates.gibbs import GibbsSampling
from jtdesk.inference.estimates.loopy import LoopyPropagation
from jtdesk.inference.estimates.mean_field import MeanField
from jtdesk.inference.estimates.sampling import ImportanceSampling
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.methods.elimination import VariableElimination
from jtdesk.inference.methods.relevant_trees import RelevantTrees
from jtdesk.inference.methods.whole_tree import WholeTree
from jtdesk.inference.propagation.sweep import HUGIN, SHAFER_SHENOY
from jtdesk.inference.solver import Solver
from jtdesk.model.progress import Progress

_SCHEMES = {"hugin": HUGIN, "shafer-shenoy": SHAFER_SHENOY}
_OTHERS: dict[str, type[Solver]] = {
    "elimination": VariableElimination,
    "loopy": LoopyPropagation,
    "sampling": ImportanceSampling,
    "gibbs": GibbsSampling,
    "mean-field": MeanField,
}


def make_solver(
    method: str, graph: FactorGraph, compiler: Compiler, seed: int, progress: Progress
) -> Solver:
    if method in _OTHERS:
        return _OTHERS[method](graph, compiler, seed)
    try:
        solver = WholeTree(graph, compiler, compiler.compile(graph, progress), _SCHEMES[method])
    except NoRoom:
        return RelevantTrees(graph, compiler, seed)
    if compiler.triangulation == "best":
        solver.drop_zeros(progress)
    return solver
