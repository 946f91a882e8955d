"""Seeded shell scripts, in the forms that people write."""

import re

FILES = {
    "jobs/a.py": "",
    "jobs/b.py": "",
    "jobs/deep/c.py": "",
    "flags": "yes\n",
    "prod.env": "VA=north\nVB='two words'\n# a comment\n\nVC=x=y\n",
    "plain.env": "VA=south\nVD=4\n",
}
# `<name>` stands for one of that name's forms. `<tag>` tells the starts apart.
GRAMMAR = {
    "name": ["VA", "VB", "VC", "VD"],
    "literal": ["prod", "dev", "a-b", "x/y.py", "1", "''", '"a b"', "'$VA'", "a\\ b", "k=v"],
    "word": [
        *["<literal>"] * 6,
        *["$<name>", '"$<name>"', "${<name>}", '"$<name>"', "$<name>/$<name>-x", "x$<name>"],
        *[
            '"${<name>:-<default>}"',
            "${<name>:-<literal>}",
            "${<name>-<literal>}",
            '"${<name>:=z}"',
        ],
        *['${<name>:+"$<name>"}', '"${<name>#*/}"', '"${<name>%.py}"', '"${<name>^^}"', "${#VA}"],
        *['"$1"', "$2", '"${1:-dev}"', '"$#"', '"$*"', '"a $<name> $<name>"', '"\\$VA \\"q\\""'],
        *['"$(echo <word>)"', "$(echo <word>)", "`echo <literal>`", "$((1 + 2))", "~/x", '"~/x"'],
        *['"$(basename x/y.py .py)"', '"$(dirname x/y.py)"', '"$(printf %s-%s a <word>)"'],
        *["--to=~/x", "$'a\\tb'", '"$(cat $ROOT/flags)"', '"${LIST[0]}"'],
    ],
    "default": ["prod", "$<name>", "a b", "$(echo z)", "${<name>:-y}"],
    "argument": [
        *["<word>"] * 8,
        '"$@"',
        "$@",
        '"${LIST[@]}"',
        "{a,b}.py",
        "jobs/*.py",
        "jobs/[^a].py",
        '"${@:2}"',
        "tag:*",
    ],
    "arguments": ["", "<argument>", "<argument> <argument>"],
    "options": ["-t prod", "-f -t prod rest", "--target prod -f", "--target=prod", "-tprod", ""],
    "start": [
        *["dbt <tag> <arguments>"] * 5,
        *["<name>=<word> dbt <tag> <arguments>", "env <name>=<literal> dbt <tag>"],
        *["env -u <name> dbt <tag>", "timeout 30 dbt <tag> <arguments>", "command dbt <tag>"],
        *["dbt <tag> >/dev/null <word>", "dbt <tag> 2>&1 | cat", "nice -n 5 dbt <tag>"],
    ],
    "test": [
        *[
            '[ "$<name>" = prod ]',
            '[ "$<name>" != "$<name>" ]',
            '[ -z "$<name>" ]',
            "true",
            "false",
        ],
        *['[ -n "${<name>:-}" ]', "[[ $<name> == p* ]]", '[[ $<name> == "p*" || -z $<name> ]]'],
        *["[ $# -gt 1 ]", "[ -f $ROOT/flags ]", "[ -d $ROOT/jobs ]", '! [ "$<name>" ]'],
        *['test "$<name>" = "*"', "[[ -n $<name> && ! $<name> = dev ]]", "<unknown>"],
    ],
    "unknown": ["grep -q yes $ROOT/flags", "grep -q no $ROOT/flags"],
    "simple": [
        *["<start>"] * 8,
        *["<name>=<word>", "export <name>=<word>"] * 4,
        *["export <name>", "unset <name>", "<name>+=<word>", "declare -x <name>=<literal>"],
        *["set -a", "set +a", "set -e", "set +e", "set -- <arguments>", "shift", "set -o pipefail"],
        *['cd "$ROOT/jobs"', 'cd "$ROOT"', "LIST=(<arguments>)", "LIST+=(<argument>)"],
        *["source $ROOT/prod.env", "export $(cat $ROOT/plain.env)", "export $(< $ROOT/plain.env)"],
        *["read -r <name> <name> <<< <word>", 'eval "export <name>=<name>"', "IFS=$'\\n\\t'"],
        *["export -n <name>", "printf -v <name> %s <word>", ': "${<name>:?}"', "set -u"],
    ],
    "statement": [
        *["<simple>"] * 22,
        *["<test> && <simple>", "<test> || <simple>", "<test> && <simple> || <start>"],
        *["if <test>; then\n<block>\nfi", "if <test>; then\n<block>\nelse\n<block>\nfi"],
        "if <test>; then <simple>; elif <test>; then <simple>; else <simple>; fi",
        *["if <test>; then exit 0; fi", "<test> || { echo no >&2; exit 1; }", "(\n<block>\n)"],
        "case <word> in\nprod|dev) <simple>;;\na*) <simple>;;\n*) <simple>;;\nesac",
        "for <name> in <argument> <argument>; do\n<block>\ndone",
        "for <name> in prod dev 1; do\n<simple>\n<test> && <jump>\n<start>\ndone",
        "for <name> in 1 2; do for <name> in dev prod; do <test> && <jump> 2; <start>; done; done",
        "f<tag>() {\nlocal <name>=<word>\n<test> && return\n<block>\n}\nf<same> <arguments>",
        "g<tag>() { <test> || return 1; <simple>; }\nif g<same> <word>; then <simple>; fi",
        "n=0\nwhile [ $n -lt 2 ]; do\n<start>\n<simple>\nn=$((n + 1))\ndone",
        "n=0\nuntil grep -q 2 <<< $n; do\n<start>\n<name>=<word>\nn=$((n + 1))\ndone",
        'while IFS== read -r key value; do export "$key=$value"; done < $ROOT/plain.env',
        "cat $ROOT/prod.env | while read -r <name>; do <start>; done",
        "set -- <options>\n<option_loop>",
        *["<name>=<literal> && <start> &\nwait", "true | export <name>=1"],
        "cat > $ROOT/<tag>.env <<END\n<name>='${<name>:-z}$(echo 1)'\nEND\n. $ROOT/<same>.env",
        "bash -c '<name>=x dbt <tag> \"$@\" $<name>' name <arguments>",
    ],
    "jump": ["break", "continue"],
    "option_loop": [
        'while [ $# -gt 0 ]; do\ncase "$1" in\n-t|--target) <name>="$2"; shift 2;;\n'
        '--target=*) <name>="${1#*=}"; shift;;\n-f) <name>=1; shift;;\n*) break;;\nesac\ndone',
        'OPTIND=1\nwhile getopts "t:f" option; do\ncase $option in\nt) <name>=$OPTARG;;\n'
        "f) <name>=1;;\nesac\ndone\nshift $((OPTIND - 1))",
        "while (( $# > 0 )); do\ncase $1 in\n"
        "--target=*) <name>=${1#--target=};;\nesac\nshift\ndone",
    ],
    "block": ["<statement>", "<statement>\n<statement>"],
    "call": [
        "bash $ROOT/inner.sh <arguments>",
        "source $ROOT/inner.sh <arguments>",
        "<name>=<word> bash -ea $ROOT/inner.sh",
    ],
    "command": ["export ROOT=$PWD\n<block>\n<block>\n<call>\n<block>\n<start>"],
    "script": ["<block>\n<block>\n<start>\n"],
}


def generate(grammar, name, random):
    """One text of a grammar."""
    tags = []

    def fill(match):
        if match[1] == "tag":
            return new_tag()
        return choose(match[1])

    def new_tag():
        tags.append(f"t{random.randrange(10**6)}")
        return tags[-1]

    def choose(name):
        form = random.choice(grammar[name])
        if "<same>" in form:
            form = re.sub("<tag>|<same>", new_tag(), form)
        return re.sub(r"<([a-z_]+)>", fill, form)

    return choose(name)


def project(random):
    command = generate(GRAMMAR, "command", random)
    return command, FILES | {"inner.sh": generate(GRAMMAR, "script", random)}
