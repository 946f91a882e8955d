import pytest

from tests.analysis.python.programs import UNKNOWN, used

ARGPARSE = """
import argparse
common = argparse.ArgumentParser()
common.add_argument("-t", "--target", default="duckdb")
parser = argparse.ArgumentParser(parents=[common])
parser.add_argument_group().add_argument("--full-refresh", action="store_true")
parser.add_argument("--mode", choices=["a", "b"], dest="kind", default="a")
parser.add_argument("--size", type=int, default=1)
parser.add_argument("--tables", nargs="+")
parser.add_argument("--tag", action="append")
parser.add_argument("--cache", action=argparse.BooleanOptionalAction, default=True)
parser.add_argument("--eu", action="store_const", const="eu")
parser.add_argument(unknown())
parser.add_argument("job", nargs="?", default="all")
args = parser.parse_args()
"""
SUBCOMMANDS = """
import argparse
def load(args): use(["load", args.command, args.target])
def report(args): use("report")
parser = argparse.ArgumentParser()
commands = parser.add_subparsers(dest="command")
first = commands.add_parser("load")
first.add_argument("target")
first.set_defaults(func=load)
commands.add_parser("report").set_defaults(func=report)
args, _ = parser.parse_known_args()
args.func(args)
"""
CLICK = """
import click
@click.group()
def cli(): pass
@cli.command()
@click.option("--target", "-t", default="duckdb", type=click.Choice(["duckdb", "postgres"]))
@click.option("--dry/--no-dry")
@click.argument("table")
def load_all(target, dry, table): use([target, dry, table])
@click.command
@click.option("--to", "place", envvar="TO")
def report(place): use(["report", place])
cli.add_command(report, "tell")
if __name__ == "__main__": cli()
"""
TYPER = """
import typer
app = typer.Typer()
@app.callback()
def main(context: typer.Context): pass
@app.command("load")
def load(table: str, target: str = typer.Option("duckdb", "--to"), dry: bool = False):
    use([target, dry, table])
@app.command()
def report(): use("report")
app()
"""


@pytest.mark.parametrize(
    ("words", "name", "expected"),
    [
        ([], "target", "duckdb"),
        (["-t", "postgres"], "target", "postgres"),
        (["--target=postgres"], "target", "postgres"),
        (["--target", UNKNOWN], "target", UNKNOWN),
        (["--target", UNKNOWN], "full_refresh", False),
        ([UNKNOWN], "target", {"duckdb", UNKNOWN}),
        (["--other"], "full_refresh", {True, False}),
        (None, "kind", {"a", "b"}),
        (None, "tables", UNKNOWN),
        (["--mode", UNKNOWN], "kind", {"a", "b"}),
        (["--full-refresh", "orders"], "full_refresh", True),
        (["--full-refresh", "orders"], "job", "orders"),
        (["--size", "5"], "size", UNKNOWN),
        (["--tables", "a", "b", "--eu"], "tables", ["a", "b"]),
        (["--tag", "a", "--tag", "b"], "tag", ["a", "b"]),
        (["--no-cache"], "cache", False),
        (["--eu"], "eu", "eu"),
    ],
)
def test_argparse_gives_what_the_command_says(words, name, expected):
    assert used(f"{ARGPARSE}use(args.{name})", arguments=words) == [expected]


def test_argparse_takes_the_words_that_code_gives_it():
    code = f"{ARGPARSE}args = parser.parse_args(['-t', 'x'])\n"
    code += "args.size = 2\nuse([args.target, args.size])"
    assert used(code) == [["x", 2]]


@pytest.mark.parametrize(
    ("code", "words", "expected"),
    [
        (SUBCOMMANDS, ["load", "postgres"], [["load", "load", "postgres"]]),
        (SUBCOMMANDS, ["report"], ["report"]),
        (SUBCOMMANDS, None, [["load", UNKNOWN, UNKNOWN], "report"]),
        (CLICK, ["load-all", "--dry", "-t", "postgres", "rows"], [["postgres", True, "rows"]]),
        (CLICK, ["load-all", "rows"], [["duckdb", False, "rows"]]),
        (CLICK, ["tell"], [["report", UNKNOWN]]),
        (CLICK, [], []),
        (CLICK, None, [[UNKNOWN, UNKNOWN, UNKNOWN], ["report", UNKNOWN]]),
        (TYPER, ["load", "rows", "--to", "postgres", "--dry"], [["postgres", True, "rows"]]),
        (TYPER, ["report"], ["report"]),
        ("import typer\ndef main(to: str = 'a'): use(to)\ntyper.run(main)", ["--to", "b"], ["b"]),
        ("import typer\napp = typer.Typer()\n@app.command()\ndef one(): use(1)\napp()", [], [1]),
        ("use(sys.argv[1] if len(sys.argv) > 1 else 'none')", ["a"], ["a"]),
        (ARGPARSE + "use(vars(args)['target'])", ["-t", "a"], ["a"]),
        ("use(sys.argv[1] if len(sys.argv) > 1 else 'none')", [], ["none"]),
        ("use(sys.argv[1] if '-x' in sys.argv else 'none')", None, [{UNKNOWN, "none"}]),
    ],
)
def test_the_command_chooses_what_runs(code, words, expected):
    assert used(code, arguments=words) == expected


def test_in_a_whole_project_every_command_may_run():
    assert len(used(CLICK.partition("if __name__")[0], whole=True)) == 2
