"""SAYN: `project.yaml`, `settings.yaml`, `SAYN_*` variables, and the tasks that refer to them."""
