"""Parameters, credentials, variables and options that SAYN does not know."""

from collections.abc import Iterator

from prodgate.model import Fix, Origin, Problem, Profile, RenameKey, check, closest
from prodgate.tools.sayn.facts import BadArgument, UndeclaredName, UnknownSaynVariable


@check("unknown-key")
def undeclared_name(profile: Profile) -> Iterator[Problem]:
    for name, origin, declared, section in profile.facts(UndeclaredName):
        noun = "key"
        if origin.variable:
            noun = "variable"
        message = f"unknown {noun} `{name}` stops the run"
        help = f"declare it under `{section}` in project.yaml"
        yield _problem(message, origin, help, closest(name, declared))


@check("unknown-key")
def unknown_variable(profile: Profile) -> Iterator[Problem]:
    for name, origin, known in profile.facts(UnknownSaynVariable):
        message = f"unknown variable `{name}` has no effect"
        help = "unset it"
        match = closest(name, known)
        if "PROFILE" in name.upper() and not closest(name, known, cutoff=0.9):
            help = "no variable selects a profile: set `default_profile`, or pass -p"
            match = None
        yield _problem(message, origin, help, match)._replace(minor=True, unused=True)


@check("unknown-key")
def unknown_argument(profile: Profile) -> Iterator[Problem]:
    for argument, known_options in profile.facts(BadArgument):
        if not argument.text.startswith("-"):
            message = "`sayn run` takes no argument without an option"
            yield Problem(message, argument.origin, "put `-t` before the tasks to run")
            continue
        # The part after `=` is a value, which a message never quotes.
        option = argument.text.partition("=")[0]
        help = "delete it: `sayn run --help` lists the options"
        match = closest(option, known_options, cutoff=0.6)
        if match:
            help = f"did you mean `{match}`?"
        yield Problem(f"unknown option `{option}` stops the run", argument.origin, help)


def _problem(message: str, origin: Origin, help: str, match: str | None) -> Problem:
    if match is None:
        return Problem(message, origin, help)
    fix = Fix(f"rename it to `{match}`", [RenameKey(origin, match)])
    return Problem(message, origin, f"did you mean `{match}`?", fix=fix)
