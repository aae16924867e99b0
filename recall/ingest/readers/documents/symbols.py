"""Which nodes of a syntax tree define something, and under what name.

The grammars name their nodes alike enough for one table to serve them all.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from recall.ingest.readers.documents.headed import MAX_NAME
from recall.types import TRAIL_SEPARATOR

if TYPE_CHECKING:
    from tree_sitter import Node

_FUNCTIONS = {
    *("function_definition", "function_declaration", "generator_function_declaration"),
    *("function_item", "macro_definition", "method", "singleton_method", "method_definition"),
    *("method_declaration", "constructor_declaration", "init_declaration"),
}
_TYPES = {
    *("class", "class_definition", "class_declaration", "abstract_class_declaration", "module"),
    *("interface_declaration", "protocol_declaration", "trait_declaration", "object_declaration"),
    *("struct_declaration", "record_declaration", "enum_declaration", "type_alias_declaration"),
    *("struct_item", "enum_item", "union_item", "trait_item", "impl_item", "type_spec"),
}
# These also serve to mention a type or a module, or to name an alias in passing.
_TYPES_IF_LONG = {
    *("struct_specifier", "class_specifier", "enum_specifier", "union_specifier"),
    *("type_definition", "mod_item"),
}
# JavaScript's ways to give a function a name.
_BINDINGS = {
    *("variable_declarator", "field_definition", "public_field_definition"),
    *("assignment_expression", "pair"),
}
_FUNCTION_VALUES = {"arrow_function", "function_expression", "generator_function"}
# What may stand around a definition that takes up one line.
WRAPPERS = {
    *("export_statement", "lexical_declaration", "variable_declaration", "type_declaration"),
    *("template_declaration", "block", "body_statement"),
}
_RECEIVER_TYPE = re.compile(r"\b(\w++)(?:\[[^\[]*\])?\)$")
_PREAMBLES = {"decorator", "attribute_item", "template_parameter_list"}


def is_preamble(kind: str) -> bool:
    """Whether it belongs to a definition on the line below it."""
    return kind in _PREAMBLES or kind.endswith("comment")


def is_function(kind: str) -> bool:
    return kind in _FUNCTIONS or kind in _BINDINGS


def symbol(node: Node, source: bytes) -> str:
    """The name that the node defines, or nothing."""
    kind = node.type
    if kind in _BINDINGS:
        value = _field(node, "value", "right")
        bound = _field(node, "name", "property", "left", "key")
        return _text(bound, source) if value and value.type in _FUNCTION_VALUES else ""
    is_type = kind in _TYPES or (kind in _TYPES_IF_LONG and _is_long(node, source))
    if not is_type and kind not in _FUNCTIONS:
        return ""
    if kind == "impl_item":
        return _text(_field(node, "type"), source).partition("<")[0]
    name = _text(_field(node, "name") or _declared(node), source)
    receiver = _RECEIVER_TYPE.search(_text(_field(node, "receiver"), source))
    return TRAIL_SEPARATOR.join([receiver[1], name] if receiver else name.split("::"))


def _declared(node: Node) -> Node | None:
    """In C and C++, the name lies inside the declarators of pointers and parameters."""
    inner = _field(node, "declarator")
    while inner and inner.type.endswith("declarator"):
        inner = _field(inner, "declarator") or next(reversed(inner.named_children), None)
    return inner


def _field(node: Node, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None)


def _is_long(node: Node, source: bytes) -> bool:
    return source.find(b"\n", node.start_byte, node.end_byte) >= 0


def _text(node: Node | None, source: bytes) -> str:
    written = source[node.start_byte : node.end_byte] if node else b""
    return " ".join(written.decode(errors="replace").split())[:MAX_NAME]
