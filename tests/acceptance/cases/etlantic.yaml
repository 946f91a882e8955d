# ETLantic. From 0.34 its plain CLI refuses every production profile, so those references use its --ephemeral option.
- id: etlantic-docs-builtin-production-template
  why: The built-in production template has no allowlist and no assets, so it fails closed.
  profile: production
  target: package.pipeline:CustomerPipeline
  base: etlantic-docs-customer-production-unpinned
  files:
    requirements.txt: |
      etlantic==0.15.0
    profiles/customer-production.json: null
  reference: 'etlantic 0.15.0 (built from git) validate: exit 1, PMPLAN201 PMPLUG401'
  findings:
  - error empty-allowlist package/pipeline.py:9
  - error unresolved-binding package/pipeline.py:10
  - error unresolved-binding package/pipeline.py:11

- id: etlantic-docs-template-beside-own-profile
  why: production means the empty template even when the project has another production profile; the help names that one.
  profile: production
  target: package.pipeline:CustomerPipeline
  base: etlantic-docs-customer-production-unpinned
  reference: as etlantic-docs-builtin-production-template; not run again with the extra file
  findings:
  - error empty-allowlist package/pipeline.py:9
  - error unresolved-binding package/pipeline.py:10
  - error unresolved-binding package/pipeline.py:11
  mentions:
  - customer-production

- id: etlantic-docs-customer-production-unpinned
  why: The documented profile passes; that 0.15 also wants local listed is a warning while no version is pinned.
  profile: profiles/customer-production.json
  target: package.pipeline:CustomerPipeline
  files:
    package/__init__.py: ''
    package/pipeline.py: |
      from etlantic import Data, Extract, Load, Pipeline


      class Customer(Data):
          id: int
          email: str


      class CustomerPipeline(Pipeline):
          raw: Extract[Customer] = Extract(asset="customer_source")
          curated: Load[Customer] = Load(input=raw, asset="customer_sink")
    profiles/customer-production.json: |
      {
        "allow_trusted_sql": false,
        "assets": {
          "customer_sink": "json",
          "customer_source": "json"
        },
        "bindings": {
          "customer_sink": "json",
          "customer_source": "json"
        },
        "concurrency": 4,
        "dataframe_engine": "polars",
        "execution": {},
        "implementation_overrides": {},
        "metadata": {},
        "name": "customer-production",
        "orchestrator": "local",
        "plugin_allowlist": {
          "etlantic-polars": "==0.15.0"
        },
        "portable_transform_policy": "require",
        "required_orchestrator_capabilities": [],
        "required_spark_capabilities": [],
        "required_sql_capabilities": [],
        "resources": {},
        "retry_max_attempts": 3,
        "schedule": {},
        "secret_providers": {},
        "secrets": {},
        "security_domain": "production",
        "spark_engine": null,
        "spark_streaming": false,
        "spark_udf_policy": "warn",
        "sql_engine": null,
        "timeout_seconds": 300,
        "validation_policy": "strict"
      }
  reference: 'etlantic 0.15.0 (built from git) validate: exit 1, PMPLUG402'
  findings:
  - warning plugin-not-allowed profiles/customer-production.json:18

- id: etlantic-docs-customer-production-verbatim
  why: The documentation's own profile, as 0.15 writes it, omits the built-in local plugin that 0.15 also checks.
  profile: profiles/customer-production.json
  target: package.pipeline:CustomerPipeline
  base: etlantic-docs-customer-production-unpinned
  files:
    requirements.txt: |
      etlantic==0.15.0
      etlantic-polars==0.15.0
  reference: 'etlantic 0.15.0 (built from git) validate: exit 1, PMPLUG402'
  findings:
  - error plugin-not-allowed profiles/customer-production.json:18

