"""Seeded Compose projects, each compared with what `docker-compose config` makes of it.

Run `python -m tests.deployments.generated_compose FIRST COUNT` for a long comparison. It needs
Compose 2.24 or later on the PATH, and no Docker daemon.
"""

import json
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from prodgate.model import Unknown
from tests.deployments.finding import deployments, script
from tests.scratch import Scratch

FOLDERS = ["", "deploy", "deploy/more", "shared"]
NAMES = ["A", "B", "C", "D"]
SHELL_NAMES = ["X", "Y", "Z"]
REFERENCES = ["$N", "${N}", "${N:-d}", "${N-d}", "${N:+p}", "${N+p}", "${N:-${M:-$N}}", "$$N"]
VOLUMES = [".:/mnt:ro", {"type": "bind", "source": ".", "target": "/mnt"}]
WORDS = ["run", "'a b'", '"c d"', "e\\ f", "--k=v", "&& more", "'$$Q'", "#g", '""']


def compose_program():
    program = shutil.which("docker-compose")
    if program is None:
        return None
    version = subprocess.run([program, "version", "--short"], capture_output=True, text=True)
    if version.stdout.startswith("1."):
        return None
    return program


class Project:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.files = {}
        self.shell = {name: self.pick(["", "shell"]) for name in self.some(SHELL_NAMES)}
        for folder in FOLDERS:
            self.add_folder(folder)
        self.directory = self.pick(FOLDERS)
        self.options = self.add_compose_files()

    def pick(self, choices):
        return self.chance.choice(choices)

    def some(self, choices):
        return [one for one in choices if self.chance.random() < 0.4]

    def value(self, names=SHELL_NAMES):
        reference = self.pick(REFERENCES).replace("N", self.pick(names))
        reference = reference.replace("M", self.pick(names))
        return self.pick(["plain", "", reference, f"a-{reference}-b", "${X:-'q r'}"])

    def env_file(self, names, label):
        lines = []
        for name in self.some(names):
            value = self.pick([label, self.value(SHELL_NAMES + NAMES).replace("'", "")])
            form = self.pick(["{}={}", '{}="{}"', "{}='{}'", "export {}={}", "{}={}x # note"])
            lines.append(form.format(name, value))
        return "\n".join([*lines, "# end", ""])

    def add_folder(self, folder):
        prefix = f"{folder}/".lstrip("/")
        stages = f"FROM python:3 AS one\nARG X=none\nENV BUILT=/{folder} ARGUMENT=$X STAGE=one\n"
        self.files[f"{prefix}Dockerfile"] = f'{stages}ENTRYPOINT ["dbt"]\nFROM one\nENV STAGE=two\n'
        for name in ("a.env", "b.env"):
            self.files[prefix + name] = self.env_file(NAMES, prefix + name)
        self.files[f"{prefix}fill.env"] = self.env_file(SHELL_NAMES, f"{prefix}fill")
        if self.chance.random() < 0.6:
            self.files[f"{prefix}.env"] = self.env_file(SHELL_NAMES, f"{prefix}dot")

    def environment(self):
        values = {name: self.pick([self.value(), None, 5, True]) for name in self.some(NAMES)}
        values |= dict.fromkeys(self.some(SHELL_NAMES))
        if self.chance.random() < 0.5:
            return values
        return [name if value is None else f"{name}={value}" for name, value in values.items()]

    def service(self, *, is_first):
        words = [self.pick([*WORDS, self.value()]) for _ in range(3)]
        arguments = self.pick([{"X": self.value()}, ["X"], ["X=given"]])
        keys = {
            "environment": self.environment(),
            "env_file": self.pick(["a.env", ["b.env", "a.env"], [{"path": "b.env"}]]),
            "command": self.pick([" ".join(["run", *words]), words]),
            "entrypoint": self.pick(["dbt own", ["dbt"]]),
            "volumes": [self.pick(VOLUMES)],
            "build": self.pick([".", {"context": "."}, {"context": ".", "args": arguments}]),
        }
        chosen = self.some(keys)
        if is_first:
            chosen = list(dict.fromkeys([*chosen, "build"]))
        lines = []
        for key in chosen:
            tag = "" if is_first else self.pick(["", "", "", "!override ", "!reset "])
            if key == "build" and tag == "!reset ":
                tag = ""
            if key == "build" and not is_first and not tag and self.chance.random() < 0.3:
                keys[key] = {"target": "one"}
            lines.append(f"    {key}: {tag}{json.dumps(keys[key])}\n")
        return "".join(lines) or "    init: true\n"

    def relative(self, path, start):
        return "../" * len(Path(start).parts) + (path or ".")

    def add_compose_files(self):
        folder = self.pick(FOLDERS)
        first = f"{folder}/compose.yaml".lstrip("/")
        options = []
        if self.chance.random() < 0.4:
            self.directory = self.pick([one for one in FOLDERS if one.startswith(folder)])
            second = first.replace(".yaml", ".override.yaml")
        else:
            second = f"{self.pick(FOLDERS)}/second.yaml".lstrip("/")
            options = ["-f", self.relative(first, self.directory)]
        if self.chance.random() < 0.7:
            self.files[second] = "services:\n  job:\n" + self.service(is_first=False)
            if options:
                options += ["-f", self.relative(second, self.directory)]
        if options and self.chance.random() < 0.25:
            folder = self.pick(FOLDERS)
            options += ["--project-directory", self.relative(folder, self.directory)]
        if self.chance.random() < 0.2:
            options += ["--env-file", "fill.env"]
        self.files[first] = self.first_file(folder)
        return options

    def first_file(self, folder):
        other = self.relative("shared/other.yaml", folder)
        own = "services:\n  job:\n" + self.service(is_first=True)
        form = self.pick(["own", "own", "extends", "extends itself", "include"])
        if form == "own":
            return own
        if form == "extends itself":
            child = self.service(is_first=False)
            return own.replace("job:", "parent:") + f"  job:\n    extends: parent\n{child}"
        self.files["shared/other.yaml"] = own
        if form == "include":
            return f"include: [{other}]\nservices: {{}}\n"
        extends = f"    extends: {{file: {other}, service: job}}\n"
        return f"services:\n  job:\n{extends}{self.service(is_first=False)}"


