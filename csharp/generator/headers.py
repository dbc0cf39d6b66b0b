"""Reads vast's public headers. They keep to a small part of C, and anything outside it is refused."""

import re
from dataclasses import dataclass, field
from typing import Union

TOKEN = re.compile(r"//[^\n]*|.", re.DOTALL)
DEFINE = re.compile(r"^#define (VAST_(?!API\b)\w+) +([^/\n]+)", re.MULTILINE)
NOT_DECLARATIONS = re.compile(r"^#ifdef __cplusplus\n.*\n#endif$|^#(if|else|endif|include|define \w+( |$)).*",
                              re.MULTILINE)


class Unsupported(Exception):
    """C that has no binding."""


@dataclass
class Plain:
    name: str
    pointers: int
    const: bool


@dataclass
class Signature:
    result: Plain
    parameters: list["Variable"]


@dataclass
class Variable:
    name: str
    type: Union[Plain, Signature]
    length: str = ""  # Of an array, as it is written.
    doc: list[str] = field(default_factory=list)


@dataclass
class Constant:
    name: str
    value: str
    doc: list[str]


@dataclass
class Struct:
    name: str
    fields: list[Variable]  # Empty, if it is opaque.
    doc: list[str]


@dataclass
class Header:
    constants: list[Constant] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)
    typedefs: list[Variable] = field(default_factory=list)
    functions: list[Variable] = field(default_factory=list)


@dataclass
class Item:
    code: str = ""
    doc: list[str] = field(default_factory=list)


def split(text: str, separator: str) -> list[Item]:
    """Cuts at each separator outside brackets, and gives each piece the `///` before it and the `///<` after."""
    items = [Item()]
    depth = 0
    for token in TOKEN.findall(text):
        if depth == 0 and token.startswith("///<"):
            items[-1 if items[-1].code.strip() else -2].doc.append(token[4:].strip())
        elif depth == 0 and token.startswith("///"):
            items[-1].doc.append(token[3:].strip())
        elif depth == 0 and token == separator:
            items.append(Item())
        elif depth > 0 or not token.startswith("//"):
            depth += (token in ("(", "{")) - (token in (")", "}"))
            items[-1].code += token
    return [Item(item.code.strip(), item.doc) for item in items if item.code.strip()]


def match(pattern: str, code: str) -> re.Match[str]:
    found = re.fullmatch(pattern, code, re.DOTALL)
    if not found:
        raise Unsupported(code)
    return found


def read_parameters(code: str) -> list[Variable]:
    return [] if code == "void" else [read_variables(item)[0] for item in split(code, ",")]


def read_variables(item: Item) -> list[Variable]:
    """One declaration, such as `const float *a, b[3]`, `void f(int x)` or `void (*f)(int x)`."""
    const, base, rest = match(r"(const\s+)?(\w+)\s+(.*)", item.code).groups()
    if "(" in rest:
        stars, pointer, name, parameters = match(r"(\**)(?:\(\*(\w+)\)|(\w+))\s*\((.*)\)", rest).groups()
        signature = Signature(Plain(base, len(stars), bool(const)), read_parameters(parameters))
        return [Variable(pointer or name, signature, doc=item.doc)]
    variables = []
    for declarator in split(rest, ","):
        stars, name, length = match(r"((?:\*(?:const\s+)?)*)(\w+)(?:\[(\w+)\])?", declarator.code).groups()
        variables.append(Variable(name, Plain(base, stars.count("*"), bool(const)), length or "", item.doc))
    return variables


def read_constants(code: str, doc: list[str]) -> list[Constant]:
    constants = []
    for item in split(code, ","):
        name, value = match(r"(\w+)\s*=\s*(.+)", item.code).groups()
        constants.append(Constant(name, value, item.doc or doc))
    return constants


def read_struct(item: Item) -> Struct:
    name, body = match(r"typedef struct (\w+) (?:\{(.*)\} )?\1", item.code).groups()
    return Struct(name, [variable for line in split(body or "", ";") for variable in read_variables(line)], item.doc)


def read_header(text: str) -> Header:
    text = text[text.index("#ifndef"):]  # The comment before the guard is about the whole file.
    text = NOT_DECLARATIONS.sub("", DEFINE.sub(r"enum { \1 = \2 };", text))
    header = Header()
    for item in split(text, ";"):
        if item.code.startswith("enum"):
            header.constants += read_constants(match(r"enum \{(.*)\}", item.code)[1], item.doc)
        elif item.code.startswith("typedef struct"):
            header.structs.append(read_struct(item))
        else:
            keyword, code = match(r"(typedef|VAST_API)\s+(.*)", item.code).groups()
            (header.typedefs if keyword == "typedef" else header.functions).extend(read_variables(Item(code, item.doc)))
    return header