- id: etlantic-docs-customer-production-with-local
  why: The documentation's profile passes once local is listed; 0.15 mirrors assets into bindings, which is no mistake.
  profile: profiles/customer-production.json
  target: package.pipeline:CustomerPipeline
  base: etlantic-docs-customer-production-unpinned
  files:
    requirements.txt: |
      etlantic==0.15.0
      etlantic-polars==0.15.0
    profiles/customer-production.json: |
      {
        "allow_trusted_sql": false,
        "assets": {
          "customer_sink": "json",
          "customer_source": "json"
        },
        "bindings": {
          "customer_sink": "json",
          "customer_source": "json"
        },
        "concurrency": 4,
        "dataframe_engine": "polars",
        "execution": {},
        "implementation_overrides": {},
        "metadata": {},
        "name": "customer-production",
        "orchestrator": "local",
        "plugin_allowlist": {
          "etlantic-polars": "==0.15.0",
          "local": null
        },
        "portable_transform_policy": "require",
        "required_orchestrator_capabilities": [],
        "required_spark_capabilities": [],
        "required_sql_capabilities": [],
        "resources": {},
        "retry_max_attempts": 3,
        "schedule": {},
        "secret_providers": {},
        "secrets": {},
        "security_domain": "production",
        "spark_engine": null,
        "spark_streaming": false,
        "spark_udf_policy": "warn",
        "sql_engine": null,
        "timeout_seconds": 300,
        "validation_policy": "strict"
      }
  reference: 'etlantic 0.15.0 (built from git) validate: exit 0'
  resolved:
    name: customer-production
    dataframe_engine: polars
    concurrency: 4
    assets.customer_sink: json
    validation_policy: strict
  findings: []

- id: etlantic-014-source-sink-bindings
  why: In 0.14 the right words are Source, Sink, binding= and bindings.
  profile: profiles/production.json
  target: pipeline.py:Orders
  files:
    requirements.txt: |
      etlantic==0.14.0
      etlantic-polars==0.14.0
    pipeline.py: |
      from etlantic import Data, Pipeline, Sink, Source


      class Order(Data):
          id: int


      class Orders(Pipeline):
          raw: Source[Order] = Source(binding="orders_in")
          out: Sink[Order] = Sink(input=raw, binding="orders_out")
    profiles/production.json: |
      {
        "name": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic-polars": "==0.14.0",
          "local": null
        },
        "dataframe_engine": "polars",
        "bindings": {
          "orders_in": "json",
          "orders_out": "json"
        }
      }
  reference: 'etlantic 0.14.0 validate: exit 0'
  findings: []

- id: etlantic-014-assets-key-not-read
  why: 0.14 does not know the assets key, so nothing is bound.
  profile: profiles/production.json
  target: pipeline.py:Orders
  files:
    requirements.txt: |
      etlantic==0.14.0
      etlantic-polars==0.14.0
    pipeline.py: |
      from etlantic import Data, Pipeline, Sink, Source


      class Order(Data):
          id: int


      class Orders(Pipeline):
          raw: Source[Order] = Source(binding="orders_in")
          out: Sink[Order] = Sink(input=raw, binding="orders_out")
    profiles/production.json: |
      {
        "name": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic-polars": "==0.14.0",
          "local": null
        },
        "assets": {
          "orders_in": "json",
          "orders_out": "json"
        },
        "dataframe_engine": "polars"
      }
  reference: 'etlantic 0.14.0 validate: exit 1, PMPLAN201'
  findings:
  - error unresolved-binding pipeline.py:9
  - error unresolved-binding pipeline.py:10
  - warning legacy-key profiles/production.json:8

- id: etlantic-profiles-folder-shadows-template
  why: profiles/production.json replaces the template, and the lax development profile beside it is not judged.
  profile: production
  base: etlantic-prod-stands-for-production
  files:
    profiles/development.json: |
      {
        "name": "development",
        "security_mode": "development",
        "assets": {
          "orders_in": "json:///tmp/orders.json",
          "orders_out": "memory"
        }
      }
    data/orders.json: |
      [{"id": 1}]
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0; run: exit 0, output written'
  resolved:
    name: production
    security_mode: production
    dataframe_engine: local
    portable_transform_policy: prefer
    assets.orders_in: json://data/orders.json
  findings: []

