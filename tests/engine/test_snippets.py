import pytest

from tests.projects import dlt


@pytest.mark.parametrize(
    ("line", "frame"),
    [
        (
            'load = {wokers = 1, password = "lantern7"}',
            'load = {wokers = 1, password = "********"}',
        ),
        ("load.wokers = 1  # the password is lantern7", "load.wokers = 1"),
        ('load.wokers = "<<secret:password>>"', 'load.wokers = "********"'),
        ('load.wokers = "mysql://a:lantern7@db/x"', 'load.wokers = "********"'),
        ('a.password = """lantern7\norchard9"""', 'a.password = """********'),
        ("a.password = lantern7", None),
        ("# token: <<secret:github>>", None),
        (f'load.wokers = "{"a " * 300}"', None),
    ],
)
def test_a_frame_is_masked_or_left_out(line, frame, scratch):
    text = scratch.write(dlt(line + "\n")).stage().run("validate").stdout
    assert "--> .dlt/config.toml:1:" in text
    assert "lantern7" not in text
    assert {shown[4:] for shown in text.splitlines() if shown.startswith("1 | ")} == (
        {frame} if frame else set()
    )


def test_a_password_passed_by_position_is_masked(scratch):
    script = (
        'import dlt\nlogin("etl", "lantern7"); dlt.pipeline("p", destination="postgrs").run([])\n'
    )
    assert (
        'login("etl", "********")'
        in scratch.write(dlt() | {"load.py": script}).stage().run("validate").stdout
    )
