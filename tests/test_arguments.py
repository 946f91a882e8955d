"""The option parser agrees with getopt, click and argparse on every line that they accept."""

import argparse
import getopt
import random

import pytest

from prodgate.arguments import MANY, Option, OptionTable, RunArguments, Style, declare
from prodgate.model import Node, Origin

OPTIONS = declare("-q|--quiet -v|--verbose", values="-r|--read -d|--dest")
WORDS = [
    *("-q", "-v", "-qv", "-vq", "--quiet", "--verbose", "-r", "-d", "-qr", "-qvd", "--read"),
    *("--dest", "-rx", "-dpostgres", "-qdx", "-dq", "-d=x", "--dest=x", "--dest=", "--read=a=b"),
    *("--", "-", "a", "b", "c", "a=b"),
]


def parse(words, options=OPTIONS, **settings):
    return RunArguments([Node(word) for word in words], OptionTable(options, **settings))


def texts(nodes):
    return [node.text for node in nodes]


def summary(parsed):
    return {
        "quiet": parsed.has("--quiet"),
        "verbose": parsed.has("--verbose"),
        "read": texts(parsed.values("--read")),
        "dest": texts(parsed.values("--dest")),
        "rest": texts(parsed.rest),
    }


def accepted(judge, error, words=WORDS):
    """Random command lines that a real parser accepts, each with its result."""
    generator = random.Random(1)
    found = []
    for _ in range(1500):
        line = generator.choices(words, k=generator.randint(1, 5))
        try:
            found.append((line, judge(list(line))))
        except error:
            continue
    assert len(found) > 300
    return found


@pytest.mark.parametrize(("judge", "mixed"), [(getopt.getopt, 0), (getopt.gnu_getopt, MANY)])
def test_it_agrees_with_getopt(judge, mixed):
    def real(line):
        return judge(line, "qvr:d:", ["quiet", "verbose", "read=", "dest="])

    for line, (pairs, rest) in accepted(real, getopt.GetoptError):
        parsed = parse(line, mixed_arguments=mixed)
        expected = [(OPTIONS[name].name, value) for name, value in pairs]
        assert [(one.name, "".join(texts(one.values))) for one in parsed.given] == expected, line
        assert texts(parsed.rest) == rest, line


def test_it_agrees_with_click():
    click = pytest.importorskip("click")
    flags = [
        click.Option([f"-{name[0]}", f"--{name}"], is_flag=True) for name in ("quiet", "verbose")
    ]
    values = [
        click.Option([f"-{name[0]}", f"--{name}"], multiple=True) for name in ("read", "dest")
    ]
    command = click.Command("x", params=[*flags, *values, click.Argument(["rest"], nargs=-1)])
    for line, context in accepted(lambda line: command.make_context("x", line), click.UsageError):
        lists = {name: list(context.params[name]) for name in ("read", "dest", "rest")}
        assert summary(parse(line)) == context.params | lists, line


class Refusing(argparse.ArgumentParser):
    def error(self, message):
        raise ValueError(message)


def test_it_agrees_with_argparse():
    parser = Refusing()
    parser.add_argument("-q", "--quiet", action="store_true")
    parser.add_argument("-v", "--verbose", action="store_true")
    parser.add_argument("-r", "--read", action="extend", nargs="*", default=[])
    parser.add_argument("-d", "--dest", action="append", default=[])
    parser.add_argument("rest", nargs="*")
    options = OPTIONS | dict.fromkeys(["-r", "--read"], Option("--read", 0, MANY))
    # Releases of Python differ on a second `--`.
    words = [word for word in WORDS if word != "--"] + ["--de", "--re=x", "--q", "-1"]
    for line, namespace in accepted(parser.parse_args, ValueError, words):
        assert summary(parse(line, options, style=Style.ARGPARSE)) == vars(namespace), line


def test_a_list_takes_words_up_to_the_next_option():
    parsed = parse(["-ta", "b", "-q", "c"], OPTIONS | declare(lists="-t|--tasks"))
    assert texts(parsed.values("--tasks")) == ["a", "b"]
    assert texts(parsed.rest) == ["c"]


def test_the_caller_learns_of_each_unknown_option():
    parsed = parse(["a", "-qz", "--new=1", "b", "--other", "c"])
    assert [(one.name, one.position) for one in parsed.unknown] == [
        ("-z", 1),
        ("--new", 1),
        ("--other", 2),
    ]
    assert texts(parsed.rest) == ["a", "b", "c"]


def test_a_glued_value_keeps_its_origin():
    origin = Origin(start=7, end=17)
    parsed = RunArguments([Node("-dpostgres", origin)], OptionTable(OPTIONS))
    assert parsed.last("--dest") == Node("postgres", origin)