- id: etlantic-development-profile-may-be-lax
  why: A development profile needs no allowlist and may use memory and temp files.
  profile: development
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/development.json: |
      {
        "name": "development",
        "security_mode": "development",
        "assets": {
          "orders_in": "json:///tmp/orders.json",
          "orders_out": "memory"
        }
      }
    profiles/production.json: null
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0'
  findings: []

- id: etlantic-toml-sibling-entry-missing
  why: Every toml profile is loaded up front, so a dangling entry for another profile stops production too.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    etlantic.toml: |
      project = "orders"

      [profiles]
      production = "profiles/production.json"
      qa = "profiles/qa.json"
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 1, uncaught FileNotFoundError'
  findings:
  - error unknown-profile etlantic.toml:5

- id: etlantic-prod-stands-for-production
  why: prod stands for the production profile that the project defines.
  profile: prod
  target: pipeline.py:Orders
  files:
    requirements.txt: |
      etlantic==0.59.0
    pipeline.py: |
      from etlantic import Data, Extract, Load, Pipeline


      class Order(Data):
          id: int


      class Orders(Pipeline):
          raw: Extract[Order] = Extract(asset="orders_in")
          out: Load[Order] = Load(input=raw, asset="orders_out")
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        }
      }
  reference: 'policy; etlantic 0.59.0 --ephemeral validate: exit 11, PMPLUG401; Python API: invalid PMPLAN201, PMPLAN201, PMPLUG401, PMPLUG401, PMPLUG401 (it takes the template)'
  checked:
  - etlantic:production
  findings: []

- id: etlantic-allowlist-key-typo
  why: A misspelt allowlist key is dropped, which leaves the real allowlist empty.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allow_list": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        }
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 11, PMPLUG401'
  findings:
  - error empty-allowlist profiles/production.json:1
  - warning unknown-key profiles/production.json:5

- id: etlantic-selected-engine-not-allowed
  why: The profile selects polars but does not list its package.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    requirements.txt: |
      etlantic==0.59.0
      etlantic-polars==0.59.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "dataframe_engine": "polars"
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 11, PMPLUG402'
  findings:
  - error plugin-not-allowed profiles/production.json:5

- id: etlantic-installed-plugin-not-allowed
  why: From 0.20 a plugin that is installed but unlisted stops validation even though the profile never selects it.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    requirements.txt: |
      etlantic==0.59.0
      etlantic-polars==0.59.0
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 11, PMPLUG402'
  findings:
  - error plugin-not-allowed profiles/production.json:5

- id: etlantic-059-core-entry-missing
  why: From 0.50 the built-in local compiler needs its own allowlist entry (etlantic or etlantic-local).
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    requirements.txt: |
      etlantic==0.59.0
      etlantic-polars==0.59.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic-polars": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "dataframe_engine": "polars"
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 11, PMPLUG402'
  findings:
  - error plugin-not-allowed profiles/production.json:5

- id: etlantic-059-exact-pin-rejected
  why: From 0.51 the polars compiler still reports 0.50.0, so an exact pin on the installed version is refused.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    requirements.txt: |
      etlantic==0.59.0
      etlantic-polars==0.59.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60",
          "etlantic-polars": "==0.59.0"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "dataframe_engine": "polars"
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 11, PMPLUG402'
  findings:
  - error plugin-not-allowed profiles/production.json:7

- id: etlantic-059-polars-range-pins
  why: Ranges that cover both 0.50.0 and the installed version are the pins that work on 0.59.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    requirements.txt: |
      etlantic==0.59.0
      etlantic-polars==0.59.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60",
          "etlantic-polars": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "dataframe_engine": "polars"
      }
    data/orders.json: |
      [{"id": 1}]
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0; run: exit 0, output written'
  findings: []

- id: etlantic-048-bare-version-and-spelling
  why: A bare version is an exact pin, package names are normalised, and 0.48 needs no entry for built-ins.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    requirements.txt: |
      etlantic==0.48.0
      etlantic-polars==0.48.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "ETLantic_Polars": "0.48.0"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "dataframe_engine": "polars"
      }
  reference: 'etlantic 0.48.0 --ephemeral validate: exit 0'
  findings: []

