"""Seeded project files and installer commands. Their packages are empty local wheels."""

import json
import re
from typing import NamedTuple

# What each package, and each extra, brings.
PACKAGES = {f"leaf{number}": [] for number in range(12)} | {
    "kit": ["leaf0"],
    "kit[more]": ["leaf1"],
    "box": ["kit", "kit[more]", "leaf2"],
}
NAMES = [name for name in PACKAGES if "[" not in name]
WHEEL = "-1-py3-none-any.whl"
_ENV_FILES = {"a.env": "VA=a\nVB=a\n", "b.env": "VB=b\nVC='${VA}b'\n", ".env": "VA=dot\nVD=dot\n"}
_BUILD = '[build-system]\nrequires = ["uv_build>=0.7,<99"]\nbuild-backend = "uv_build"\n'


class Project(NamedTuple):
    files: dict
    commands: list  # the last one starts show.py
    lock: str = ""  # a command whose lock file is committed
    later_files: dict | None = None  # what is changed after that


def _some(random, choices, most=2):
    return random.sample(choices, random.randint(0, most))


def _list(random):
    return json.dumps(random.sample(list(PACKAGES), random.randint(1, 2)))


def _words(*parts):
    return " ".join(word for part in parts for word in ([part] if isinstance(part, str) else part))


def _standard(random, name, needs=()):
    dependencies = json.dumps([*json.loads(_list(random)), *needs])
    nested = random.choice([f'["{name}[one]"]', _list(random)])
    included = random.choice(['[{include-group = "etl"}]', _list(random)])
    return (
        f'[project]\nname = "{name}"\nversion = "1"\nrequires-python = ">=3.11,<4"\n'
        f"dependencies = {dependencies}\n"
        f"[project.optional-dependencies]\none = {_list(random)}\ntwo = {nested}\n"
        f"[dependency-groups]\ndev = {_list(random)}\netl = {_list(random)}\none = {included}\n"
    )


def _lists(random):
    return {
        "a.txt": "\n".join(json.loads(_list(random))) + random.choice(["", "\n-r sub/b.txt"]),
        "sub/b.txt": random.choice(["leaf3  # why", "-r c.txt", "-c c.txt\nleaf4"]),
        "sub/c.txt": "\n".join(_some(random, NAMES, 3)),
    }


def _uv_options(random, members):
    choices = [
        *("--no-dev", "--dev", "--only-dev", "--all-extras", "--all-groups", "--extra one"),
        *("--extra=two", "--group etl", "--group one", "--only-group etl", "--no-group dev"),
        *("--no-default-groups", "--all-extras --no-extra one", "--all-groups --no-group etl"),
        *("-q", "--no-editable", "--link-mode copy"),
    ]
    if members:
        choices += ["--all-packages", "--package app", "--package lib", "--project libs/lib"] * 2
    return _some(random, choices)


def _uv_files(random, members):
    settings = random.choice(["", "", 'default-groups = ["etl"]\n', 'default-groups = "all"\n'])
    files = {"pyproject.toml": _standard(random, "shop") + f"[tool.uv]\n{settings}"}
    if members:
        root = _standard(random, "shop", _some(random, ["app", "lib[one]"], 1))
        if random.random() < 0.2:
            root = root[root.index("[dependency-groups]") :]
        files["pyproject.toml"] = (
            f'{root}[tool.uv]\n{settings}[tool.uv.workspace]\nmembers = ["app", "libs/*"]\n'
            "[tool.uv.sources]\napp = {workspace = true}\nlib = {workspace = true}\n"
        )
        app = _standard(random, "app", _some(random, ["lib", "lib[two]"], 1))
        files |= {"app/pyproject.toml": app + _BUILD, "app/src/app/__init__.py": ""}
        files["libs/lib/pyproject.toml"] = _standard(random, "lib") + _BUILD
        files["libs/lib/src/lib/__init__.py"] = ""
    return files


def uv_project(random):
    members = random.random() < 0.4
    files = _uv_files(random, members) | _lists(random) | _ENV_FILES
    is_locked = random.random() < 0.6
    frozen = ["--frozen"][: is_locked and random.random() < 0.5]
    commands = []
    for _ in range(random.randint(0, 3)):
        options = _uv_options(random, members)
        choices = [
            _words("uv sync", options, frozen, _some(random, ["--inexact", "--dry-run"], 1)),
            _words("uv sync", options, frozen),
            _words("uv venv --allow-existing; uv pip install", random.choice(NAMES)),
            "uv venv --allow-existing; uv pip install -r a.txt",
            "uv venv --allow-existing; uv pip sync sub/c.txt a.txt",
            _words("uv export --no-emit-workspace", options, frozen, "> e.txt")
            + "; uv venv --allow-existing; uv pip install -r e.txt",
            "uv venv --allow-existing; uv pip install --group etl",
            "export "
            + random.choice(["UV_NO_DEV=1", "UV_NO_DEV=0", "UV_NO_GROUP=etl", "VA=shell"]),
            f"export {random.choice(['UV_NO_SYNC=true', 'UV_NO_DEFAULT_GROUPS=1'])}",
            "export UV_ENV_FILE='b.env a.env'",
        ]
        if members:
            choices.append("uv venv --allow-existing; uv pip install -e './app[one]'")
        commands.append(random.choice(choices))
    launch = [
        *("--no-sync", "--no-sync", "--exact", "--isolated", "--no-project", "--with leaf5,kit"),
        *("--with-requirements a.txt", "--env-file a.env --env-file b.env", "--no-env-file"),
    ]
    target = random.choice(["show.py", "python show.py", "block.py", "python block.py", "-m show"])
    run = _words("uv run", _uv_options(random, members), frozen, _some(random, launch), target)
    others = ["uv venv --allow-existing; source .venv/bin/activate; python block.py"]
    others += ["uv run --directory sub ../show.py", "UV_WORKING_DIR=sub uv run -q ../show.py"]
    if members:
        others.append(
            _words("cd app; uv run", _uv_options(random, []), frozen, "python ../show.py")
        )
    commands.append(random.choice([run] * 9 + others))
    files["block.py"] = f"# /// script\n# dependencies = {_list(random)}\n# ///\nimport show\n"
    later_files = None
    if frozen and random.random() < 0.5:
        text = files["pyproject.toml"]
        later_files = {"pyproject.toml": text.replace("leaf3", "leaf7").replace('"kit"', '"box"')}
    return Project(files, commands, "uv lock" * is_locked, later_files)


