import json

import pytest
from click.testing import CliRunner

from jtdesk import save
from jtdesk.cli.main import jtdesk
from tests.networks import clinic


class Terminal:
    def run(self, *arguments, stdin=None, status=0):
        result = CliRunner().invoke(
            jtdesk, list(map(str, arguments)), stdin, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, stdin=None):
        return json.loads(self.run(*arguments, "--json", stdin=stdin).stdout)

    def refusal(self, *arguments, stdin=None):
        result = self.run(*arguments, stdin=stdin, status=2)
        assert result.stdout == ""
        return result.stderr


@pytest.fixture
def terminal():
    return Terminal()


@pytest.fixture
def saved(tmp_path):
    def saved(network):
        save(network, tmp_path / "model.jtdesk")
        return tmp_path / "model.jtdesk"

    return saved


@pytest.fixture
def model(saved):
    return saved(clinic())