- id: etlantic-048-caret-pin
  why: A caret range is not a PEP 440 specifier.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    requirements.txt: |
      etlantic==0.48.0
      etlantic-polars==0.48.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic-polars": "^0.48"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "dataframe_engine": "polars"
      }
  reference: 'etlantic 0.48.0 --ephemeral validate: exit 11, PMPLUG403'
  findings:
  - error invalid-pin profiles/production.json:6

- id: etlantic-production-in-development-mode
  why: security_mode alone decides trust, so this production profile runs with every safeguard off.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "development",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        }
      }
  reference: 'policy: etlantic 0.59.0 accepts this; --ephemeral validate: exit 0, Python UserWarning only'
  findings:
  - error not-production-mode profiles/production.json:3

- id: etlantic-mode-inferred-from-domain
  why: JSON without security_mode is production when its security_domain says so.
  profile: eu
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/eu.json: |
      {
        "name": "eu",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "security_domain": "production"
      }
    profiles/production.json: null
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0, Python UserWarning only'
  resolved:
    security_mode: production
  findings: []

- id: etlantic-mode-abbreviated
  why: prod is a template alias but not a security_mode.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "prod",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        }
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 1, uncaught ValueError'
  findings:
  - error invalid-value profiles/production.json:3

- id: etlantic-default-policy-hides-unbound-sink
  why: Without the strict policy an unbound sink becomes memory and the run succeeds while writing nothing.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json"
        }
      }
    data/orders.json: |
      [{"id": 1}]
  reference: 'policy: etlantic 0.59.0 accepts this; --ephemeral validate: exit 0; run: exit 0, no output written'
  findings:
  - error unresolved-binding pipeline.py:10
  - warning weak-policy profiles/production.json:1

- id: etlantic-policy-name-wrong-case
  why: Policy names are case-sensitive and nothing registers Strict.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "Strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        }
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 1, uncaught KeyError'
  findings:
  - error invalid-value profiles/production.json:4

- id: etlantic-custom-policy-registered
  why: A policy name that the project registers in Python is valid.
  profile: production
  target: pipeline.py:Orders
  files:
    requirements.txt: |
      etlantic==0.59.0
    pipeline.py: |
      from etlantic import Data, Extract, Load, Pipeline
      from etlantic.policy import ValidationPolicy, register_validation_policy

      register_validation_policy(ValidationPolicy(name="release", require_bindings=True))


      class Order(Data):
          id: int


      class Orders(Pipeline):
          raw: Extract[Order] = Extract(asset="orders_in")
          out: Load[Order] = Load(input=raw, asset="orders_out")
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "release",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        }
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0'
  findings: []

- id: etlantic-concurrency-zero
  why: Zero concurrency passes validation and is refused by the scheduler.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "concurrency": 0
      }
    data/orders.json: |
      [{"id": 1}]
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0; run: exit 13, PMSCHED102, no output written'
  findings:
  - error invalid-value profiles/production.json:12

- id: etlantic-boolean-written-as-string
  why: The string "false" is truthy, so trusted SQL is switched on.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "allow_trusted_sql": "false"
      }
  reference: 'policy: etlantic 0.59.0 accepts this; --ephemeral validate: exit 0; Python API: allow_trusted_sql loads as True'
  findings:
  - error invalid-value profiles/production.json:12

- id: etlantic-duplicate-key
  why: The second concurrency silently replaces the first.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "concurrency": 2,
        "timeout_seconds": 600,
        "concurrency": 16
      }
  reference: 'policy: etlantic 0.59.0 accepts this; --ephemeral validate: exit 0'
  findings:
  - error duplicate-key profiles/production.json:14

- id: etlantic-trailing-comma
  why: A trailing comma makes the profile invalid JSON.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json",
        }
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 1, uncaught JSONDecodeError'
  findings:
  - error parse-error profiles/production.json:10

