"""Short ways to read a text and to say where things are in it."""

from prodgate.documents import parse


def read(text, form, **how):
    return parse("file", text if isinstance(text, bytes) else text.encode(), form, **how)


def place(origin, offset=None):
    """`line:column`, counted in characters from 1."""
    offset = origin.span[0] if offset is None else offset
    line = origin.source.line_of(offset)
    return f"{line}:{offset - origin.source.line_span(line)[0] + 1}"


def pointed_at(document, *path):
    """The place and the text that a finding about a value would underline."""
    node = document.root
    for key in path:
        node = node.value[key]
    return place(node.origin), document.source.text[slice(*node.origin.span)]


def refusal(text, form, **how):
    """`line:column reason` of a text's only fault."""
    (fault,) = read(text, form, **how).faults
    return f"{place(fault.origin)} {fault.reason}"


def duplicates(text, form):
    return [f"{place(fault.origin)} {fault.name}" for fault in read(text, form).faults]
