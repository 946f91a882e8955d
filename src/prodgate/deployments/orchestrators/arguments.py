"""Turns the arguments of a task into the command, folder and variables of a process."""

import json
import posixpath
import re
from collections.abc import Sequence

from prodgate.analysis.python import Expr
from prodgate.analysis.python.interpreter.nodes import to_node
from prodgate.analysis.python.interpreter.values import (
    INHERITED,
    Sentinel,
    Table,
    Value,
    entries_of,
    items_of,
)
from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.commands.python_children import text_of
from prodgate.deployments.facts import Cause, GeneratedProfile
from prodgate.deployments.filesystem import Content
from prodgate.deployments.orchestrators.objects import Made
from prodgate.deployments.orchestrators.workers import guess_paths
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED, HOLE, Text
from prodgate.model import (
    Fact,
    Fault,
    Origin,
    Unknown,
    Unseen,
    is_development_name,
    is_production_name,
)

_JINJA_VALUE = r"(?s)\{\{.{0,1000}?\}\}"
_JINJA_BLOCK = r"(?s)\{%.{0,5000}%\}"
_CHOOSING = r"(?:^| )(?:-t|--target|--pro|--vars)"  # the options that choose what is checked
_DEEPEST = 3
_GENERATED_FOLDER = "/generated-profile"