- id: etlantic-bindings-key-version-unknown
  why: With no version pinned, a key that only newer versions refuse is a warning.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50"
        },
        "bindings": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        }
      }
    requirements.txt: null
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 1, PMCFG111, uncaught ValueError'
  findings:
  - warning legacy-key profiles/production.json:8

- id: etlantic-bindings-key-refused
  why: The pinned version refuses the bindings key.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50"
        },
        "bindings": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        }
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 1, PMCFG111, uncaught ValueError'
  findings:
  - error legacy-key profiles/production.json:8

- id: etlantic-outbound-default-allow
  why: Production may not turn off default_deny.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "outbound": {
          "allowed_hosts": [
            "hooks.example.com"
          ],
          "default_deny": false
        }
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 1, uncaught ValueError'
  findings:
  - error weak-policy profiles/production.json:16

- id: etlantic-rich-profile-is-clean
  why: Structured assets, namespaced metadata, outbound, safe_io and an unused asset are all legal, though ETLantic's own schema rejects the first.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": {
            "provider": "local-files",
            "format": "csv",
            "root": "landing",
            "glob": "*.csv",
            "mode": "snapshot"
          },
          "orders_out": "json://data/published.json",
          "archive": {
            "provider": "csv",
            "location": "data/archive.csv"
          }
        },
        "outbound": {
          "allowed_hosts": [
            "hooks.example.com"
          ]
        },
        "safe_io": {
          "approved_roots": [
            "."
          ],
          "symlink_policy": "reject"
        },
        "metadata": {
          "plugin:team": {
            "owner": "data-platform"
          }
        },
        "sql_engine": null,
        "timeout_seconds": 90.5
      }
    landing/day1.csv: |
      id
      1
    data/orders.json: |
      [{"id": 1}]
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0; run: exit 0, output written'
  findings: []

- id: etlantic-secret-ref-is-not-a-secret
  why: A SecretRef only names a secret, and the variable it maps to is set.
  profile: production
  target: pipeline.py:Orders
  env:
    WAREHOUSE_PASSWORD: <<secret:password>>
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "secrets": {
          "orders_out": {
            "provider": "env",
            "name": "warehouse",
            "key": "password"
          }
        }
      }
    data/orders.json: |
      [{"id": 1}]
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0; run: exit 0, output written'
  findings: []

- id: etlantic-secret-ref-variable-missing
  why: The env SecretRef of a used asset maps to a variable that production does not provide.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "secrets": {
          "orders_in": {
            "provider": "env",
            "name": "warehouse",
            "key": "password"
          }
        }
      }
    data/orders.json: |
      [{"id": 1}]
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0; run: exit 13, PMEXEC401, no output written'
  findings:
  - error missing-value profiles/production.json:13 WAREHOUSE_PASSWORD

- id: etlantic-password-in-resource-url
  why: ETLantic looks for credentials in asset URLs but not in resources.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json"
        },
        "resources": {
          "warehouse": "postgresql://etl:<<secret:password>>@db.example.internal/orders"
        }
      }
  reference: 'policy: etlantic 0.59.0 accepts this; --ephemeral validate: exit 0'
  findings:
  - error inline-secret profiles/production.json:13

- id: etlantic-provider-typo
  why: No built-in or allowlisted package provides jsno.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "jsno://data/orders.json",
          "orders_out": "json://data/published.json"
        }
      }
    data/orders.json: |
      [{"id": 1}]
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0; run: exit 13, PMEXEC430, no output written'
  findings:
  - error invalid-value profiles/production.json:9

- id: etlantic-sink-bound-to-memory
  why: The production sink is process memory, so the output is lost on exit.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "memory"
        }
      }
    data/orders.json: |
      [{"id": 1}]
  reference: 'policy: etlantic 0.59.0 accepts this; --ephemeral validate: exit 0; run: exit 0, no output written'
  findings:
  - error local-resource profiles/production.json:10

