"""Reads the arguments of a task as text. Of several possible values, it takes production's."""

import re

from prodgate.analysis.python import Expr
from prodgate.analysis.python.interpreter.values import Table, Value, items_of
from prodgate.deployments.commands.python_children import text_of
from prodgate.deployments.interpolation import split_words
from prodgate.deployments.orchestrators.objects import Record
from prodgate.deployments.orchestrators.paths import guess_paths
from prodgate.deployments.process import Process
from prodgate.deployments.text import COMPUTED, HOLE, Text
from prodgate.model import Origin, Unknown, is_development_name, is_production_name

_JINJA_VALUE = r"(?s)\{\{.{0,1000}?\}\}"
_JINJA_BLOCK = r"(?s)\{%.{0,5000}%\}"
_CHOOSING = r"(?:^| )(?:-t|--target|--pro|--vars)"  # the options that choose what is checked
_DEEPEST = 3


class ArgumentReader:
    """Reads values for one process, and notes on it what they leave in doubt."""

    def __init__(self, process: Process, origin: Origin, place: Expr | None) -> None:
        self.process = process
        self.origin = origin
        self.place = place  # None for a task that no Python describes
        self.has_templates = False  # whether the orchestrator renders each text with Jinja
        self.is_sure = True  # whether the task has added no doubt of its own

    def doubt(self, why: str, *kinds: Unknown) -> None:
        self.is_sure = False
        self.process.doubt(self.origin, why, *kinds)

    def text(self, value: Value) -> Text:
        return self.rendered(self._likeliest_text(value))

    def rendered(self, text: Text) -> Text:
        if self.has_templates:
            text = text.substitute(_JINJA_BLOCK, lambda _: COMPUTED)
            text = text.substitute(_JINJA_VALUE, lambda _: Text.declared())
        guess_paths(self.process, text, self.origin.path)
        return text

    def words(self, value: Value) -> list[Text]:
        """The items of a list. An item that may be absent is left out, unless it may matter."""
        value = self._likeliest(value)
        if value.data is None:
            return []
        items, is_open = items_of(value)
        words: list[Text] = []
        optional: list[str] = []
        for item in items:
            text = self.description(item.present())
            follows_option = words and words[-1].value.startswith("-")
            if not item.may_be_absent:
                words.append(self.text(item))
            elif follows_option and not optional and not text.startswith("-"):
                words.append(Text.declared().placed_at(self.origin))  # It is that option's value.
            else:
                optional.append(text)
        if is_open or re.search(_CHOOSING, " ".join(optional)):
            words.append(COMPUTED.placed_at(self.origin))
        return words

    def command_words(self, value: Value) -> list[Text]:
        """The words of a command that is a list or one text."""
        if value.data is None or any(type(option.data) is Table for option in value.options):
            return self.words(value)
        return split_words(self.text(value))

    def option(self, name: str, value: Value) -> list[Text]:
        """An option with its value, or nothing if the value is `None`."""
        if value.data in (None, ""):
            return []
        return [Text.plain(name), self.text(value)]

    def record(self, value: Value) -> Record | None:
        if not any(isinstance(option.data, Record) for option in value.options):
            return None
        data = self._likeliest(value).data
        if isinstance(data, Record):
            return data
        return None

    def description(self, value: Value, depth: int = 0) -> str:
        """The texts in a value, also those inside its lists and objects."""
        parts = None
        if isinstance(value.data, Record):
            parts = list(value.data.arguments.values())
        elif type(value.data) is Table:
            parts = list(value.data.slots.values())
        if parts is None or depth > _DEEPEST:
            return self._plain_text(value).value
        return " ".join(self.description(part, depth + 1) for part in parts)

    def _plain_text(self, value: Value) -> Text:
        assert self.place
        return text_of(value, self.process, self.place)

    def _likeliest_text(self, value: Value) -> Text:
        chosen = self._likeliest(value)
        if chosen.expr is None and value.expr:
            chosen = chosen.used_at(value.expr)
        if chosen.pieces:
            return Text.join(map(self._likeliest_text, chosen.pieces))
        return self._plain_text(chosen)

    def _likeliest(self, value: Value) -> Value:
        options = value.present().options
        if len(options) == 1:
            return options[0]
        words = [set(self.description(option).split()) for option in options]
        shared = set.intersection(*words)
        differences = [" ".join(sorted(own - shared)) for own in words]
        pairs = zip(options, differences, strict=True)
        chosen, difference = max(pairs, key=lambda pair: self._likelihood(*pair))
        if all(text[0] == "-" and not re.search(_CHOOSING, text) for text in differences if text):
            return chosen  # At most, they differ by an option such as `--full-refresh`.
        why = "something out of sight chooses among the values of this task"
        if value.inputs:
            why = f"`{value.inputs[0]}` chooses among the values of this task"
        if "/" in difference:
            self.process.machine.doubt(self.origin, why, Unknown.VARIABLES, Unknown.FILES)
        elif is_production_name(difference):
            self.doubt(why, Unknown.VARIABLES)
        elif HOLE not in difference:
            self.doubt(why, Unknown.VARIABLES, Unknown.COMMAND)
        return chosen

    def _likelihood(self, option: Value, text: str) -> tuple[int, ...]:
        """A default that is empty, or is named for development, is one that production replaces."""
        names = " ".join(word for word in text.split() if "/" not in word)
        is_replaced = is_development_name(names) or option.data in (None, "")
        files = self.process.files
        paths = [self.process.absolute(word) or "/" for word in text.split() if "/" in word]
        exists = any(files.find_folder(path) is not None for path in paths)
        return is_production_name(names), not is_replaced, -text.count(HOLE), exists, -len(text)
