required_credentials:
  - warehouse
default_db: warehouse

# Production's values. A developer's profile overrides them in settings.yaml.
parameters:
  min_order_total: 10

groups:
  models:
    type: sql
    file_name: "{{ task.group }}/*.sql"
    materialisation: table
    destination: "{{ task.name }}"
