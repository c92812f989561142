import pytest

from tests.setups import posix_only

pytestmark = posix_only


@pytest.mark.parametrize(
    ("link", "target", "output"),
    [
        ("report.html", "home/.bash_aliases", "report.html"),
        ("report.html", "project/.envrc", "report.html"),
        ("report.html", "home/.bash_aliases", "../project/report.html"),
        ("out", "home/", "out/report.html"),
        ("out", "project/.git", "out/report.html"),
    ],
)
def test_a_projects_link_does_not_redirect_the_report(machine, link, target, output):
    (machine.project / link).symlink_to(machine.path(target))
    done = machine.tt("report", "-o", output)
    assert (done.returncode, (machine.project / output).exists()) == (1, False)
    assert "link" in done.stderr


def test_the_users_own_link_is_followed(machine):
    (machine.home / "latest.html").symlink_to(machine.home / "monday.html")
    assert machine.tt("report", "-o", str(machine.home / "latest.html")).returncode == 0
    assert "<html" in (machine.home / "monday.html").read_text(encoding="utf-8")
