"""Holds the manual's pages to the tree: their code compiles, and their links, paths and names exist.

usage: check.py LIBVAST CC [FLAG...]

A block of C or C++ that starts with #include is a whole program. It is run, and must print what its "// Prints:"
comments say. C++ is for Bullet, and is compiled by $CXX.
A block of GLSL with a local_size is a whole compute shader.
Any other block is a fragment. The names that it takes for granted are declared in fixtures/PAGE.h or PAGE.glsl.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests/docs/fixtures"
SHADERS = ROOT / "shaders"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
NOT_COMPILED = {"", "text", "sh", "cmake", "json", "csv", "ini"}
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
NAME = re.compile(r"(?<![\w:])(?:vast|VAST)_[A-Za-z]\w*")
# A statement that calls something, as opposed to a formula or a line of output.
STATEMENT = re.compile(r"\w\(.*\); *(//.*)?$", re.MULTILINE)


@dataclass
class Block:
    page: Path
    line: int
    language: str
    code: str

    def fixture(self, suffix: str) -> str:
        file = FIXTURES / (self.page.stem + suffix)
        return file.read_text("utf-8") if file.exists() else ""


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def prose_of(page: Path) -> str:
    """The page with its blocks blanked, so that lines keep their numbers."""
    return FENCE.sub(lambda block: "\n" * block[0].count("\n"), page.read_text("utf-8"))


def run(*command: str | Path, source: str = "") -> Iterator[str]:
    result = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=False)
    if result.returncode:
        yield f"{command[0]} refuses this block:\n{result.stdout}{result.stderr}"


def pkg_config(*arguments: str) -> list[str]:
    flags = subprocess.run(["pkg-config", *arguments], capture_output=True, encoding="utf-8", check=True).stdout
    # As a system folder, this one would come before the C++ library's own.
    return [flag for flag in flags.split() if flag != "-I/usr/include"]


class Compilers:
    def __init__(self, scratch: Path, libvast: str, cc: list[str]) -> None:
        self.scratch = scratch
        self.libvast = libvast
        self.cc = [*cc, "-std=c17", *WARNINGS, f"-I{ROOT}/include", "-x", "c", "-"]
        bullet = [flag.replace("-I", "-isystem", 1) for flag in pkg_config("--cflags", "bullet")]
        self.cxx = [os.environ.get("CXX", "c++"), *cc[1:], "-std=c++20", *WARNINGS, "-Wno-missing-field-initializers",
                    f"-I{ROOT}/include", *bullet, "-x", "c++", "-"]

    def check(self, block: Block) -> Iterator[str]:
        if block.language == "c":
            yield from self.program(block) if block.code.startswith("#include") else self.fragment(block)
        elif block.language == "cpp" and block.code.startswith("#include"):
            yield from self.program(block)
        elif block.language == "cpp":
            yield from run(*self.cxx, "-fsyntax-only", source=block.fixture(".h") + block.code)
        elif block.language == "glsl":
            yield from self.shader(block)
        elif block.language == "csharp":
            yield from self.csharp(block)
        elif block.language not in NOT_COMPILED or STATEMENT.search(block.code):
            yield "nothing compiles this block: mark it c, cpp, glsl or csharp"

    def program(self, block: Block) -> Iterator[str]:
        program = self.scratch / f"{block.page.stem}_{block.line}"
        compiler, libraries = self.cc, [self.libvast, "-lm"]
        if block.language == "cpp":
            adapter = str(Path(self.libvast).with_name("libvast_bullet.a"))
            compiler, libraries = self.cxx, [adapter, *libraries, *pkg_config("--libs", "bullet")]
        yield from run(*compiler, "-x", "none", *libraries, "-o", program, source=block.code)
        if program.exists():
            promised = re.findall(r"// Prints: (.*)", block.code)
            result = subprocess.run([program], capture_output=True, encoding="utf-8", check=False)
            if result.returncode or not promised or result.stdout.splitlines() != promised:
                yield f"it promises {promised}, but prints {result.stdout!r} and exits {result.returncode}"

    def fragment(self, block: Block) -> Iterator[str]:
        code = f'#line {block.line + 1} "{block.page}"\n{block.code}'
        if not re.search(r"^static .*\{$", code, re.MULTILINE):
            code = f"int fragment(void) {{\n{code}return 0;\n}}\n"
        yield from run(*self.cc, "-Wno-unused-variable", "-Wno-unused-but-set-variable", "-Wno-unused-function", "-S",
                       "-o", self.scratch / "fragment.s", source=f"#include <vast/vast.h>\n{block.fixture('.h')}{code}")

    def shader(self, block: Block) -> Iterator[str]:
        includes = "".join(file.read_text("utf-8") for file in sorted(SHADERS.glob("vast/*.glsl")))
        if "local_size" in block.code:
            source = f"#version 310 es\nprecision highp float;\n{includes}#line {block.line + 1}\n{block.code}"
            yield from run("glslangValidator", "--stdin", "-S", "comp", source=source)
            return
        stage = "frag" if "discard" in block.code else "vert"
        source = (f"#version 300 es\nprecision highp float;\n{includes}{block.fixture('.glsl')}"
                  f"void main() {{\n#line {block.line + 1}\n{block.code}}}\n")
        yield from run("glslangValidator", "--stdin", "-S", stage, source=source)

    def csharp(self, block: Block) -> Iterator[str]:
        usings, _, body = block.code.partition("\n\n")
        file = self.scratch / "Fragment.cs"
        file.write_text(f"{usings}\nstatic unsafe class Fragment {{ static void Main() {{\n{body}}} }}\n", "utf-8")
        yield from run("mcs", "-unsafe", "-warnaserror", file, *ROOT.glob("csharp/Vast/*.cs"))


def known_names() -> set[str]:
    """What the code declares. Comments do not count, since they go stale as a page does."""
    patterns = ["include/**/*.h", "shaders/vast/*", "csharp/Vast/*.cs", "tests/**/support/*.c", "CMakeLists.txt",
                "*/CMakeLists.txt", "cmake/*.*", "bench/*.c"]
    texts = (file.read_text("utf-8") for pattern in patterns for file in ROOT.glob(pattern))
    return {name for text in texts for name in NAME.findall(re.sub(r"(//|# ).*", "", text))}


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def faults_of(page: Path, names: set[str], compilers: Compilers) -> Iterator[tuple[int, str]]:
    text, prose = page.read_text("utf-8"), prose_of(page)
    for fence in FENCE.finditer(text):
        block = Block(page, line_at(text, fence.start()), fence[2], fence[3])
        yield from ((block.line, fault) for fault in compilers.check(block))
    for stray in re.finditer(rf"```|~~~|^    .*{STATEMENT.pattern}", prose, re.MULTILINE):
        yield line_at(prose, stray.start()), "nothing compiles this: put it in a block marked c, cpp, glsl or csharp"

    for name in NAME.finditer(text):
        is_prefix = name[0].endswith("_")
        if name[0] not in names and not (is_prefix and any(known.startswith(name[0]) for known in names)):
            yield line_at(text, name.start()), f"there is no {name[0]}"

    for link in re.finditer(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / link[1] if link[1] else page
        if not target.exists() or (link[2] and link[2] not in anchors_of(target)):
            yield line_at(prose, link.start()), f"{link[0][1:]} leads nowhere"

    folders = "app|bench|cmake|csharp|docs|examples|fuzz|include|physics|shaders|src|store|tests|tools"
    for path in re.finditer(rf"`((?:{folders})/[\w./*-]*)`|<(vast/[\w/]+\.h)>", prose):
        pattern = path[1] or f"include/{path[2]}"
        if not any(ROOT.glob(pattern.replace("NAME", "*"))):
            yield line_at(prose, path.start()), f"there is no {pattern}"


def main() -> int:
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
    names, faults = known_names(), 0
    with tempfile.TemporaryDirectory() as scratch:
        compilers = Compilers(Path(scratch), sys.argv[1], sys.argv[2:])
        for page in pages:
            for line, fault in faults_of(page, names, compilers):
                print(f"{page.relative_to(ROOT)}:{line}: {fault}")
                faults += 1
    print(f"{len(pages)} pages, {faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
