import importlib.util

import pytest
from lsprotocol import types as lsp

from tests.projects import ONE_ERROR, dlt, job, within, workflow
from tests.server.editor import editor_in

CONFIG = ".dlt/config.toml"
UNUSED = "# prodgate: ignore[unknown-key] no longer needed"


def codes(diagnostics):
    return [diagnostic.code for diagnostic in diagnostics]


def columns(item):
    return item.range.start.character, item.range.end.character


@pytest.mark.asyncio
async def test_diagnostics_follow_the_text_that_is_not_saved(scratch):
    async with editor_in(scratch.write(dlt("[load]\nworkers = 4\n")).stage().root) as editor:
        assert await editor.open(CONFIG) == []
        (diagnostic,) = await editor.type(CONFIG, "[load]\r\nwokers = 4\r\n")
        assert (diagnostic.code, diagnostic.range.start.line) == ("unknown-key", 1)
        assert diagnostic.severity == lsp.DiagnosticSeverity.Warning
        assert "`workers`" in diagnostic.message

        assert codes(await editor.type(CONFIG, '[load]\nworkers = "')) == ["parse-error"]
        assert await editor.close(CONFIG) == []


@pytest.mark.asyncio
async def test_a_half_typed_configuration_is_a_diagnostic(scratch):
    async with editor_in(scratch.write(dlt() | {"prodgate.toml": ""}).stage().root) as editor:
        await editor.open("prodgate.toml")
        for text in ("\n[rules", '\nfail-on = "err"\n'):
            (diagnostic,) = await editor.type("prodgate.toml", text)
            assert diagnostic.range.start.line == 1
        assert await editor.type("prodgate.toml", "") == []


@pytest.mark.asyncio
@pytest.mark.parametrize(("encodings", "start"), [(None, 39), (["utf-8"], 41), (["utf-32"], 38)])
async def test_columns_are_in_the_editors_units(encodings, start, scratch):
    scratch.write(dlt('load = {progress_bar_name = "😀", a=1, wokers = 4}\n')).stage()
    general = lsp.GeneralClientCapabilities(position_encodings=encodings)
    capabilities = lsp.ClientCapabilities(
        general=general,
        text_document=lsp.TextDocumentClientCapabilities(
            publish_diagnostics=lsp.PublishDiagnosticsClientCapabilities()
        ),
    )
    async with editor_in(scratch.root, capabilities=capabilities) as editor:
        misspelt = (await editor.open(CONFIG))[-1]
        assert columns(misspelt) == (start, start + len("wokers"))


@pytest.mark.asyncio
@pytest.mark.parametrize("other_projects", [0, 5])
async def test_an_edit_changes_other_files_and_keeps_other_projects(other_projects, scratch):
    for number in range(other_projects):
        scratch.write(within(f"other{number}", dlt()))
    scratch.write(within("a", dlt()) | within("b", ONE_ERROR)).stage()
    async with editor_in(scratch.root) as editor:
        await editor.open("a/load.py")
        await editor.open(f"a/{CONFIG}")
        await editor.type(f"a/{CONFIG}", "[load]\nwokers = 4\n")
        assert codes(editor.diagnostics("b/profiles/production.json")) == ["empty-allowlist"]

        scratch.write({"a/prodgate.toml": ""})
        await editor.open("a/prodgate.toml")
        await editor.type("a/prodgate.toml", '[rules]\nunknown-key = "off"\n')
        assert editor.diagnostics(f"a/{CONFIG}") == []
        assert len(await editor.type("a/prodgate.toml", "[rules")) == 1

        await editor.type("a/prodgate.toml", "")
        assert codes(editor.diagnostics("b/profiles/production.json")) == ["empty-allowlist"]

        (scratch.root / "b/profiles/production.json").unlink()
        await editor.save("a/load.py")
        assert editor.diagnostics("b/profiles/production.json") == []


