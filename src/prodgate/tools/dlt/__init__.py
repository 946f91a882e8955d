"""dlt: plain projects, workspaces with profile files, and dlt+ projects with a `dlt.yml`.

`reader` stacks a profile's providers, as `layout` and `project_file` find them, and hands them to a `rehearsal`.
That takes the pipelines and sources from the code (`pipelines`, `sources`) and from dlt.yml (`declarations`), and has
the `resolver` ask the one `lookup` for what they want. What stays absent becomes `needs`; what nothing read, `strays`.
"""
