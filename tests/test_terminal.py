import io
import os
import sys

import pytest

from prodgate import terminal


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "env", "colour"),
    [
        (Terminal(), {}, True),
        (Terminal(), {"NO_COLOR": "1"}, False),
        (Terminal(), {"TERM": "dumb"}, False),
        (io.StringIO(), {}, False),
    ],
)
def test_colour_is_for_terminals_that_want_it(stream, env, colour, scratch):
    with scratch.entered(env):
        assert terminal.style_of(stream).colour is colour


def test_text_that_the_terminal_cannot_encode_is_spelt_out(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    terminal.show("café")
    assert stream.buffer.getvalue() == rb"caf\xe9"


def test_a_link_is_replaced_and_a_device_is_written_to(tmp_path):
    (tmp_path / "kept").write_text("kept")
    (tmp_path / "out").symlink_to("kept")
    terminal.write_whole(tmp_path / "out", "report")
    terminal.write_whole(tmp_path / os.devnull, "report")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "kept": "kept",
        "out": "report",
    }


def test_progress_shows_only_after_two_seconds_and_is_erased(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(terminal.time, "monotonic", lambda: now[0])
    monkeypatch.setattr(sys, "stderr", Terminal())
    with terminal.progress() as update:
        update(1, 3000)
        now[0] = 2.5
        update(2000, 3000)
    assert sys.stderr.getvalue() == "\rChecked 2,000 of 3,000 projects\r\x1b[K"
