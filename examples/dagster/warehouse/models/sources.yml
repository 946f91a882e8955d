version: 2
sources:
  - name: landing
    tables:
      - name: orders
        config:
          meta:
            dagster:
              asset_key: [dlt_shop_orders]
