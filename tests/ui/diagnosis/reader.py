"""Reading and clicking a diagnosis as a user does."""

from pathlib import Path

import jtdesk


def asia():
    return jtdesk.load(Path(__file__).parents[3] / "resources" / "examples" / "asia.jtdesk")


class Reader:
    def __init__(self, user, overview=None):
        self.user = user
        self.overview = overview or user.panel("Diagnosis").workings
        self.sheet = self.overview.sheet

    @property
    def lines(self):
        return [row.text for row in self.sheet.rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    def place(self, name, within=""):
        """The middle of the first target whose name starts so, in a row that starts so."""
        for position, row in enumerate(self.sheet.rows):
            for target in row.targets if row.text.startswith(within) else ():
                if target.name.startswith(name):
                    self.sheet.scrollTo(self.sheet.model().index(position, 0))
                    return self.sheet.place_of(position, target).center()
        raise AssertionError(f"No “{name}” in:\n{self.text}")

    def click(self, name, within=""):
        self.user.click(self.sheet.viewport(), self.place(name, within))
