"""Small projects that pass, for tests to spoil."""

PROFILE = """\
{
  "name": "production",
  "security_mode": "production",
  "validation_policy": "strict",
  "plugin_allowlist": {"etlantic": ">=0.50"}
}
"""
ETLANTIC = {"profiles/production.json": PROFILE}
PIPELINE = """\
import dlt

dlt.pipeline("orders", destination=dlt.destinations.filesystem("s3://acme-lake")).run([])
"""
DLT = {".dlt/config.toml": '[runtime]\nlog_level = "INFO"\n', "load.py": PIPELINE}
SAYN = {
    "project.yaml": "required_credentials: [warehouse]\n",
    "prodgate.toml": '[profile.production]\nprovides = ["SAYN_CREDENTIAL_warehouse"]\n',
}
SECRETS = '[sources.crm]\napi_key = "<<secret:api_key>>"\n'
# Line 2 is `not-production-mode`.
DEV_MODE = "[pipelines.orders]\ndev_mode = true\n"
