"""Whatever a deployment file holds, its runs are found without a crash, at places that exist."""

import random
import re

import pytest

from tests.deployments.finding import WORKFLOW, deployments

ROUNDS = 6
SHELL = """\
set -a; . ./prod.env; export A="${B:-x} $(pwd)" C
f() { cd "$(dirname "$0")" && python "$@"; }
cat <<-END | tee -a .dlt/secrets.toml > /dev/null
\tkey = "$A"
\tEND
for x in a b; do printf '%s=%s\\n' $x 1 >> $GITHUB_ENV; done
case $A in a|b) cp -r ci .;; *) sed -i s/a/b/ x.toml;; esac
if [[ -z $A && ! -f x ]]; then exit 1; elif true; then env A=1 make -C . load; else f load.py; fi
uv run --with a,b --env-file prod.env -m load || true
while read a; do docker build -t j . && docker run -e A -v .:/app j; done < x
docker compose run job; pip install -e '.[a]' -r r.txt; dbt build <<< "x"
L=(a "b c"); g() { local A=${A%.*}; python load.py "${L[@]}" ${A##*/}; }; g; pushd ci; popd
for p in *.py; do echo $p | xargs -I {} python {}; done; just load a; task; python all.py; make x-a
find . -exec dbt run {} +; aws s3 sync s3://a .; pdm run start; docker compose exec job dbt run
"""
FILES = {
    "run.sh": SHELL,
    "prod.env": "B=1\n",
    ".dockerignore": "*.md\n!a\n",
    "Makefile": "include a.mk\nexport P ?= python\nload: a X=1\n\t@$(P) load.py\na: ; dbt run\n",
    "a.mk": "define F\n\tpython $(1).py\nendef\nx-%: %\n\t$(call F,load) $* $<\n",
    "justfile": 'export A := "a"\nload $B="b" *c: d\n  -python load.py {{B}}\nd:\n  dbt run\n',
    "Taskfile.yml": "tasks: {default: {deps: [a], env: {A: b}, cmds: [task: a]}, a: [dbt run]}\n",
    "all.py": "for f in ['load.py']:\n    subprocess.run([sys.executable, f, str(A / 'b')])\n",
    "pyproject.toml": '[tool.pdm.scripts]\nstart = {cmd = "python load.py"}\n',
    "kustomization.yaml": "resources: [job.yaml]\npatches: [path: job.yaml]\n",
    WORKFLOW: """\
on: {push: , workflow_dispatch: {inputs: {a: {default: b, required: true}, c: {options: [d, e]}}}}
env: {A: "${{ secrets.A || format('{0}', inputs.a) }}"}
jobs:
  call: {uses: ./.github/workflows/daily.yml, with: {a: 1}, secrets: {b: c}}
  load:
    needs: [call]
    if: github.event_name == 'push' && !contains(github['ref'], 'x')
    runs-on: ubuntu-latest
    environment: {name: prod}
    strategy: {matrix: {a: [1, {b: 2}], include: [{a: 1, c: 2}], exclude: [{a: 3}]}}
    steps:
      - {uses: actions/checkout@v4, with: {path: ., sparse-checkout: ci}}
      - {run: "bash run.sh ${{ matrix.a.b }}", working-directory: ., shell: bash}
""",
    "Dockerfile": """\
ARG V=3
FROM python:$V AS a
ENV A=1 B="${V:-2}"
WORKDIR /app
COPY ["load.py", "*.sh", "./"]
RUN --mount=type=bind,source=a,target=b pip install dlt
FROM a
COPY --from=a /app /srv
ENTRYPOINT ["python"]
CMD ["load.py"]
""",
    "compose.yaml": """\
services:
  base: {build: {context: ., args: [V=3]}, env_file: [prod.env], volumes: ["./a:/a"]}
  job: {extends: {service: base}, command: "load.py ${A:-b}", environment: [A=1, B]}
""",
    "job.yaml": """\
apiVersion: v1
kind: Secret
metadata: {name: s}
data: {A: YQ==}
---
apiVersion: batch/v1
kind: Pod
spec:
  volumes: [{name: v, secret: {secretName: s, items: [{key: A, path: a.toml}]}}]
  containers:
    - {image: a/load, args: [load.py, $(A)], envFrom: [secretRef: {name: s}],
       env: [{name: B, value: b}], volumeMounts: [{name: v, mountPath: /v}]}
""",
    ".gitlab-ci.yml": """\
include: [local: "ci/*.yml"]
.a: {variables: {A: $B, B: {value: $A}}, script: [python load.py]}
load:
  extends: [.a]
  rules: [{if: '$A == "b" && $C =~ /x/', when: manual}]
  parallel: {matrix: [{C: [1, 2]}]}
  after_script: [dbt run]
  before_script: !reference [.a, script]
child: {trigger: {include: [local: .gitlab-ci.yml]}}
""",
}
ODD = ["", "[]", "{}", "null", "3", "true", "[[a]]", "{a: b}", "..", "/", "é", "${{", "$", "*"]
ODD += [*"\"'()\\\n\t;&|<>=#-", "`", "${", "$(", "<<", "\ufffc", "../../x", "~"]


def spoilt(text, rng):
    for _ in range(rng.randint(1, 3)):
        parts = re.findall(r"\[[^\[\]]*\]|\{[^{}]*\}|[\w./$-]+|(?s:.)", text)
        parts[rng.randrange(len(parts))] = rng.choice([*ODD, *ODD, *parts[:30]])
        text = "".join(parts)
    return text


@pytest.mark.parametrize("name", FILES)
def test_a_spoilt_file_gives_runs_at_real_places(scratch, name):
    clean = deployments(scratch, {path: text.encode() for path, text in FILES.items()})
    assert {run.name.partition(":")[0] for run in clean.runs} >= {WORKFLOW, ".gitlab-ci.yml"}
    rng = random.Random(name)
    for _ in range(ROUNDS):
        found = deployments(scratch, {name: spoilt(FILES[name], rng).encode()})
        for run in found.runs:
            for origin in [run.origin, *(node.origin for node in run.variables.values())]:
                assert origin.source.path in found.files
                assert origin.start <= origin.end <= len(origin.source.text)