def real_job(program, project, root):
    """What Compose makes of the service. None if it refuses the files."""
    done = subprocess.run(
        [program, *project.options, "config", "--format", "json"],
        cwd=root / project.directory,
        env={**project.shell, "HOME": str(root), "DOCKER_HOST": f"unix://{root}/no.sock"},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        return None
    job = json.loads(done.stdout.replace("$$", "$").replace(str(root), ""))["services"]["job"]
    build = job["build"]
    given = {name: text for name, text in job.get("environment", {}).items() if text is not None}
    argument = build.get("args", {}).get("X")
    image = {
        "BUILT": build["context"] or "/",
        "ARGUMENT": "none" if argument is None else argument,
        "STAGE": build.get("target", "two"),
    }
    mounted = [volume.get("source", "").lstrip("/") for volume in job.get("volumes", [])]
    return {
        "variables": image | given,
        "arguments": (job.get("entrypoint") or ["dbt"])[1:] + (job.get("command") or []),
        "mounted": (mounted or ["/mnt"])[-1],
    }


def our_job(project, scratch):
    """What prodgate makes of the service. None if it has a doubt."""
    assignments = [f"{name}={value}" for name, value in project.shell.items()]
    command = [*assignments, "docker", "compose", *project.options, "run", "--rm", "job"]
    found = deployments(scratch, script(f"cd ./{project.directory}\n{shlex.join(command)}"))
    runs = [run for run in found.runs if run.name.endswith("daily.yml:load")]
    doubts = [run.doubts.about(Unknown.COMMAND, Unknown.VARIABLES) for run in runs]
    if found.unreadable or any(doubts):
        return None
    (run,) = runs
    return {
        "variables": {name: node.value for name, node in run.variables.items()},
        "arguments": [node.value for node in run.arguments],
        "mounted": run.locate("/mnt"),
    }


def compare(program, seed, root):
    """Both answers."""
    project = Project(seed)
    scratch = Scratch(root).write({name: text.encode() for name, text in project.files.items()})
    real = real_job(program, project, scratch.root)
    return real, real and our_job(project, scratch)


def main(first, count):
    program = compose_program()
    totals = dict.fromkeys(["agree", "doubt", "refused", "differ"], 0)
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as root:
            real, ours = compare(program, seed, root)
        if real is None:
            totals["refused"] += 1
        elif ours is None:
            totals["doubt"] += 1
        elif ours == real:
            totals["agree"] += 1
        else:
            totals["differ"] += 1
            print(f"seed {seed}\n  Compose:  {real}\n  prodgate: {ours}")
    print(totals)
    return totals["differ"] > 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
