"""Whatever a file holds, the result is a report: never a crash, and never a printed secret."""

import random

import pytest

from tests.tools.dbt.projects import dbt, postgres, workflow

FILES = dbt(
    postgres(password="<<secret:password>>", port="\"{{ env_var('PORT', '5432') | int }}\""),
    project="""
        require-dbt-version: ['>=1.0.0']
        model-paths: [models]
        vars:
          days: "{{ env_var('DAYS') }}"
        models:
          shop:
            +enabled: true
            +post-hook: "{{ grant('a') }}"
    """,
    sql="{{ config(enabled=true) }}\n{% if target.name == 'prd' %}{{ var('days') }}{% endif %}",
) | {
    "macros/grant.sql": "{% macro grant(role, b=1) %}\n{{ env_var(role) }}\n{% endmacro %}",
    "models/schema.yml": "models:\n- name: \"{{ var('name') }}\"\n  config: {enabled: true}",
    "packages.yml": "packages:\n- git: a.git\n  revision: main\n- local: ../a",
    ".dbtignore": "models/old",
    ".env": "DAYS=3",
    **workflow("dbt build --target prod --vars '{name: a}'"),
}
VALUES = ["", "[]", "[[a], 1]", "{}", "{a: {b: 1}}", "7", "true", "''", "'{{'", "../..", "/", "!"]
VALUES += ['"{{ [1, 2] | as_native }}"', '"{{ env_var() }}{{ var(1) }}"', "\"{{ var('days') }}\""]


def spoilt(text, chance):
    lines = text.splitlines()
    index = chance.randrange(len(lines))
    line = lines[index]
    cut = chance.randrange(len(line) + 1)
    lines[index] = chance.choice(
        [
            "",
            f"{line}\n{line}",
            line[:cut],
            *(f"{line.partition(':')[0]}: {chance.choice(VALUES)}" for _ in range(4)),
        ]
    )
    if chance.random() < 0.3:
        del lines[index + 1 :]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(40))
def test_a_spoilt_project_gives_a_report(scratch, seed):
    chance = random.Random(seed)
    name = chance.choice([*FILES, *["profiles.yml", "dbt_project.yml"] * 4])
    scratch.write(FILES | {name: spoilt(scratch.secrets.fill(FILES[name]), chance)})
    assert scratch.run("validate", *chance.choice([[], ["--live"]])).status in (0, 1)
    assert scratch.run("show").status in (0, 1)


def test_crlf_and_a_byte_order_mark_change_no_finding(scratch):
    expected = scratch.write(FILES).found("--live")
    for name in FILES:
        text = (scratch.root / name).read_text()
        scratch.write({name: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()})
    assert len(expected) > 3
    assert scratch.found("--live") == expected
