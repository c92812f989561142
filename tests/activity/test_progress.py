from tt_hooks.cli import streams


def test_long_work_reports_each_tenth_on_stderr(monkeypatch, capsys):
    monkeypatch.setattr(streams, "_QUIET_SECONDS", -1)
    with streams.progress_bar("Reading") as show:
        for done in range(1001):
            show(done, 1000)
    printed = capsys.readouterr()
    assert (printed.out, printed.err.splitlines()) == ("", [f"Reading: {percent}%" for percent in range(0, 101, 10)])


def test_a_closed_stderr_stops_nothing(monkeypatch, capsys):
    monkeypatch.setattr(streams, "_QUIET_SECONDS", -1)
    monkeypatch.setattr("sys.stderr", None)
    with streams.progress_bar("Reading") as show:
        show(1, 2)
    assert not capsys.readouterr().out
