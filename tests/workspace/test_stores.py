import os

import pytest

from prodgate.documents import Refused
from prodgate.workspace import View

BOTH = pytest.mark.parametrize("view", [View.DEFAULT, View.COMMITTED])


def link(scratch, links):
    for name, target in links.items():
        (scratch.root / name).symlink_to(target.format(root=scratch.root))
    return scratch


@BOTH
@pytest.mark.parametrize(
    "links",
    [
        {"x": "a/b/file"},
        {"x": "./a//b/../b/file"},
        {"x": "{root}/a/b/file"},
        {"x": "y", "y": "a/z", "a/z": "b/file"},
        {"x": "deep/../b/file", "deep": "a/b"},
        {"x": "here/a/b/file", "here": "."},
    ],
)
def test_links_are_followed_as_the_system_follows_them(scratch, repository, links, view):
    link(scratch.write({"a/b/file": "content"}), links).stage()
    assert repository(view).read("x") == (scratch.root / "x").read_bytes() == b"content"


@BOTH
@pytest.mark.parametrize(
    "links",
    [
        {"x": "x"},
        {"x": "../x"},
        {"x": "{root}/../x"},
        {"x": "up/x", "up": ".."},
        {"x": ".git/HEAD"},
        {"x": ".GIT/HEAD"},
    ],
)
def test_a_link_that_loops_or_leaves_is_refused(scratch, repository, links, view):
    link(scratch, links).stage()
    with pytest.raises(Refused, match="loops, or leaves the repository"):
        repository(view).read("x")


def test_the_index_follows_its_own_links_whatever_is_on_disk(scratch, repository):
    link(scratch.write({"one": "1", "two": "2", "plain": "p"}), {"x": "one"}).stage()
    for name in ("x", "plain"):
        (scratch.root / name).unlink()
        link(scratch, {name: "two"})
    assert [repository(View.COMMITTED).read(name) for name in ("x", "plain")] == [b"1", b"p"]


def test_a_staged_link_does_not_reach_a_file_that_is_not_staged(scratch, repository):
    link(scratch, {"x": "later"}).stage().write({"later": "on disk"})
    assert (repository().peek("x"), repository(View.COMMITTED).peek("x")) == ("on disk", None)


def test_a_pipe_is_not_opened(scratch, repository):
    os.mkfifo(scratch.root / "pipe")
    assert repository(View.LIVE).peek("pipe") is None
