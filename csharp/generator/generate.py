"""generate.py FOLDER: writes the C# bindings of the core and the store there, a file for each header."""

import re
import sys
from html import escape
from pathlib import Path
from typing import Iterator

from headers import Constant, Header, Plain, Signature, Struct, Unsupported, Variable, read_header

INCLUDE = Path(__file__).resolve().parents[2] / "include"
PRIMITIVES = {
    "void": "void", "char": "byte", "int": "int", "float": "float", "double": "double", "size_t": "UIntPtr",
    "int8_t": "sbyte", "int16_t": "short", "int32_t": "int", "int64_t": "long",
    "uint8_t": "byte", "uint16_t": "ushort", "uint32_t": "uint", "uint64_t": "ulong",
}
# Those that C allows as names.
KEYWORDS = set("""abstract as base bool byte catch checked class decimal delegate event explicit false finally fixed
    foreach implicit in interface internal is lock namespace new null object operator out override params private
    protected public readonly ref sbyte sealed stackalloc string this throw true try typeof uint ulong unchecked unsafe
    ushort using virtual""".split())
TEXT = Plain("char", 1, True)


def identifier(name: str) -> str:
    return "@" + name if name in KEYWORDS else name


def summary(doc: list[str]) -> list[str]:
    text = "<summary>" + escape("\n".join(doc), quote=False) + "</summary>"
    return ["/// " + line if line else "///" for line in text.split("\n")] if doc else []


def block(head: str, lines: list[str]) -> list[str]:
    return [head + " {", *("    " + line if line else "" for line in lines), "}"]


def constant(c: Constant) -> list[str]:
    # The flags and kinds go into unsigned fields, and C# converts an int constant to any type that holds it.
    kind, value = "int", c.value
    if re.fullmatch(r"\w+ul?", value):
        kind, value = "uint", value.rstrip("ul")
    elif re.fullmatch(r"[\d.]+e-?\d+|\d+\.\d+", value):
        kind = "double"
    return [*summary(c.doc), f"public const {kind} {c.name} = {value};"]


class Binder:
    """Writes one header at a time, knowing the names of them all."""

    def __init__(self, headers: list[Header]) -> None:
        self.values = {c.name: c.value for header in headers for c in header.constants}
        self.types = PRIMITIVES | {s.name: s.name for header in headers for s in header.structs}
        self.callbacks = set()
        for typedef in (typedef for header in headers for typedef in header.typedefs):
            if isinstance(typedef.type, Plain):
                self.types[typedef.name] = self.plain(typedef.type)
            else:
                self.callbacks.add(typedef.name)

    def plain(self, c_type: Plain) -> str:
        if c_type.name not in self.types:
            raise Unsupported(f"the type {c_type.name}")
        return self.types[c_type.name] + "*" * c_type.pointers

    def parameter(self, owner: str, p: Variable) -> str:
        if p.length:
            raise Unsupported(f"the array {p.name} of {owner}")
        if isinstance(p.type, Signature):
            kind = f"{owner}_{p.name}_fn"
        elif p.type.name in self.callbacks:
            kind = p.type.name
        else:
            kind = "[MarshalAs(UnmanagedType.LPUTF8Str)] string" if p.type == TEXT else self.plain(p.type)
        return f"{kind} {identifier(p.name)}"

    def prototype(self, name: str, owner: str, signature: Signature) -> str:
        parameters = ", ".join(self.parameter(owner, p) for p in signature.parameters)
        return f"{self.plain(signature.result)} {name}({parameters});"

    def delegates(self, prefix: str, variables: list[Variable]) -> Iterator[str]:
        """A type for each function among the variables, named for where it is declared."""
        for variable in variables:
            if isinstance(variable.type, Signature):
                owner = prefix + variable.name.removesuffix("_fn")
                yield from summary(variable.doc)
                yield "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]"
                yield "public unsafe delegate " + self.prototype(owner + "_fn", owner, variable.type)
                yield ""
                yield from self.delegates(owner + "_", variable.type.parameters)

    def field(self, f: Variable) -> list[str]:
        # A delegate in a struct would stop C# from taking the struct's address.
        if isinstance(f.type, Signature) or f.type.name in self.callbacks:
            return [f"public IntPtr {identifier(f.name)};"]
        kind = self.plain(f.type)
        if not f.length:
            return [f"public {kind} {identifier(f.name)};"]
        length = int(self.values.get(f.length, f.length))
        if kind in PRIMITIVES.values() and kind != "UIntPtr":
            return [f"public fixed {kind} {identifier(f.name)}[{length}];"]
        # A fixed buffer holds only numbers.
        return [f"public {kind} {f.name}_{index};" for index in range(length)]

    def struct(self, s: Struct) -> list[str]:
        lines = [line for f in s.fields for line in summary(f.doc) + self.field(f)]
        if s.fields and s.fields[0].name == "struct_size":
            lines += ["", *summary(["The defaults: all zeros, with the size set."]),
                      f"public static {s.name} Default => new {s.name} {{ struct_size = (ulong)sizeof({s.name}) }};"]
        return [*summary(s.doc), "[StructLayout(LayoutKind.Sequential)]",
                *block(f"public unsafe partial struct {s.name}", lines), "", *self.delegates(s.name + "_", s.fields)]

    def file(self, name: str, header: Header) -> str:
        library = "StoreLibrary" if name.startswith("vast/store") else "CoreLibrary"
        types = [line for s in header.structs for line in self.struct(s)] + list(self.delegates("", header.typedefs))
        members = [line for c in header.constants for line in constant(c)]
        for f in header.functions:
            if not isinstance(f.type, Signature):
                raise Unsupported(f"the variable {f.name}")
            types += self.delegates(f.name + "_", f.type.parameters)
            members += [""] if members else []
            members += [*summary(f.doc), f"[DllImport({library}, CallingConvention = CallingConvention.Cdecl)]",
                        "public static extern " + self.prototype(f.name, f.name, f.type)]
        lines = [f"// <auto-generated>From <{name}>, by tools/csharp generate.</auto-generated>",
                 "using System;", "using System.Runtime.InteropServices;", "",
                 *block("namespace Vast", types + block("public static unsafe partial class Native", members))]
        return "\n".join(lines) + "\n"


def main(folder: Path) -> None:
    name = ""
    try:
        headers = {}
        for path in sorted(INCLUDE.rglob("*.h")):
            name = path.relative_to(INCLUDE).as_posix()
            if not name.startswith(("vast/ode", "vast/bullet")):
                headers[name] = read_header(path.read_text("utf-8"))
        binder = Binder(list(headers.values()))
        files = {}
        for name, header in headers.items():
            if header != Header():
                files[name.removeprefix("vast/").replace("/", ".").removesuffix("h") + "cs"] = binder.file(name, header)
    except Unsupported as cause:
        sys.exit(f"{name}: there is no C# for {cause}")
    folder.mkdir(exist_ok=True)
    for old in folder.glob("*.g.cs"):
        old.unlink()
    for file_name, text in files.items():
        (folder / file_name).with_suffix(".g.cs").write_text(text, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
