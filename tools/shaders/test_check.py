"""Tests of check.py, on small trees of its own."""

import tempfile
import unittest
from pathlib import Path

from check import faults_under
from undefined import undefined_calls

SCREEN = "in float x;\nout vec4 result;\n"


def faults_in(files: dict[str, str]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text, "utf-8")
        return faults_under(Path(scratch))


def places_in(files: dict[str, str]) -> list[str]:
    return sorted({fault.split(": ")[0] for fault in faults_in(files)})


def painting(value: str) -> str:
    return f"{SCREEN}void main() {{ result = vec4({value}); }}\n"


class Conversions(unittest.TestCase):
    def test_a_clean_shader_passes(self) -> None:
        self.assertEqual(faults_in({"shaders/a.glsl": painting("smoothstep(0.85, 1.0, x), 0, 0, 1")}), [])

    def test_an_int_among_floats_is_found_at_its_line(self) -> None:
        values = ["smoothstep(0.85, 1, x)", "max(x, 0)", "x * 2", "x / TAPS"]
        files = {f"app/render/shaders/{i}.glsl": painting(value) for i, value in enumerate(values)}
        self.assertEqual(places_in(files), [f"{name}:3" for name in files])

    def test_it_is_found_in_an_include_under_two_flags_and_in_each_stage(self) -> None:
        part = ("#if defined(FAR) && !defined(COARSE)\n#ifdef RING\nfloat a = 1;\n#endif\n"
                "#elif defined(VERTEX)\nfloat b = 1;\n#else\nfloat c = 1;\n#endif\n")
        files = {"shaders/a.glsl": '#include "sub/b.glsl"\n' + painting("x"), "shaders/sub/b.glsl": part}
        self.assertEqual(places_in(files), [f"shaders/sub/b.glsl:{line}" for line in (3, 6, 8)])

    def test_what_webgl_lacks_is_found(self) -> None:
        files = {"app/a.glsl": painting("unpackUnorm4x8(uint(x))"),
                 "app/b.glsl": "layout(location = 0) uniform float y;\n" + painting("y"),
                 "app/c.glsl": "layout(binding = 1) uniform sampler2D y;\n" + painting("texture(y, vec2(x))")}
        self.assertEqual(places_in(files), ["app/a.glsl:3", "app/b.glsl:1"])

    def test_flags_that_a_shader_rules_out_are_not_tried(self) -> None:
        text = "#ifndef RING\n#error a ring\n#else\nconst float y = 1.0;\n#endif\n" + painting("y")
        self.assertEqual(faults_in({"shaders/a.glsl": text}), [])

    def test_a_line_that_is_never_compiled_is_a_fault(self) -> None:
        text = "#define FAR\n#ifndef FAR\nfloat y = 1;\n#endif\n" + painting("x")
        self.assertEqual(faults_in({"shaders/a.glsl": text}),
                         ["shaders/a.glsl:3: no choice of flags compiles this line"])

    def test_a_shader_in_a_c_file_is_checked(self) -> None:
        lines = ["#version 330 core", *SCREEN.splitlines(), "void main() {", "result = vec4(max(x, 0));",
                 "result.x = asin(x);", "}"]
        source = "const char *text =\n" + "".join(f'    "{line}\\n"\n' for line in lines) + ";\n"
        self.assertEqual(places_in({"examples/a.c": source}), ["examples/a.c:6", "examples/a.c:7"])


class UndefinedCalls(unittest.TestCase):
    def test_each_of_these_is_found(self) -> None:
        for call in ["smoothstep(1.0, 0.6, x)", "smoothstep(0.5, 0.5, x)", "smoothstep(blur, -blur, x)",
                     "smoothstep(2.0 * far_m, far_m, x)", "smoothstep(reach, 6.0, x)",
                     "smoothstep(vec2(0.1, 0.9), vec2(0.5), x)", "asin(n.y)", "acos(min(x, 1.0))",
                     "asin(clamp(x, -1.0, 1.1))", "sqrt(1.0 - x * x)", "sqrt(x * y)", "sqrt(a ? 1.0 : b)",
                     "pow(min(x, 1.0), 2.2)", "log2(abs(x))", "inversesqrt(dot(v, v))", "sqrt(dot(u, v))",
                     "sqrt(vec2(1.0, x))", "normalize(v)", "atan(y, x)", "max(sqrt (\nx), 0.0)"]:
            with self.subTest(call):
                self.assertEqual([line for line, _ in undefined_calls(f"\ny = {call};")], [1])

    def test_none_of_these_is(self) -> None:
        for call in ["smoothstep(-0.2, 0.6, x)", "smoothstep(-blur, blur, x)", "smoothstep(0.7 * s.far, s.far, x)",
                     "smoothstep(1.0 - 0.7 * pixel, 1.0 + 0.7 * pixel, x)", "smoothstep(vec2(0.1, 0.4), vec2(0.5), x)",
                     "asin(clamp(n.y, -1.0, 1.0))", "sqrt(max(from - x * x, 0.0))", "sqrt(x * x + 1.0)",
                     "pow(abs(x), 2.2)", "log(length(p) + 1.0)", "inversesqrt(dot(v, v) + 1e-9)", "safe_normalize(v)",
                     "atan(x)", "1.0 // sqrt(x)"]:
            with self.subTest(call):
                self.assertEqual(list(undefined_calls(f"y = {call};")), [])
