"""Seeded Makefiles, and the commands that use them."""

from tests.deployments.generated_scripts import generate

GRAMMAR = {
    "name": ["VA", "VB", "VC", "VD"],
    "literal": ["prod", "dev", "a b", "x/y.py", "1", "k=v"],
    # A value refers only to variables that hold literals, because make refuses a circle.
    "source": ["$(SA)", "${SB}", "$(SC)"],
    "value": [
        *["<literal>"] * 4,
        *[
            "<source>",
            "<source>-x",
            "",
            "<literal> # why",
            "$(shell echo <literal>)",
            "$(CURDIR)/x",
        ],
        *["$(if <source>,yes,no)", "$(addprefix p-,<source>)", "$(SA:%=load-%)", "$(SB:.py=.sql)"],
        *["$(strip <source> )", "$(subst a,b,<source>)", "$(firstword <source>)", "a \\\n  b"],
        *[
            "$(foreach each,<source>,-s $(each))",
            "$(notdir <source>)",
            "$(filter prod d%,<source>)",
        ],
    ],
    "operator": ["=", ":=", "?=", "+="],
    "assignment": [
        *["<name> <operator> <value>", "export <name> <operator> <value>"] * 3,
        *["SA <operator> <literal>", "SB<operator><literal>", "SC <operator> <literal>"] * 2,
        *["export <name>", "unexport <name>", "override <name> = <value>", "export"],
        *["one: export <name> <operator> <value>", "two: <name> = <value>", "-include more.mk"],
    ],
    "condition": [
        *["ifeq ($(<name>),prod)", "ifneq (<source>, dev)", "ifdef <name>", "ifndef SA"],
        *['ifeq "$(<name>)" ""', "ifeq ($(strip <source>),)", "ifneq ($(wildcard more.mk),)"],
        "ifeq ($(shell grep -c yes flags),1)",
    ],
    "setting": [
        *["<assignment>"] * 6,
        "<condition>\n<assignment>\nendif",
        "<condition>\n  <assignment>\nelse\n  <assignment>\nendif",
        "<condition>\n<assignment>\nelse <condition>\n<setting>\nelse\n<assignment>\nendif",
    ],
    "argument": ["$(<name>)", '"$(<name>)"', '"$$<name>"', "<source>", "$@", "$<", "$(PWD)", ""],
    "start": ["dbt <tag> <argument> <argument>"],
    "line": [
        *["\t<start>", "\t@<start>"] * 3,
        *["\t<name>=1 <start>", "\texport <name>=2\n\t<start>", "\tcd jobs && \\\n\t  <start>"],
        *["\tcd jobs\n\t<start>", "\tfor each in a b; do dbt <tag> $$each; done", "\t-false"],
        *["\t$(call macro,<literal>)", "\t$(macro)", "\t# dbt <tag>", '\ttest -n "$(<name>)"'],
        *["<condition>\n<line>\nendif", "<condition>\n<line>\nelse\n<line>\nendif"],
    ],
    "nested": ["\t<start>", "\t$(MAKE) two <variable>", "\t<variable> $(MAKE) -C jobs"],
    "prerequisites": ["", "two", "load-a", "two run-b", "flags two", "| two"],
    "makefile": [
        "<setting>\n<setting>\n<setting>\n<setting>\n"
        "define macro\n\texport <name>=3\n\t@dbt <tag> $(1)\nendef\n"
        ".PHONY: one two\none: <prerequisites>\n<line>\n<nested>\n\ntwo:\n<line>\n<line>\n"
        "load-%:\n\tdbt <tag> $* $(<name>)\nRUNS = run-a run-b\n$(RUNS): run-%:\n\tdbt <tag> $*\n"
        "jobs:\n\tdbt <tag>\n<setting>\n"
    ],
    "inner": ["<name> <operator> <value>\nall:\n\t<start>\n"],
    "included": ["<name> <operator> <value>\nexport <name>\n"],
    "variable": ["", "<name>=line", "SA=prod", "<name>='p q'"],
    "goal": ["one", "one", "two", "two one", "load-x", "run-a", "", "-s -j 1 one", "jobs"],
    "command": ["<variable> make <goal> <variable>"],
}


def project(random):
    files = {
        "Makefile": generate(GRAMMAR, "makefile", random),
        "jobs/Makefile": generate(GRAMMAR, "inner", random),
        "more.mk": generate(GRAMMAR, "included", random),
        "flags": "yes\n",
    }
    return generate(GRAMMAR, "command", random), files