@pytest.mark.asyncio
async def test_fixes_are_code_actions(scratch):
    scratch.write(dlt(f"[load]\nwokers = 4\n[extract]  {UNUSED}\n")).stage()
    async with editor_in(scratch.root) as editor:
        await editor.open(CONFIG)
        (rename,) = await editor.actions(CONFIG, 1, only=["quickfix"])
        (edit,) = rename.edit.changes[editor.uri(CONFIG)]
        assert (columns(edit), edit.new_text) == ((0, 6), "workers")
        assert (rename.title.endswith("(unsafe)"), rename.is_preferred) == (True, False)

        (fix_all,) = await editor.actions(CONFIG, 0, only=["source.fixAll"])
        (edit,) = fix_all.edit.changes[editor.uri(CONFIG)]
        assert (edit.range.start.line, edit.range.start.character, edit.new_text) == (2, 9, "")


@pytest.mark.asyncio
async def test_a_fix_may_create_a_file(scratch):
    scratch.write(dlt(secrets="\n")).git("init", "-q")
    (scratch.root / ".gitignore").unlink()
    async with editor_in(scratch.root) as editor:
        assert codes(await editor.open(".dlt/secrets.toml")) == ["secrets-file-exposed"]
        (action,) = await editor.actions(".dlt/secrets.toml", 0)
        create, change = action.edit.document_changes
        assert create.uri == change.text_document.uri == editor.uri(".gitignore")


@pytest.mark.asyncio
async def test_hover_gives_the_resolved_value_and_its_origin(scratch):
    layers = {
        ".dlt/.workspace": "",
        ".dlt/dev.config.toml": "",
        ".dlt/prod.config.toml": "load.workers = 8\n",
    }
    scratch.write(dlt("load = {workers = 2, raise_on_max_retries = 3}\n\n") | layers).stage()
    async with editor_in(scratch.root) as editor:
        await editor.open(CONFIG)
        await editor.type(CONFIG, "load = {workers = 4, raise_on_max_retries = 3}\n\n")
        assert (await editor.hover(CONFIG, 0, 10)).splitlines() == [
            "load.workers = 4",
            "  from .dlt/config.toml:1",
            "  in profile dev",
            "",
            "load.workers = 8",
            "  from .dlt/prod.config.toml:1",
            "  overrides 4 from .dlt/config.toml:1",
            "  in profile prod",
        ]
        assert await editor.hover(CONFIG, 1, 0) is None


@pytest.mark.asyncio
async def test_hover_masks_a_secret(scratch):
    secrets = '[destination.postgres.credentials]\npassword = "<<secret:password>>"\n'
    scratch.write(dlt(secrets=secrets, destination="postgres")).stage()
    async with editor_in(scratch.root, has_workspace=False) as editor:
        await editor.open(".dlt/secrets.toml")
        text = await editor.hover(".dlt/secrets.toml", 1, 14)
        assert "password = ********" in text
        assert not scratch.secrets.appear_in(text)


@pytest.mark.asyncio
async def test_a_workflow_is_checked_and_resolved_as_its_run(scratch):
    name = ".github/workflows/daily.yml"
    workflow = """\
        on: workflow_dispatch
        env:
          PIPELINES__DEV_MODE: "true"
        jobs:
          load:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
              - run: python load.py
    """
    scratch.write(dlt("pipelines.dev_mode = false\n") | {name: workflow}).stage()
    async with editor_in(scratch.root) as editor:
        diagnostics = {item.code: item for item in await editor.open(name)}
        diagnostic = diagnostics["not-production-mode"]
        assert f"run: `{name}:load`" in diagnostic.message
        assert [item.location.uri for item in diagnostic.related_information] == [
            editor.uri(CONFIG)
        ]
        assert f"in run {name}:load" in await editor.hover(name, 2, 4)


