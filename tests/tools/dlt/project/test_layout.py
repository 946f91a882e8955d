from tests.tools.dlt.cases import Case, each, loading

WORKSPACE = {".dlt/.workspace": ""}
WORKERS = "[load]\nworkers = 2"
EVERY_PROFILE = ("--live",)
CASES = {
    "base secrets outrank a profile's config": Case(
        ["warning ignored-setting prod.config.toml:2"],
        secrets="[load]\nworkers = 3",
        files=WORKSPACE | {".dlt/prod.config.toml": WORKERS},
        shows={"load.workers": 3},
    ),
    "a specific key in the base file beats a general one in the profile's": Case(
        config="[load]\nworkers = 3",
        files=WORKSPACE | {".dlt/prod.config.toml": "workers = 2"},
        shows={"load.workers": 3, "extract.workers": 2},
    ),
    "a variable chooses the profile to show": Case(
        env={"WORKSPACE__PROFILE": "prod"},
        files=WORKSPACE | {".dlt/prod.config.toml": WORKERS, ".dlt/profile-name": "dev"},
        options=EVERY_PROFILE,
        shows={"load.workers": 2},
    ),
    "a pinned profile that does not exist": Case(
        ["error unknown-profile profile-name:1"], files=WORKSPACE | {".dlt/profile-name": "prdo\n"}
    ),
    "a template is no profile": Case(
        files=WORKSPACE | {".dlt/example.secrets.toml": "["}, options=EVERY_PROFILE
    ),
    "a file that does not parse": Case(
        ["error parse-error config.toml:1"], loading("'postgres'"), config="[load"
    ),
    "a development file outside a workspace": Case(
        ["warning ignored-setting dev.config.toml:1"], files={".dlt/dev.config.toml": WORKERS}
    ),
    "a template is never opened": Case(files={".dlt/config.toml.example": "["}),
    "an empty one": Case(files={".dlt/prod.config.toml": ""}),
    "a profile's name in the wrong place": Case(
        ["warning ignored-setting config.prod.toml:1"],
        files=WORKSPACE
        | {
            ".dlt/config.prod.toml": WORKERS,
            ".dlt/config.old.toml": WORKERS,
            ".dlt/a.toml": WORKERS,
        },
        says="rename it to prod.config.toml",
    ),
    "secrets in the singular": Case(
        ["warning ignored-setting secret.toml:1"],
        files={".dlt/secret.toml": WORKERS},
        says="to secrets.toml",
    ),
    "a dlt.yml of someone's own making": Case(files={"dlt.yml": "tables: [a]"}),
    "a file that is named is a layer, whatever it is called": Case(
        ["error invalid-value conf/live.toml:2"],
        None,
        config=None,
        files={"conf/live.toml": "[load]\nworkers = 'many'"},
        options=("conf/live.toml",),
    ),
    "a project file that is named": Case(
        ["error invalid-value live.yml:2"],
        None,
        config=None,
        files={
            "live.yml": "pipelines:\n  a: {source: rest_api, destination: duckdb}\nprofiles: {prod: {}}\n"
            "sources: {rest_api: {client: {}, resources: []}}"
        },
        options=("live.yml",),
    ),
}


@each(CASES)
def test_the_shape_of_a_project_decides_which_files_are_read(case, scratch):
    case.check(scratch)
