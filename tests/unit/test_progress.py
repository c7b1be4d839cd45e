"""Long work is not silent where there is no terminal."""

from itertools import count

from urlhygiene.cli import terminal


def test_a_log_gets_a_line_every_ten_seconds(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "monotonic", count(step=4).__next__)
    assert list(terminal.progress(range(7), "Reading")) == list(range(7))
    assert capsys.readouterr() == ("", "Reading: 2 of 7\nReading: 5 of 7\n")
