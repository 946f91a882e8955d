shop:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: dev.duckdb
    prod:
      type: postgres
      host: "{{ env_var('DBT_HOST') }}"
      port: "{{ env_var('DBT_PORT', '5432') | int }}"
      user: transformer
      password: "{{ env_var('DBT_ENV_SECRET_PASSWORD') }}"
      dbname: warehouse
      schema: analytics
      sslmode: verify-full
      threads: 8
