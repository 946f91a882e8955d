from tests.tools.dlt.cases import MISSING, RESOLVES, Case, each

READ = "dlt.secrets['crm.token']"
CASES = {
    "dlt.secrets does not see the config file": Case(
        ["error missing-value load.py:2", "warning ignored-setting config.toml:2"],
        "dlt.secrets['crm.region']",
        config="[crm]\nregion = 'eu'",
        says="read it with `dlt.config`",
        dlt=MISSING,
    ),
    "an imported accessor": Case(
        ["error missing-value load.py:3"], "from dlt import config\nconfig['a']", dlt=MISSING
    ),
    "a subscript guesses the type": Case(
        code="dlt.config['a.size'], dlt.config['a.on'], dlt.config['a.name'], dlt.config.get('a.code')",
        config="[a]\nsize = '007'\non = 'True'\nname = 'null'\ncode = '007'",
        shows={"a.size": 7, "a.on": True, "a.name": "null", "a.code": "007"},
    ),
    "an empty secret": Case(["error missing-value secrets.toml:2"], READ, "[crm]\ntoken = ''"),
    "a read in a branch": Case(code=f"if 'crm.token' in dlt.secrets: {READ}", dlt=RESOLVES),
    "a read after `or`": Case(code=f"1 or {READ}", dlt=RESOLVES),
    "a read that may fail": Case(code=f"try: {READ}\nexcept KeyError: pass", dlt=RESOLVES),
    "a read in an unused source": Case(
        code=f"@dlt.source\ndef crm(): {READ}", secrets="[crm]\ntoken = 'CHANGE_ME'"
    ),
    "a computed key": Case(
        ["warning not-checked load.py:2"], "dlt.secrets[key()]; dlt.secrets.get(key())"
    ),
    "a key that is passed out of sight": Case(code="dlt.config.get(*keys)"),
}


@each(CASES)
def test_reading_by_key_tries_one_exact_path(case, scratch):
    case.check(scratch)
