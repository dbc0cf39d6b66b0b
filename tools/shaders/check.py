"""Holds every shader to what all GPUs agree on: the .glsl files, and those in the strings of C files.

usage: check.py [ROOT]

Each is compiled as GLSL ES, which never turns an int into a float by itself, so no driver can find a call such as
`smoothstep(0.85, 1, x)` ambiguous. The program's own are held to version 3.00, which is WebGL2's, but for the lines of
a fast path. undefined.py has the other rules.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sources import Line, Program, embedded_programs, file_programs, lines_of
from undefined import undefined_calls

SHADER_FOLDERS = ["shaders", "app"]
C_FOLDERS = ["app", "bench", "examples", "tests"]
SAMPLERS = ["sampler2D", "usampler2D", "sampler3D", "sampler2DArray", "sampler2DArrayShadow"]
# The whole numbers that the program defines as it compiles a shader.
COUNTS = ["DRAW_ID", "SEED", "SEGMENTS", "STEPS", "TAPS"]
BINDING = re.compile(r"^layout\((?:(std140), )?binding = \d+\) ")


def text_of(program: Program) -> str:
    """The twin of app/gpu/shader_source.c."""
    lines = [line.text for line in program.lines]
    fast_path = program.stage == "comp" or any("std430" in line for line in lines)
    baseline = program.lines[-1].file.suffix == ".glsl" and not fast_path
    if baseline:
        lines = [BINDING.sub(lambda found: "layout(std140) " if found[1] else "", line) for line in lines]
    prelude = ["#version 300 es\n#define precise" if baseline else "#version 320 es", "#define EARLY_TESTS",
               f"#define VARYING {'out' if program.stage == 'vert' else 'in'}",
               *(f"#define {count} 3" for count in COUNTS),
               *(f"precision highp {kind};" for kind in ["float", "int", *SAMPLERS])]
    return "\n".join([*prelude, "#line 0", *lines, ""])


def compile_faults(programs: list[Program]) -> Iterator[tuple[Line, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        files = {f"{i}.{program.stage}": program for i, program in enumerate(programs)}
        for name, program in files.items():
            Path(scratch, name).write_text(text_of(program), "utf-8")
        result = subprocess.run(["glslangValidator", "-C", *files], cwd=scratch, capture_output=True, encoding="utf-8",
                                check=False)
    # It prints the name of each file, and then that file's errors.
    parts = re.split(r"^(\d+\.\w+)$", result.stdout, flags=re.MULTILINE)
    found = [(files[name].lines[min(int(index), len(files[name].lines) - 1)], message.strip())
             for name, log in zip(parts[1::2], parts[2::2])
             for index, message in re.findall(r"^ERROR: \d+:(\d+): (.*)", log, re.MULTILINE)]
    if result.returncode and not found:
        raise RuntimeError(f"glslangValidator failed:\n{result.stdout}{result.stderr}")
    yield from found


def faults_under(root: Path) -> list[str]:
    files = {file.relative_to(root / folder).as_posix(): file
             for folder in SHADER_FOLDERS for file in sorted((root / folder).rglob("*.glsl"))}
    public = [line for name, file in files.items() if name.startswith("vast/") for line in lines_of(file)]
    programs = list(file_programs(files))
    reached = {line for program in programs for line in program.lines}
    programs += (program for folder in C_FOLDERS for file in sorted((root / folder).rglob("*.c"))
                 for program in embedded_programs(file, public))
    faults = set(compile_faults(programs))
    for program in programs:
        source = "\n".join(line.text for line in program.lines)
        faults.update((program.lines[index], message) for index, message in undefined_calls(source))
    faults.update((line, "no choice of flags compiles this line") for file in files.values() for line in lines_of(file)
                  if line not in reached and not line.text.startswith("#"))
    return [f"{line.file.relative_to(root)}:{line.number}: {message}"
            for line, message in sorted(faults, key=lambda fault: (fault[0].file, fault[0].number, fault[1]))]


def main() -> int:
    faults = faults_under(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[2])
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