def pip_project(random):
    commands = []
    for _ in range(random.randint(1, 2)):
        what = ["-r a.txt", "-qr a.txt", "-Ursub/b.txt", "--requirement=sub/c.txt", "'kit[more]'"]
        what += ["box", "leaf5==1", "-c sub/c.txt leaf6"]
        how = ["--no-deps", "--dry-run", "-U", "--timeout 5", "--no-cache-dir", "--pre", "-qq"]
        start = random.choice(["pip install", "pip -q install", "PIP_NO_DEPS=1 pip install"])
        commands.append(_words(start, _some(random, how), random.sample(what, 2)))
    return Project(_lists(random), [*commands, "python show.py"])


def _table(random, most=2):
    names = random.sample([name for name in NAMES if name < "leaf7"], random.randint(1, most))
    lines = [f'{name} = "*"\n' for name in names]
    return "".join(lines).replace('kit = "*"', 'kit = {version = "*", extras = ["more"]}')


def poetry_project(random):
    optional = random.choice(["", "[tool.poetry.group.etl]\noptional = true\n"])
    if random.random() < 0.5:
        text = _standard(random, "shop").replace('["shop[one]"]', '["leaf9"]')
        text += f"[tool.poetry]\npackage-mode = false\n{optional}"
    else:
        text = (
            '[tool.poetry]\npackage-mode = false\n[tool.poetry.dependencies]\npython = "^3.11"\n'
            f'{_table(random)}leaf8 = {{version = "*", optional = true}}\n'
            'leaf9 = {version = "*", optional = true}\n'
            '[tool.poetry.extras]\none = ["leaf8"]\ntwo = ["leaf8", "leaf9"]\n'
            f"[tool.poetry.group.dev.dependencies]\n{_table(random)}{optional}"
            f"[tool.poetry.group.etl.dependencies]\n{_table(random)}"
        )
    # Poetry reads no index from a folder, so each package is named by its file.
    text = re.sub(r'(?m)^(\w+) = "\*"', r'\1 = {version = "*"}', text)
    text = re.sub(r'(?m)^(\w+) = \{version = "\*"', rf'\1 = {{path = "../wheels/\1{WHEEL}"', text)
    head, mark, tail = text.partition("[tool.poetry]")
    head = re.sub(r'"((leaf\d+|kit|box)[^"]*)"', rf'"\1 @ <<index>>/\2{WHEEL}"', head)
    text = head + mark + tail
    text += '[[tool.poetry.source]]\nname = "local"\nurl = "<<index>>"\npriority = "primary"\n'
    options = ["--with etl", "--without dev", "--without dev,etl", "--only main", "--only etl"]
    options += ["--only main,etl", "-E one", "--extras 'one two'", "--all-extras", "--all-groups"]
    options += ["--no-root", "-n", "--without main"]
    commands = []
    for _ in range(random.randint(1, 2)):
        action = random.choice(["install", "install", "sync", "-n install"])
        commands.append(_words("poetry", action, _some(random, options)))
    runs = ["poetry run python show.py", "poetry -n run python show.py", "python show.py"]
    runs += ["cd sub; poetry run python ../show.py", "poetry -C sub run python ../show.py"]
    files = {"pyproject.toml": text, "sub/empty": ""} | _ENV_FILES
    return Project(files, [*commands, random.choice(runs)], "poetry lock")


def pipenv_project(random):
    text = '[[source]]\nname = "local"\nurl = "<<index>>"\nverify_ssl = false\n'
    text += f"[packages]\n{_table(random)}[dev-packages]\n{_table(random)}[etl]\n{_table(random)}"
    options = _some(random, ["--dev", "--categories etl", "--categories 'packages etl'"], 1)
    runs = ["pipenv run python show.py", "cd sub; VA=shell pipenv run python ../show.py"]
    runs += ["PIPENV_DONT_LOAD_ENV=1 pipenv run python show.py"]
    runs += ["PIPENV_DOTENV_LOCATION=a.env pipenv run python show.py"]
    commands = [_words("pipenv", random.choice(["install", "sync"]), options), random.choice(runs)]
    return Project({"Pipfile": text, "sub/empty": ""} | _ENV_FILES, commands, "pipenv lock")


GENERATORS = {
    "uv": uv_project,
    "pip": pip_project,
    "poetry": poetry_project,
    "pipenv": pipenv_project,
}
