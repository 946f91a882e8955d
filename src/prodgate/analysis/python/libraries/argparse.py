"""`argparse`, given the words of a run's command."""

from collections.abc import Callable

from prodgate.analysis.python.interpreter.runtime import Runtime
from prodgate.analysis.python.interpreter.values import (
    ABSENT,
    COMMAND_LINE,
    NONE,
    UNKNOWN,
    PlainObject,
    PythonCall,
    PythonObject,
    Slots,
    Table,
    Value,
    function,
    items_of,
    new_dict,
    new_list,
    one_of,
    returning,
    truth,
)
from prodgate.analysis.python.libraries.command_line import CommandOption, Words, parse_words
from prodgate.analysis.python.module import Expr, last_name
from prodgate.arguments import Style

_GROUP_METHODS = ("add_argument_group", "add_mutually_exclusive_group")


def find_in_argparse(runtime: Runtime, words: Words, dotted: str) -> Value | None:
    if dotted == "argparse.ArgumentParser":
        return function(lambda call: Value(_ArgumentParser(runtime, words, call)))
    return None


class _ArgumentParser(PythonObject):
    def __init__(self, runtime: Runtime, words: Words, call: PythonCall) -> None:
        self._runtime = runtime
        self._words = words
        self._options: list[CommandOption] = []
        self._defaults: dict[str, Value] = {}
        self._commands: dict[str, _ArgumentParser] = {}
        self._command_name = ""  # the attribute that gets the subcommand's name
        for parent in items_of(call.keywords.get("parents", NONE))[0]:
            if isinstance(parent.data, _ArgumentParser):
                self._options += parent.data._options

    def attribute(self, name: str, expr: Expr) -> Value:
        methods: dict[str, Callable[[PythonCall], Value]] = {
            "add_argument": self._add_argument,
            "add_parser": self._add_parser,
            "add_subparsers": self._add_subparsers,
            "parse_args": self._parse_args,
            "parse_known_args": lambda call: new_list([self._parse_args(call), UNKNOWN]),
            "set_defaults": self._set_defaults,
        }
        if name in methods:
            return function(methods[name])
        if name in _GROUP_METHODS:
            return returning(Value(self))
        return UNKNOWN

    def _add_argument(self, call: PythonCall) -> Value:
        names = [value.text for value in call.positional]
        if names and all(names) and not call.open:
            self._options.append(_option(names, call.keywords))
        return UNKNOWN

    def _add_subparsers(self, call: PythonCall) -> Value:
        self._command_name = call.keywords.get("dest", NONE).text
        return Value(self)

    def _add_parser(self, call: PythonCall) -> Value:
        parser = _ArgumentParser(self._runtime, self._words, call)
        self._commands[call.argument(0, "name").text] = parser
        return Value(parser)

    def _set_defaults(self, call: PythonCall) -> Value:
        self._defaults |= call.keywords
        return NONE

    def _parse_args(self, call: PythonCall) -> Value:
        passed = call.argument(0, "args", NONE)
        words: Words = None
        if passed.data is None:
            words = self._words
        elif type(passed.data) is Table and passed.data.is_exact:
            words, _ = items_of(passed)
        return Value(_Namespace(self._runtime, self._values(words)))

    def _values(self, words: Words) -> dict[str, Value]:
        options = []
        for option in self._options:
            options.append(option._replace(default=self._defaults.get(option.name, option.default)))
        values, rest, _ = parse_words(
            options, words, Style.ARGPARSE, has_commands=bool(self._commands)
        )
        values = self._defaults | {self._command_name: NONE} | values
        if rest and rest[0].text in self._commands:
            return values | self._command_values(rest[0].text, rest[1:])
        if rest == []:
            return values
        possible: dict[str, list[Value]] = {}
        for command in self._commands:
            for name, value in self._command_values(command, None).items():
                possible.setdefault(name, []).append(value)
        return values | {name: one_of(some, (COMMAND_LINE,)) for name, some in possible.items()}

    def _command_values(self, command: str, words: Words) -> dict[str, Value]:
        name = Value(command)
        if not command:
            name = UNKNOWN
        return self._commands[command]._values(words) | {self._command_name: name}


class _Namespace(PlainObject):
    """What `parse_args` gives."""

    def __init__(self, runtime: Runtime, values: dict[str, Value]) -> None:
        self._runtime = runtime
        self._values = Slots()
        self._values.update(values.items())

    def attribute(self, name: str, expr: Expr) -> Value:
        return self._values.get(name, ABSENT).present()

    def entries(self) -> Value:
        return new_dict({name: value for name, value in self._values.items() if name})

    def set_attribute(self, name: str, value: Value) -> bool:
        self._runtime.store(self._values, name, value)
        return True


def _option(names: list[str], keywords: dict[str, Value]) -> CommandOption:
    """The option that one call of `add_argument` declares."""
    flags = [name for name in names if name.startswith("-")]
    long_flags = [flag for flag in flags if flag.startswith("--")]
    name = keywords.get("dest", NONE).text or (long_flags or names)[0].lstrip("-").replace("-", "_")
    action, count = keywords.get("action", Value("store")), keywords.get("nargs", NONE)
    default = keywords.get("default", NONE)
    switches = None
    if action.text in ("store_true", "store_false"):
        switches = dict.fromkeys(flags, Value(action.text == "store_true"))
        default = keywords.get("default", Value(action.text == "store_false"))
    elif action.text in ("store_const", "append_const", "count"):
        switches = dict.fromkeys(flags, keywords.get("const", UNKNOWN))
    elif _written_name(action) == "BooleanOptionalAction":
        switches = dict.fromkeys(flags, Value(True))
        switches |= {f"--no-{flag[2:]}": Value(False) for flag in long_flags}
        flags = list(switches)
    choices, has_more = items_of(keywords.get("choices", NONE))
    if has_more:
        choices = []
    is_required = truth(keywords.get("required", NONE)) is True
    return CommandOption(
        name,
        flags,
        default,
        switches,
        choices,
        required=is_required or (not flags and count.text not in ("?", "*")),
        nargs=count,
        repeated=action.text in ("append", "append_const", "extend"),
        is_text=bool(action.text) and _written_name(keywords.get("type", NONE)) in ("", "str"),
    )


def _written_name(value: Value) -> str:
    if value.expr is None:
        return ""
    return last_name(value.expr.node) or "computed"
