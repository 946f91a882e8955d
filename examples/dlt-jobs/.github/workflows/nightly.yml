name: Nightly loads

on:
  schedule:
    - cron: "15 3 * * *"

env:
  DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE_URL }}

jobs:
  orders:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
      - run: pip install -r requirements.txt
      - run: python orders.py
        env:
          SOURCES__SHOP__API_KEY: ${{ secrets.SHOP_API_KEY }}

  tickets:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
      - run: pip install -r requirements.txt
      - run: python tickets.py
        env:
          TZ: UTC
          SOURCES__HELPDESK__TOKEN: ${{ secrets.HELPDESK_TOKEN }}
