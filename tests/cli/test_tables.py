import pytest

from tt_hooks.cli.console import Console
from tt_hooks.cli.tables import Column, show_table
from tt_hooks.wording import DAY, age, listed


def test_columns_line_up_around_wide_and_escaped_characters(capsys):
    rows = [["日本語", "1", "a"], ["x\t", "200", ""], [("plain", "red"), "3", "b"]]
    show_table(Console(), [Column("NAME"), Column("N", ">"), Column("REST")], rows, indent="")
    assert capsys.readouterr().out.splitlines() == [
        "NAME      N  REST",
        "日本語    1  a",
        r"x\t     200",
        "plain     3  b",
    ]


@pytest.mark.parametrize(
    ("seconds", "short", "in_words"),
    [(-90, "just now", "just now"), (60, "1m ago", "1 minute ago"), (400 * DAY, "1y ago", "400 days ago")],
)
def test_an_age_has_a_short_and_a_long_form(seconds, short, in_words):
    assert (age(0, seconds), age(0, seconds, in_words=True)) == (short, in_words)


def test_a_list_reads_as_a_sentence():
    assert [listed("abc"[:length]) for length in (1, 2, 3)] == ["a", "a and b", "a, b and c"]
