"""dlt: plain projects, workspaces with profile files, and dlt+ projects with a `dlt.yml`.

The folders follow the order in which a profile is resolved:

    project/    which files there are, and which of them a run reads
    code/       the pipelines, sources and keys that the Python asks for
    versions/   the fields and the behaviour of the dlt release in use
    providers/  dlt's search for one key in variables and files
    resolve/    the value of everything that is asked for, and what stays absent
    unused/     the keys that nothing read, and where they belong

`profile` joins these steps. `facts` holds what they report to the checks in `rules/dlt/`.
"""
