"""Finds the project's shaders, and turns them into whole programs that between them hold every line."""

import codecs
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

STAGES = {"vert": "VERTEX", "frag": "FRAGMENT", "comp": "COMPUTE"}
INCLUDE = re.compile(r'^#include "([^"]+)"')
CONDITION = re.compile(r"^#(ifdef|ifndef|if|elif|else|endif)\b([^/]*)")
C_STRING = r'"((?:[^"\\\n]|\\.)*)"'


@dataclass(frozen=True)
class Line:
    file: Path
    number: int
    text: str


@dataclass(frozen=True)
class Program:
    stage: str
    lines: tuple[Line, ...]


def lines_of(file: Path) -> list[Line]:
    return [Line(file, i + 1, text) for i, text in enumerate(file.read_text("utf-8").splitlines())]


def expanded(file: Path, files: dict[str, Path]) -> Iterator[Line]:
    for line in lines_of(file):
        include = INCLUDE.match(line.text)
        yield from expanded(files[include[1]], files) if include else [line]


def holds(kind: str, condition: str, defined: set[str]) -> bool:
    """Conditions are `defined(NAME)`, perhaps after a `!`, joined by `&&` and `||`."""
    if kind in ("ifdef", "ifndef"):
        return (condition.strip() in defined) == (kind == "ifdef")
    return kind == "else" or any(
        all((name in defined) != bool(negated) for negated, name in re.findall(r"(!?)defined\((\w+)\)", terms))
        for terms in condition.split("||"))


def active(lines: list[Line], flags: set[str]) -> Iterator[Line]:
    """The lines that the preprocessor keeps."""
    defined = set(flags)
    branches: list[list[bool]] = []  # For each open #if: whether each of its branches so far was taken.
    for line in lines:
        if condition := CONDITION.match(line.text):
            if condition[1] == "endif":
                branches.pop()
                continue
            if condition[1].startswith("if"):
                branches.append([])
            branches[-1].append(not any(branches[-1]) and holds(condition[1], condition[2], defined))
        elif all(taken[-1] for taken in branches):
            defined.update(re.findall(r"^#define (\w+)", line.text))
            yield line


def flags_of(lines: list[Line]) -> list[str]:
    """The macros that a shader tests and leaves to the program to define."""
    conditions = (CONDITION.match(line.text) for line in lines)
    tested = {name for condition in conditions if condition for name in re.findall(r"\b[A-Z]\w*", condition[2])}
    own = {name for line in lines for name in re.findall(r"^#define (\w+)", line.text)}
    return sorted(tested - own - set(STAGES.values()))


def file_programs(files: dict[str, Path]) -> Iterator[Program]:
    """Each file that no other includes, with each set of flags that brings in a line not yet seen.

    A shader rules out a set of flags with #error.
    """
    included = {name for file in files.values() for line in lines_of(file) for name in INCLUDE.findall(line.text)}
    seen: set[Line] = set()
    for name in sorted(files.keys() - included):
        lines = list(expanded(files[name], files))
        flags = flags_of(lines)
        choices = (choice for size in range(len(flags) + 1) for choice in itertools.combinations(flags, size))
        stages = ["comp"] if any("local_size" in line.text for line in lines) else ["vert", "frag"]
        for choice, stage in itertools.product(choices, stages):
            kept = tuple(active(lines, {STAGES[stage], *choice}))
            if not seen.issuperset(kept) and not any(line.text.startswith("#error") for line in kept):
                seen.update(kept)
                yield Program(stage, kept)


def embedded_programs(file: Path, includes: list[Line]) -> Iterator[Program]:
    """Each run of string literals in a C file that has a shader's `main`. It may use any of `includes`."""
    source = file.read_text("utf-8")
    for run in re.finditer(rf"(?:{C_STRING}\s*)+", source):
        if "void main() {\\n" not in run[0]:
            continue
        text = codecs.decode("".join(re.findall(C_STRING, run[0])), "unicode_escape")
        first = source.count("\n", 0, run.start()) + 1
        own = [Line(file, first + i, line) for i, line in enumerate(text.splitlines()) if "#version" not in line]
        stage = "comp" if "local_size" in text else "vert" if "gl_Position" in text else "frag"
        yield Program(stage, (*includes, *own))
