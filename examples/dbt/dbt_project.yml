name: shop
version: "1.0.0"
profile: shop
require-dbt-version: [">=1.10.0", "<2.0.0"]

vars:
  lookback_days: 30

models:
  shop:
    staging:
      +materialized: view
    marts:
      +materialized: table
      +post-hook: "{{ grant_select() }}"
