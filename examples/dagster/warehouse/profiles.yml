shop:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: dev.duckdb
    prod:
      type: postgres
      host: "{{ env_var('WAREHOUSE_HOST') }}"
      port: 5432
      user: transformer
      password: "{{ env_var('DBT_ENV_SECRET_PASSWORD') }}"
      dbname: warehouse
      schema: analytics
      sslmode: verify-full
