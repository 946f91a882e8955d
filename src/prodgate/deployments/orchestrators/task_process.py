"""The process in which a task starts a command, with the folder and variables that it sets."""

from collections.abc import Sequence

from prodgate.analysis.python.interpreter.nodes import to_node
from prodgate.analysis.python.interpreter.values import INHERITED, Sentinel, Value, entries_of
from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.orchestrators.arguments import ArgumentReader
from prodgate.deployments.process import Variable
from prodgate.deployments.text import COMPUTED, EMPTY, HOLE, Text
from prodgate.model import Fact, Unknown, Unseen, is_production_name


class TaskProcess(ArgumentReader):
    """It begins as a copy of its worker."""

    command = EMPTY  # what was started

    def add_fact(self, fact: Fact) -> None:
        self.process.facts = [*self.process.facts, fact]

    def absolute(self, path: Text) -> Text:
        absolute = self.process.absolute(path.value)
        if absolute is None:
            return COMPUTED.placed_at(path.origin)
        return Text.plain(absolute).placed_at(path.origin)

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
        if text.content is Unseen.COMPUTED:
            text = Text.declared()  # Whatever it is, it is set.
        origin = self.origin
        if value.variable and text.is_known and value.variable.source:
            origin = value.variable._replace(name_start=0, name_end=0)
        elif value.expr:
            origin = to_node(Value(None, value.expr), value.expr).origin
        self.process.put(name, Variable(text, origin))

    def run_words(self, words: Sequence[Text]) -> None:
        self.command = Text.join(words, " ")
        self.process.run_command(CommandLine(words, self.origin))

    def run_script(self, script: Text) -> None:
        self.command = script
        self.process.run_script(script)

    def run_elsewhere(self, command: Value) -> None:
        """Notes a command that is started out of sight."""
        self.command = Text.plain(self.description(command).replace(HOLE, ""))
