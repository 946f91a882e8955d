"""Loads the rules: the built-in ones, those of installed packages, and those of folders that the user names."""

import os
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from prodgate.engine.config import refuse
from prodgate.model import CannotCheck, Check, Origin, Rule, did_you_mean

ENTRY_POINT_GROUP = "prodgate.rules"


class Rulebook:
    def __init__(self, folders: Sequence[str] = ()) -> None:
        self.rules = [*_installed(), *(rule for folder in folders for rule in _in_folder(folder))]
        self.by_name: dict[str, Rule] = {}
        for rule in self.rules:
            for name in {rule.id, rule.name}:
                if self.by_name.setdefault(name, rule) is not rule:
                    raise CannotCheck(f"two rules are called `{name}`: rename your own")

    def get(self, name: str) -> Rule | None:
        return self.by_name.get(name) or self.by_name.get(name.upper())

    def hint(self, name: str) -> str:
        return did_you_mean(name, self.by_name.keys()) or "`prodgate explain` lists the rules"

    def find(self, name: str) -> Rule:
        if (rule := self.get(name)) is None:
            raise CannotCheck(f"there is no rule `{name}`\nhelp: {self.hint(name)}")
        return rule

    def configured(self, name: str, origin: Origin) -> Rule:
        """The rule that a configuration file names."""
        return self.get(name) or refuse(origin, f"there is no rule `{name}`", self.hint(name))

    def ids(self, names: Iterable[str]) -> set[str]:
        return {self.find(name.strip()).id for listed in names for name in listed.split(",")}


@cache
def _installed() -> list[Rule]:
    built_in = sorted(_built_in_rules(), key=lambda rule: (rule.id[:2] == "PG", rule.id))
    return [*built_in, *_from_entry_points()]


def _built_in_rules() -> Iterator[Rule]:
    package = import_module("prodgate.rules")
    for found in pkgutil.iter_modules(package.__path__):
        module = import_module(f"{package.__name__}.{found.name}")
        yield from (value for value in vars(module).values() if isinstance(value, Rule))


@cache
def checks_in(folder: str) -> list[Check]:
    package = import_module(f"prodgate.rules.{folder}")
    found: list[Check] = []
    for info in pkgutil.iter_modules(package.__path__):
        module = import_module(f"{package.__name__}.{info.name}")
        found += (value for value in vars(module).values() if isinstance(value, Check))
    return found


def _from_entry_points() -> Iterator[Rule]:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT_GROUP):
        loaded = _guarded(entry.name, entry.load)
        yield from (
            [loaded]
            if isinstance(loaded, Rule)
            else _rules_of(loaded)
            if isinstance(loaded, ModuleType)
            else ()
        )


def _rules_of(module: ModuleType) -> Iterator[Rule]:
    yield from (value for value in vars(module).values() if isinstance(value, Rule))
    for found in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not found.name.startswith("_"):
            yield from _rules_of(import_module(f"{module.__name__}.{found.name}"))


def _in_folder(folder: str) -> list[Rule]:
    """The folder becomes a package, so that its modules can import one another relatively."""
    if not os.path.isdir(folder):
        raise CannotCheck(f"--rules {folder} is not a folder")
    path = str(Path(folder).resolve())
    package = ModuleType(f"prodgate_rules_{abs(hash(path))}")
    package.__path__ = [path]
    sys.modules.setdefault(package.__name__, package)
    rules = _guarded(folder, lambda: list(dict.fromkeys(_rules_of(package))))
    if not (isinstance(rules, list) and rules):
        raise CannotCheck(
            f"--rules {folder} holds no rule: a module needs a function under `@rule`"
        )
    return rules


def _guarded(name: str, load: Callable[[], object]) -> object:
    try:
        return load()
    except Exception as error:
        raise CannotCheck(f"cannot load the rules of {name}: {describe_crash(error)}") from None


def describe_crash(error: BaseException) -> str:
    """An exception's type and place, but not its text, which may quote a secret."""
    from traceback import extract_tb

    place = extract_tb(error.__traceback__)[-1]
    file, line = place.filename, place.lineno
    if isinstance(error, SyntaxError):
        file, line = error.filename or file, error.lineno or line
    return f"{type(error).__name__} at {os.path.basename(file)}:{line}"
