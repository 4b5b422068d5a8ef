"""The models that ship with jtdesk. examples/write_files.py makes their files."""

from dataclasses import dataclass
from importlib.resources import as_file, files

from jtdesk.files.open_and_save import open_model
from jtdesk.model.network import Network


@dataclass(frozen=True)
class Example:
    name: str
    """The stem of its file in resources/examples."""
    title: str
    summary: str

    def load(self) -> Network:
        with as_file(files("jtdesk.resources") / "examples" / f"{self.name}.jtdesk") as path:
            return open_model(path).network


EXAMPLES = (
    Example("asia", "Asia", "Tuberculosis, lung cancer or bronchitis? The textbook chest clinic."),
    Example("clinic", "Clinic", "Five yes/no nodes: what does an abnormal X-ray tell you?"),
    Example(
        "pump",
        "Pump troubleshooter",
        "A pump runs badly. Ten faults, and what to check or repair first.",
    ),
    Example(
        "chest",
        "Chest pain and breathlessness",
        "Seven causes in the emergency department, from history to CT scan.",
    ),
    Example("oil", "Oil wildcatter", "Two decisions: pay for a test, and then drill or not?"),
    Example("wear", "Bearing wear", "24 months of wear: how worn is it, and since when?"),
)
