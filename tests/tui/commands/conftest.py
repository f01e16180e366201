import json
import sys
from dataclasses import dataclass

import pytest

from lexiscope.tui.commands import main


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        """The one document that a successful command printed."""
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))

    def assert_refused(self, *words):
        """Bad input: status 2, no result, and a line or two with these words in it."""
        assert (self.status, self.out) == (2, "")
        assert 1 <= len(self.err.splitlines()) <= 2, self.err
        assert all(word in self.err for word in words), self.err


@pytest.fixture
def lexiscope(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, in `tmp_path`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["lexiscope", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return run