class Arguments:
    """The process of one command, and the reader of the values that describe it."""

    def __init__(self, process: Process, origin: Origin, place: Expr | None) -> None:
        self.process = process
        self._place = place  # None for a task that no Python describes
        self.origin = origin
        self.command = Text()  # what was started
        self.has_templates = False  # whether the orchestrator renders each text with Jinja

    def doubt(self, why: str, *kinds: Unknown) -> None:
        self.process.doubt(self.origin, why, *kinds)

    def add_fact(self, fact: Fact) -> None:
        self.process.facts = [*self.process.facts, fact]

    def _plain_text(self, value: Value) -> Text:
        assert self._place
        return text_of(value, self.process, self._place)

    def likeliest(self, value: Value) -> Value:
        """Of several possible values, the one that production most likely has."""
        options = value.present().options
        if len(options) == 1:
            return options[0]
        texts = [self._description(option) for option in options]
        if len(set(texts)) == 1:
            return options[0]
        shared = set.intersection(*(set(text.split()) for text in texts))
        own = [" ".join(sorted(set(text.split()) - shared)) for text in texts]
        ranks = [self._likelihood(*pair) for pair in zip(options, own, strict=True)]
        index = ranks.index(max(ranks))
        if all(text.startswith("-") and not re.search(_CHOOSING, text) for text in own if text):
            return options[index]  # They differ by an option such as `--full-refresh`.
        why = "something out of sight chooses among the values of this task"
        if "/" in own[index]:
            self.process.machine.doubt(self.origin, why, Unknown.VARIABLES, Unknown.FILES)
        elif is_production_name(own[index]):
            self.doubt(why, Unknown.VARIABLES)
        elif HOLE not in own[index]:
            self.doubt(why, Unknown.VARIABLES, Unknown.COMMAND)
        return options[index]

    def _likelihood(self, option: Value, text: str) -> tuple[object, ...]:
        """A default that is empty, or is named for development, is one that production replaces."""
        names = " ".join(word for word in text.split() if "/" not in word)
        is_replaced = is_development_name(names) or option.data in (None, "")
        files = self.process.machine.files
        paths = [self.process.absolute(word) or "/" for word in text.split() if "/" in word]
        exists = any(files.find_folder(path) is not None for path in paths)
        return is_production_name(names), not is_replaced, -text.count(HOLE), exists, -len(text)

    def _description(self, value: Value, depth: int = 0) -> str:
        parts = None
        if isinstance(value.data, Made):
            parts = list(value.data.arguments.values())
        elif type(value.data) is Table:
            parts = list(value.data.slots.values())
        if parts is None or depth > _DEEPEST:
            return self._plain_text(value).value
        return " ".join(self._description(part, depth + 1) for part in parts)

    def made(self, value: Value) -> Made | None:
        if not any(isinstance(option.data, Made) for option in value.options):
            return None
        data = self.likeliest(value).data
        if isinstance(data, Made):
            return data
        return None

    def text(self, value: Value) -> Text:
        return self.rendered(self._likeliest_text(value))

    def _likeliest_text(self, value: Value) -> Text:
        chosen = self.likeliest(value)
        if chosen.expr is None and value.expr:
            chosen = chosen.used_at(value.expr)
        if chosen.pieces:
            return Text.join(map(self._likeliest_text, chosen.pieces))
        return self._plain_text(chosen)

    def absolute(self, path: Text) -> Text:
        absolute = self.process.absolute(path.value)
        if absolute is None:
            return COMPUTED.placed_at(path.origin)
        return Text.plain(absolute).placed_at(path.origin)

    def mention(self, value: Value) -> None:
        """Notes a command that is started out of sight."""
        self.command = Text.plain(self._description(value).replace(HOLE, ""))

    def dbt_program(self, executable: Value) -> Text:
        """Whatever the file is called, it is dbt."""
        folder = ""
        if executable.data is not None:
            folder = posixpath.dirname(self._description(executable).replace(HOLE, ""))
        return Text.plain(posixpath.join(folder, "dbt")).placed_at(self.origin)

    def vars_option(self, value: Value) -> list[Text]:
        """dbt's `--vars`, for a dictionary. It is out of sight unless all of it is known."""
        if value.data is None or self._place is None:
            return []
        node = to_node(value, self._place)
        text = COMPUTED
        if not any(one.unseen or "{{" in one.text for one in node.scalars()):
            text = Text.plain(json.dumps(node.to_python()))
        return [Text.plain("--vars"), text.placed_at(node.origin)]

    def generate_profile(self, profile: GeneratedProfile) -> list[Text]:
        """The options that give dbt a profiles.yml which the task's library writes."""
        self.add_fact(profile)
        self.process.machine.files.written[f"{_GENERATED_FOLDER}/profiles.yml"] = Content(
            self.origin
        )
        return [Text.plain("--profiles-dir"), Text.plain(_GENERATED_FOLDER)]

    def rendered(self, text: Text) -> Text:
        if self.has_templates:
            text = text.substitute(_JINJA_BLOCK, lambda _: COMPUTED)
            text = text.substitute(_JINJA_VALUE, lambda _: Text.declared())
        guess_paths(self.process, text, self.origin.path)
        return text

    def words(self, value: Value) -> list[Text]:
        """The items of a list. An item that may be absent is left out, unless it may matter."""
        value = self.likeliest(value)
        if value.data is None:
            return []
        items, is_open = items_of(value)
        words = [self.text(item) for item in items if not item.may_be_absent]
        optional = [self._description(item.present()) for item in items if item.may_be_absent]
        if is_open or re.search(_CHOOSING, " ".join(optional)):
            words.append(COMPUTED.placed_at(self.origin))
        return words

    def option(self, name: str, value: Value) -> list[Text]:
        """An option with its value, or nothing if the value is `None`."""
        if value.data in (None, ""):
            return []
        return [Text.plain(name), self.text(value)]

    def check_target(self, value: Value) -> None:
        """A default such as that of `os.getenv("STAGE", "dev")` is meant for laptops."""
        process = self.process
        is_default = (
            value.keeps_place and value.variable is None and is_development_name(value.text)
        )
        if is_default and value.expr and process.job.production and process.is_complete:
            self.add_fact(Fault(Cause.DEFAULT_TARGET, value.expr.origin(), [value.text]))

    def change_folder(self, value: Value) -> None:
        if value.data is not None:
            self.process.directory = self.process.absolute(self.text(value).value)

    def set_variable(self, name: str, text: Text) -> None:
        origin = text.origin
        if origin.source is None:
            origin = self.origin
        self.process.put(name, Variable(text, origin))

    def replace_variables(self, value: Value) -> None:
        """The process gets only these variables, unless they include `os.environ`."""
        if Sentinel.OTHER_KEYS not in entries_of(value):
            process = self.process
            process.variables = {}
            process.doubts = process.doubts.without(Unknown.VARIABLES)
            process.machine.doubts = process.machine.doubts.without(Unknown.VARIABLES)
        self.add_variables(value)

    def add_variables(self, value: Value) -> None:
        if value.data is None:
            return
        entries = entries_of(value)
        for name, item in entries.items():
            if isinstance(name, str):
                self.add_variable(name, item)
            elif INHERITED not in entries:
                self.doubt("the variables of this task are computed", Unknown.VARIABLES)

    def add_variable(self, name: str, value: Value) -> None:
        """A default, such as a password for laptops, is not held against production."""
        if value.unset == name and value.is_unknown:
            return  # Reading it has failed, which is the finding.
        texts = [self._plain_text(option).value for option in value.options]
        is_likely = any(text.startswith("/") or is_production_name(text) for text in texts)
        text = Text.declared()
        if len(texts) == 1 or is_likely:
            text = self.text(value)
        origin = self.origin
        if value.expr:
            origin = to_node(Value(None, value.expr), value.expr).origin
        if text.content is Unseen.COMPUTED:
            text = Text.declared()  # Whatever it is, it is set.
        if value.variable and text.is_known and value.variable.source:
            origin = value.variable._replace(name_start=0, name_end=0)
        self.process.put(name, Variable(text, origin))

    def run_words(self, words: Sequence[Text]) -> None:
        self.command = Text.join(words, " ")
        self.process.run_command(CommandLine(words, self.origin))

    def run_script(self, script: Text) -> None:
        self.command = script
        self.process.run_script(script)
