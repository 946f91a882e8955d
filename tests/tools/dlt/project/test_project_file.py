from tests.tools.dlt.cases import URL, Case, each

SOURCE = "import dlt\n@dlt.source\ndef shop(region: str = dlt.config.value): return []\nother = shop.clone()"


def project(
    found=(),
    source="type: sources.shop.shop, region: eu",
    destination="type: duckdb",
    more="",
    **rest,
):
    """The source is on line 1, the destination on line 2, the pipeline on line 3, and `more` from line 4."""
    text = (
        f"sources: {{shop: {{{source}}}}}\ndestinations: {{wh: {{{destination}}}}}\n"
        f"pipelines: {{orders: {{source: shop, destination: wh, dataset_name: raw}}}}\n{more or 'profiles: {prod: }'}\n"
    )
    files = {"dlt.yml": text, "sources/shop.py": SOURCE} | rest.pop("files", {})
    return Case(found, None, files=files, **rest)


def error(rule, line):
    return [f"error {rule} dlt.yml:{line}"]


def pinned(requirement):
    return {"requirements.txt": requirement}


def region(text, found=(), value=None, **rest):
    shows = {"sources.shop.region": value} if value else {}
    return project(found, f"type: shop.shop, region: '{text}'", shows=shows, **rest)


INCLUDE = "profiles:\n  prod: !include conf/prod.yml"
CASES = {
    "a profile in another file": project(
        more=INCLUDE,
        files={
            "conf/prod.yml": "load: !include load.yml\nx-tags: [a]",
            "conf/load.yml": "workers: 2",
        },
        shows={"load.workers": 2},
    ),
    "an include that is absent": project(error("parse-error", 5), more=INCLUDE),
    "an include that leaves the repository": project(
        error("parse-error", 4), more="load: !include ../load.yml"
    ),
    "includes that loop": project(
        ["error parse-error conf/prod.yml:1"],
        more=INCLUDE,
        files={"conf/prod.yml": "load: !include prod.yml"},
    ),
    "the default profile needs no entry": project(
        more="project: {default_profile: prod}", options=("--live",)
    ),
    "a pinned profile that does not exist": project(
        ["error unknown-profile profile-name:1"], files={".dlt/profile-name": "staging"}
    ),
    "an unknown key of the project stops it": project(
        error("unknown-key", 4), "type: nothing", more="project: {owner: me}\nprofiles: {prod: }"
    ),
    "a variable cannot override a pipeline": project(
        env={"DATASET_NAME": "other"}, shows={"pipelines.orders.dataset_name": "raw"}
    ),
    "a pipeline without a source": project(
        error("invalid-value", 4),
        more="profiles: {prod: {pipelines: {more: {destination: wh, dataset_name: a}}}}",
    ),
    "a type comes from the YAML alone": project(
        error("unresolved-binding", 3),
        destination="create_indexes: true",
        config="[destination.wh]\ndestination_type = 'duckdb'",
        says="give it a `type` under `destinations`",
    ),
    "a misplaced key is named as YAML has it": project(
        error("ignored-setting", 2),
        destination="type: postgres, host: db",
        env={"CREDENTIALS": URL},
        says="move it to `destinations.wh.credentials.host`",
    ),
    "the singular is overwritten": project(
        error("ignored-setting", 4),
        more="profiles: {prod: {destination: {wh: {credentials: a.db}}}}",
    ),
    "a profile has no inheritance": project(
        error("ignored-setting", 4), more="profiles: {prod: {extends: dev}}"
    ),
    "a destination that nothing uses": project(
        more="profiles: {prod: {destinations: {wh2: {type: mssql, a: 1}}}}"
    ),
    "a dataset limits its destinations": project(
        error("invalid-value", 3), more="datasets: {raw: {destination: [lake]}}\nprofiles: {prod: }"
    ),
    "built-in names may be forbidden": project(
        error("unresolved-binding", 5),
        more="project: {allow_undefined_entities: false}\n"
        "profiles: {prod: {pipelines: {orders: {destination: duckdb}}}}",
    ),
    "a source named after its module": project(error("missing-value", 1), ""),
    "a source in a project that is a package": project(
        error("missing-value", 1), "type: crm.shop", files={"acme/sources/crm.py": SOURCE}
    ),
    "a built-in source": project(
        error("missing-value", 1), "type: dlt.sources.sql_database.sql_database"
    ),
    "a built-in source's nested variable": project(
        error("unresolved-variable", 1),
        "type: rest_api, resources: [a], client: {auth: {token: '{env.TOKEN}'}}",
    ),
    "a function that its module lacks": project(
        error("unresolved-binding", 1), "type: sources.shop.store"
    ),
    "a module that `sources` lacks": project(
        error("unresolved-binding", 1), "type: sources.store.shop"
    ),
    "a type that is nothing": project(
        error("unresolved-binding", 1), "type: sql_databse", says="`sql_database`?"
    ),
    "a source that code makes": project(
        ["warning not-checked dlt.yml:1"], "type: sources.shop.other"
    ),
    "an installed source still has its values judged": project(
        ["warning not-checked dlt.yml:1", *error("unresolved-variable", 1)],
        "type: acme.crm, region: '{env.REGION}'",
    ),
    "dlthub no longer reads the file": project(
        error("legacy-key", 1), files=pinned("dlthub==0.31.0")
    ),
    "an environment variable": region("{env.AREA}-1", value="eu-1", env={"AREA": "eu"}),
    "the project's variables": region("{current_profile}/{table_name}", value="prod/{table_name}"),
    "a variable without `env.`": region(
        "{AREA}", error("unresolved-variable", 1), says="`{env.AREA}`"
    ),
    "an unmatched brace": region("a{", error("invalid-value", 1)),
    "JSON text": region('{"a": 1}', error("invalid-value", 1)),
    "an unset variable that nothing uses": project(
        more="profiles: {prod: {sources: {old: {key: '{env.KEY}'}}}}"
    ),
    "the old syntax under an old pin": region(
        "${AREA}/${tmp_dir}{x}",
        value="eu/_storage/{x}",
        env={"AREA": "eu"},
        files=pinned("dlt-plus==0.6.2a0"),
    ),
    "the old syntax without a pin": region(
        "${data_dir}", ["warning legacy-key dlt.yml:1"], "_data/prod", says="write `{data_dir}`"
    ),
    "the old syntax under a new pin": region(
        "${AREA}",
        error("legacy-key", 1),
        files=pinned("dlt-plus==0.17.0"),
        says="write `{env.AREA}`",
    ),
}


@each(CASES)
def test_a_project_file_is_merged_expanded_and_followed(case, scratch):
    case.check(scratch)