- id: etlantic-aliases-constants-positional
  why: An aliased import, a module constant and a positional argument all name assets; one is unbound.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    pipeline.py: |
      import etlantic as etl
      from etlantic import Load as Publish

      SOURCE = "orders_in"


      class Order(etl.Data):
          id: int


      class Orders(etl.Pipeline):
          raw = etl.Extract[Order](SOURCE)
          out = Publish[Order](raw, "orders_out")
          audit = Publish[Order](
              input=raw,
              asset="orders_audit",
          )
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 10, PMPLAN201'
  findings:
  - error unresolved-binding pipeline.py:16

- id: etlantic-binding-keyword-removed
  why: binding= was removed from Extract and Load in 0.16.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    pipeline.py: |
      from etlantic import Data, Extract, Load, Pipeline


      class Order(Data):
          id: int


      class Orders(Pipeline):
          raw: Extract[Order] = Extract(binding="orders_in")
          out: Load[Order] = Load(input=raw, asset="orders_out")
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 1, uncaught TypeError'
  findings:
  - error legacy-key pipeline.py:9

- id: etlantic-subclass-overrides-asset
  why: The subclass replaces the inherited sink, so the parent's asset needs no binding.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    pipeline.py: |
      from etlantic import Data, Extract, Load, Pipeline


      class Order(Data):
          id: int


      class Base(Pipeline):
          raw: Extract[Order] = Extract(asset="orders_in")
          out: Load[Order] = Load(input=raw, asset="orders_scratch")


      class Orders(Base):
          out: Load[Order] = Load(input=Base.raw, asset="orders_out")
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0'
  findings: []

- id: etlantic-inherited-asset-in-other-module
  why: A sink inherited from a base class in another module is unbound.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    pipeline.py: |
      from etlantic import Load

      from base import Base, Order


      class Orders(Base):
          published: Load[Order] = Load(input=Base.raw, asset="orders_out")
    base.py: |
      from etlantic import Data, Extract, Load, Pipeline


      class Order(Data):
          id: int


      class Base(Pipeline):
          raw: Extract[Order] = Extract(asset="orders_in")
          out: Load[Order] = Load(input=raw, asset="orders_scratch")
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 10, PMPLAN201'
  findings:
  - error unresolved-binding base.py:10

- id: etlantic-subpipeline-assets-need-bindings
  why: A child pipeline's own assets must be bound even when the parent feeds it.
  profile: production
  target: pipeline.py:Orders
  files:
    requirements.txt: |
      etlantic==0.59.0
    pipeline.py: |
      from etlantic import Data, Extract, Load, Pipeline


      class Order(Data):
          id: int


      class Clean(Pipeline):
          rows: Extract[Order] = Extract(asset="clean_in")
          done: Load[Order] = Load(input=rows, asset="clean_out")


      class Orders(Pipeline):
          raw: Extract[Order] = Extract(asset="orders_in")
          clean = Clean.subpipeline(rows=raw)
          out: Load[Order] = Load(input=clean.done, asset="orders_out")
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json",
          "orders_out": "json://data/published.json",
          "clean_out": "json://data/clean.json"
        }
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 10, PMPLAN201'
  findings:
  - error unresolved-binding pipeline.py:9

- id: etlantic-computed-asset-name
  why: A name computed at import time cannot be judged statically and must not be called unbound.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    pipeline.py: |
      import os

      from etlantic import Data, Extract, Load, Pipeline


      FEED = os.environ.get("FEED", "orders")


      class Order(Data):
          id: int


      class Orders(Pipeline):
          raw: Extract[Order] = Extract(asset=f"{FEED}_in")
          out: Load[Order] = Load(input=raw, asset="orders_out")
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 0'
  findings: []

