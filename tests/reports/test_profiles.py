from tests.projects import dlt, etlantic, within

WORKSPACE = dlt("load.workers = 2\n", destination="postgres") | {
    ".dlt/.workspace": "",
    ".dlt/dev.config.toml": "runtime.request_timeout = nan\n",
    ".dlt/prod.config.toml": "load.workers = 8\n",
}


def test_show_gives_origins_what_was_overridden_and_the_variables(scratch):
    lines = scratch.write(WORKSPACE).stage().run("show", "--profile", "prod").stdout.splitlines()
    assert lines[0] == "dlt profile `prod`, production"
    at = lines.index("  load.workers = 8  # .dlt/prod.config.toml:1")
    assert lines[at + 1] == "      overrides 2 from .dlt/config.toml:1"
    assert lines[-2:] == ["Variables", "  missing   DESTINATION__POSTGRES__CREDENTIALS"]


def test_show_takes_the_default_profile_and_writes_strict_json(scratch):
    (shown,) = scratch.write(WORKSPACE).stage().json("show")
    assert (shown["profile"], shown["values"]["runtime"]["request_timeout"]) == ("dev", "nan")
    assert shown["origins"]["load.workers"] == ".dlt/config.toml:1"


def test_diff_lists_only_what_differs(scratch):
    scratch.write(within("shop", etlantic(resources={"a": "b"}) | etlantic("staging"))).stage()
    lines = scratch.run("diff", "staging", "production", "shop").stdout.splitlines()
    assert lines[:4] == [
        "ETLantic profiles `staging` (-) and `production` (+) (shop)",
        "  name",
        '    - "staging"  # shop/profiles/staging.json:2',
        '    + "production"  # shop/profiles/production.json:2',
    ]
    assert lines[-3:-1] == ["  resources.a", '    + "b"  # shop/profiles/production.json:7']


def test_a_profile_that_cannot_be_loaded_fails_show_and_diff(scratch):
    scratch.write(etlantic() | {"profiles/staging.json": '{"security_mode": '}).stage()
    for command in (["show", "--profile", "staging"], ["diff", "staging", "production"]):
        status, stdout, _ = scratch.run(*command)
        assert status == 1
        assert "`staging` cannot be loaded" in stdout
