"""Short ways to read a text and to say where things are in it."""

from prodgate.documents import parse


def read(text, form, **how):
    if isinstance(text, str):
        text = text.encode()
    return parse("file", text, form, **how)


def position(origin, offset=None):
    """`line:column`, counted in characters from 1."""
    if offset is None:
        offset = origin.span[0]
    line, column = origin.source.position(offset)
    return f"{line}:{column}"


def pointed_at(document, *path):
    """The position and the text that a finding about a value would underline."""
    node = document.root
    for key in path:
        node = node.value[key]
    return position(node.origin), document.source.text[slice(*node.origin.span)]


def refusal(text, form, **how):
    """`line:column reason` of a text's only fault."""
    (fault,) = read(text, form, **how).faults
    return f"{position(fault.origin)} {fault.reason}"


def duplicates(text, form):
    return [f"{position(fault.origin)} {fault.name}" for fault in read(text, form).faults]