- id: etlantic-binding-registered-in-python
  why: A BindingDescriptor registered on the planning context resolves an asset that the profile lacks.
  profile: production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json"
        }
      }
    main.py: |
      from etlantic.profile import load_profile
      from etlantic.registry import BindingDescriptor, PlanningContext

      from pipeline import Orders

      context = PlanningContext.create(profile=load_profile("profiles/production.json"))
      context.registry.register_binding(
          BindingDescriptor(binding="orders_out", provider="json", location="data/published.json")
      )

      if __name__ == "__main__":
          Orders.run(profile=context.profile, context=context)
  reference: 'etlantic 0.59.0 Python API: valid; --ephemeral validate: exit 10, PMPLAN201'
  findings: []

- id: etlantic-json-definition-unbound
  why: A pipeline saved as a JSON definition names its assets in nodes.
  profile: production
  target: orders.pipeline.json
  files:
    requirements.txt: |
      etlantic==0.59.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {
          "etlantic": ">=0.50,<0.60"
        },
        "assets": {
          "orders_in": "json://data/orders.json"
        }
      }
    orders.pipeline.json: |
      {
        "contracts": [
          {
            "authoring_id": "pipeline:Order",
            "fields": [
              {
                "name": "id",
                "nullable": false,
                "required": true,
                "type": "integer"
              }
            ],
            "identity": "order",
            "metadata": {},
            "name": "Order",
            "version": "1.0.0"
          }
        ],
        "edges": [
          {
            "consumer_contract_id": "pipeline:Order",
            "consumer_node": "out",
            "consumer_port": "input",
            "producer_contract_id": "pipeline:Order",
            "producer_node": "raw",
            "producer_port": "result"
          }
        ],
        "extensions": {},
        "fingerprint": "d35405bb85e057d86353aeca3b67ed1c7fda9d1d325b0e04307cc43eae77d246",
        "metadata": {},
        "nodes": [
          {
            "asset": "orders_in",
            "bindings": {},
            "contract_id": "pipeline:Order",
            "identity": "pipeline:Orders/raw",
            "inputs": [],
            "kind": "source",
            "metadata": {},
            "name": "raw",
            "nested": null,
            "nested_pipeline_id": null,
            "outputs": [
              {
                "contract_id": "pipeline:Order",
                "direction": "output",
                "has_default": false,
                "has_value": false,
                "name": "result",
                "required": true,
                "role": "valid",
                "value_type": null
              }
            ],
            "parameters": [],
            "transformation_id": null,
            "transformation_name": null
          },
          {
            "asset": "orders_out",
            "bindings": {},
            "contract_id": "pipeline:Order",
            "identity": "pipeline:Orders/out",
            "inputs": [
              {
                "contract_id": "pipeline:Order",
                "direction": "input",
                "has_default": false,
                "has_value": false,
                "name": "input",
                "required": true,
                "role": "valid",
                "value_type": null
              }
            ],
            "kind": "sink",
            "metadata": {},
            "name": "out",
            "nested": null,
            "nested_pipeline_id": null,
            "outputs": [],
            "parameters": [],
            "transformation_id": null,
            "transformation_name": null
          }
        ],
        "pipeline_id": "pipeline:Orders",
        "pipeline_name": "Orders",
        "policy_refs": {},
        "profile_ref": null,
        "provenance": {
          "kind": "python",
          "source_identity": "pipeline:Orders"
        },
        "reliability": {},
        "schema": "etlantic.pipeline/1",
        "transformations": [],
        "version": null
      }
  reference: 'etlantic 0.59.0 --ephemeral validate: exit 10, PMPLAN201'
  findings:
  - error unresolved-binding orders.pipeline.json:61

- id: etlantic-python-profile-from-template
  why: production_profile() supplies production mode and the strict policy, and the call adds the rest.
  profile: orders-production
  target: pipeline.py:Orders
  base: etlantic-prod-stands-for-production
  files:
    settings.py: |
      from etlantic.profile import production_profile

      PROFILE = production_profile(
          name="orders-production",
          plugin_allowlist={"etlantic": ">=0.50,<0.60"},
          assets={
              "orders_in": "json://data/orders.json",
              "orders_out": "json://data/published.json",
          },
      )
    profiles/production.json: null
  reference: 'etlantic 0.59.0 Python API: security_mode production, valid'
  findings: []
