"""Tells from text alone that commands start no pipeline. In doubt, they may start one.

The text is a shell script, or a whole YAML file that holds some.
"""

import re

_COMMAND_START = r"(?:^|run:|[;&|])[ \t\"']*+"
_ASSIGNMENTS = r"""(?:\w+=(?:"[^"\n`(]*+"|[\w./:${}-]*+)(?:[ \t]|\\\n)++)*+"""
_LAUNCHER = r"(?:(?:uv|poetry|pipenv|pdm|pipx) run |uvx )?(?:python[\d.]* -m )?"
_HARMLESS_PROGRAM = (
    r"pip3?|pytest|unittest|coverage|ruff|mypy|pyright|black|flake8|isort|pylint|pre[-_]commit"
    r"|sqlfluff|mkdocs|build|twine|venv|echo|git|mkdir|python[\d.]* (?:--version|-V)"
    r"|uv (?:--version|sync|pip|venv|lock|build|publish|python|export|cache)"
    r"|(?:uv tool|pipx) install"
    r"|(?:poetry|pipenv|pdm) (?:install|sync|config|lock|check|build|publish|export)"
    r"|docker (?:login|pull|push|logs|ps)"
)
# These end wherever another command could start, in the shell or in YAML.
_VARIABLE = r"\$\{\{[^{}\n]*\}\}|\$\{\w+\}"
_QUOTED_WORDS = r'"[\w ().-]*+"'
_ARGUMENTS = rf"(?:{_VARIABLE}|{_QUOTED_WORDS}|\\\n|[^;&|\n`(){{}}\\])*+"
_HARMLESS_COMMAND = re.compile(
    rf"(?m)({_COMMAND_START}){_ASSIGNMENTS}{_LAUNCHER}(?:{_HARMLESS_PROGRAM})(?!\S){_ARGUMENTS}"
    r"|^[ \t]*+(?:#|(?:- )?(?:name|shell|cache): [^\n{]*$).*"
)
_LAUNCHING_WORD = re.compile(
    r"(?<![\w-])(?:python[\d.]*|py|pypy3?|g?make|just|task|(?:ba|da|a|z)?sh|source|eval|uvx?|pipx"
    r"|poetry|pipenv|pdm|hatch|docker(?:-compose)?|podman|build-push-action"
    r"|helm (?:upgrade|install))(?![\w/-])"
)
# A variable or a path in the place of a program, or any program that is given a Python file.
_INDIRECT_COMMAND = re.compile(
    rf"(?m){_COMMAND_START}{_ASSIGNMENTS}(?:(?:exec|time|sudo|then|do|else|if|env|timeout \S+) +)*"
    r"[\"']?(?:\$|[\w.-]*/|[\w-]+ +\S+\.py\b)|[ \"']\./|uses:\s*+(?:\S*\.github/workflows/|\$/)"
)


def without_harmless_commands(text: str) -> str:
    """Text without comments, and without the commands that only install, test or print."""
    return _HARMLESS_COMMAND.sub(r"\1", text)


def may_lead_to_python(text: str) -> bool:
    return bool(_LAUNCHING_WORD.search(text) or _INDIRECT_COMMAND.search(text))