@pytest.mark.asyncio
async def test_a_folder_with_no_project_is_quiet(scratch):
    async with editor_in(scratch.write({"a.py": "a = 1\n"}).stage().root) as editor:
        assert await editor.open("a.py") == []
        assert await editor.hover("a.py", 0, 0) is None
        assert not await editor.actions("a.py", 0)
        assert editor.client.messages == []


@pytest.mark.asyncio
async def test_a_rule_that_prints_does_not_break_the_protocol(scratch):
    rule = """
        from prodgate.model import Level, rule

        check = rule("noisy", Level.ERROR)(lambda profile: print("noise", flush=True) or [])
    """
    scratch.write(dlt("load.wokers = 1\n") | {"policy/noisy.py": rule}).stage()
    async with editor_in(scratch.root, "--rules", "policy") as editor:
        assert codes(await editor.open(CONFIG)) == ["unknown-key"]


def test_without_the_extra_the_message_says_what_to_install(scratch, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    status, _, stderr = scratch.run("server")
    assert (status, "prodgate[server]" in stderr) == (2, True)


@pytest.mark.asyncio
async def test_a_workspace_behind_a_link_keeps_the_editors_names(scratch):
    scratch.write(within("real", dlt("[load]\nwokers = 4\n")))
    (scratch.root / "link").symlink_to("real", target_is_directory=True)
    async with editor_in(scratch.root / "link") as editor:
        await editor.open("load.py")
        assert codes(editor.diagnostics(CONFIG)) == ["unknown-key"]
        await editor.open(CONFIG)
        assert await editor.type(CONFIG, "[load]\nworkers = 4\n") == []
        assert codes(await editor.close(CONFIG)) == ["unknown-key"]
        assert set(editor.client.diagnostics) == {editor.uri("load.py"), editor.uri(CONFIG)}


@pytest.mark.asyncio
async def test_a_file_that_is_a_link_has_diagnostics(scratch):
    scratch.write(dlt("[load]\nwokers = 4\n"))
    (scratch.root / CONFIG).rename(scratch.root / "shared.toml")
    (scratch.root / CONFIG).symlink_to(scratch.root / "shared.toml")
    async with editor_in(scratch.stage().root) as editor:
        assert codes(await editor.open(CONFIG)) == ["unknown-key"]
        assert await editor.type(CONFIG, "[load]\nworkers = 4\n") == []


@pytest.mark.asyncio
async def test_a_file_outside_the_workspace_has_only_its_own_project_checked(scratch):
    slip = dlt("[load]\nwokers = 4\n")
    scratch.write(within("a", slip) | within("b", slip) | {"notes.toml": "a = 1\n"}).stage()
    async with editor_in(scratch.root, has_workspace=False) as editor:
        assert await editor.open("notes.toml") == []
        assert codes(await editor.open(f"a/{CONFIG}")) == ["unknown-key"]
        assert not editor.diagnostics(f"b/{CONFIG}")
        assert await editor.close(f"a/{CONFIG}") == []


@pytest.mark.asyncio
async def test_a_variable_is_judged_by_the_job_on_the_line_that_needs_it(scratch):
    profiles = (
        "shop:\n  target: prod\n  outputs:\n    prod:\n      type: duckdb\n"
        "      schema: \"{{ env_var('DW_SCHEMA') }}\"\n"
    )
    files = {"dbt_project.yml": "name: shop\nprofile: shop\n", "profiles.yml": profiles}
    nightly = {"schedule": [{"cron": "0 3 * * *"}]}
    scratch.write(files | workflow(nightly, load=job(run="dbt build", DW_SCHEMA="marts"))).stage()
    async with editor_in(scratch.root) as editor:
        assert "missing-value" not in codes(await editor.open("profiles.yml"))
        hover = str(await editor.hover("profiles.yml", 5, 8))
        assert "marts" in hover
        assert "<unset>" not in hover
        marked = await editor.type("profiles.yml", profiles.replace("DW_SCHEMA", "AREA"))
        assert ("missing-value", 5) in [(one.code, one.range.start.line) for one in marked]
