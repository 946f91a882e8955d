# To work on your own machine, copy this file to settings.yaml, which git ignores.
# Production has no settings.yaml: it sets the variables that prodgate.toml lists.
profiles:
  dev:
    credentials:
      warehouse: local
    parameters:
      min_order_total: 0

credentials:
  local:
    type: sqlite
    database: dev.db
