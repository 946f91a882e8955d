import errno
import io
import os
import sys

import pytest

from prodgate import cli, terminal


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
    assert sys.stderr.getvalue() == "\rChecked 2,000 of 3,000 projects\r" + " " * 31 + "\r"


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(terminal, "ON_WINDOWS", True)


@pytest.mark.parametrize(("env", "colour"), [({}, False), ({"WT_SESSION": "1"}, True)])
def test_the_old_windows_console_gets_no_colour(env, colour, scratch, windows):
    with scratch.entered(env):
        assert terminal.style_of(Terminal()).colour is colour


def test_a_pipe_on_windows_gets_the_same_bytes_as_elsewhere(monkeypatch, windows):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\r\n")
    monkeypatch.setattr(sys, "stdout", stream)
    terminal.show("café 日本\n")
    assert stream.buffer.getvalue() == "café 日本\n".encode()


def test_a_closed_pipe_on_windows_ends_quietly(monkeypatch, windows, tmp_path):
    def fail(text):
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))

    with (tmp_path / "pipe").open("w") as stream:
        stream.write = fail
        monkeypatch.setattr(sys, "stdout", stream)
        with pytest.raises(SystemExit, match="141"):
            terminal.show("report")


def test_windows_is_told_not_to_start_a_git_from_the_working_folder(scratch, windows):
    with scratch.entered():
        cli.run(["--version"])
        assert os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] == "1"
