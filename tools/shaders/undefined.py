"""Finds calls whose result GLSL leaves undefined, which one GPU forgives and another turns into a NaN.

A guard must show at the call, as in `sqrt(max(x, 0.0))`: no variable's history is followed.
"""

import ast
import itertools
import keyword
import math
import re
from collections.abc import Callable, Iterator

Range = tuple[float, float]
ANYTHING: Range = (-math.inf, math.inf)
POSITIVE = math.ulp(0)

# What each function's first argument must stay within.
DOMAINS: dict[str, Range] = {"asin": (-1, 1), "acos": (-1, 1), "sqrt": (0, math.inf), "pow": (0, math.inf),
                             "inversesqrt": (POSITIVE, math.inf), "log": (POSITIVE, math.inf),
                             "log2": (POSITIVE, math.inf)}
# What these give, whatever they are given.
RESULTS: dict[str, Range] = {"abs": (0, math.inf), "length": (0, math.inf), "distance": (0, math.inf),
                             "sqrt": (0, math.inf), "exp": (0, math.inf), "exp2": (0, math.inf),
                             "square": (0, math.inf), "fract": (0, 1), "step": (0, 1), "smoothstep": (0, 1)}
# A name in the edges of a smoothstep is some width or distance, and is tried at each of these.
SIZES = (1e-3, 1.0, 1e3)


def corners(a: Range, b: Range, operation: Callable[[float, float], float]) -> Range:
    values = [operation(x, y) for x in a for y in b]
    return ANYTHING if any(map(math.isnan, values)) else (min(values), max(values))


def product(x: float, y: float) -> float:
    return x * y if x and y else 0


def range_of_operation(node: ast.BinOp, known: dict[str, float]) -> Range:
    a, b = range_of(node.left, known), range_of(node.right, known)
    if isinstance(node.op, ast.Add):
        return a[0] + b[0], a[1] + b[1]
    if isinstance(node.op, ast.Sub):
        return a[0] - b[1], a[1] - b[0]
    if isinstance(node.op, ast.Mult):
        low, high = corners(a, b, product)
        return max(low, 0) if ast.dump(node.left) == ast.dump(node.right) else low, high
    if isinstance(node.op, ast.Div) and (b[0] > 0 or b[1] < 0):
        return corners(a, (1 / b[1], 1 / b[0]), product)
    return ANYTHING


def range_of_call(name: str, arguments: list[ast.expr], known: dict[str, float]) -> Range:
    ranges = [range_of(argument, known) for argument in arguments]
    if name in ("min", "max"):
        return corners(ranges[0], ranges[1], min if name == "min" else max)
    if name == "clamp":
        return corners(corners(ranges[0], ranges[1], max), ranges[2], min)
    if name == "dot" and ast.dump(arguments[0]) == ast.dump(arguments[1]):
        return 0, math.inf
    if re.fullmatch(r"float|vec\d", name):
        return min(low for low, _ in ranges), max(high for _, high in ranges)
    return RESULTS.get(name, ANYTHING)


def range_of(node: ast.expr, known: dict[str, float]) -> Range:
    """The least and the most that an expression can be, in any component, by interval arithmetic."""
    if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        return node.value, node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        low, high = range_of(node.operand, known)
        return -high, -low
    if isinstance(node, ast.BinOp):
        return range_of_operation(node, known)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return range_of_call(node.func.id, node.args, known)
    value = known.get(ast.unparse(node))
    return ANYTHING if value is None else (value, value)


def parsed(expression: str) -> ast.expr:
    """GLSL's arithmetic is Python's too. Anything else, such as `a ? b : c`, may have any value."""
    renamed = re.sub(r"\w+", lambda word: word[0] + "_" * keyword.iskeyword(word[0]), expression)
    try:
        return ast.parse(f"({renamed})", mode="eval").body
    except SyntaxError:
        return ast.Constant(None)


def components(node: ast.expr) -> list[ast.expr]:
    is_vector = isinstance(node, ast.Call) and re.fullmatch(r"vec\d", ast.unparse(node.func))
    return node.args if isinstance(node, ast.Call) and is_vector else [node]


def rises(first: str, second: str) -> bool:
    lows, highs = components(parsed(first)), components(parsed(second))
    names = sorted(set(re.findall(r"\b[A-Za-z_][\w.]*\b(?![\w(.])", " ".join(map(ast.unparse, lows + highs)))))
    pairs = list(zip(lows * len(highs), highs * len(lows)))
    trials = (dict(zip(names, sizes)) for sizes in itertools.product(SIZES, repeat=len(names)))
    return all(range_of(low, known)[1] < range_of(high, known)[0] for known in trials for low, high in pairs)


def arguments_at(code: str, start: int) -> list[str]:
    """Of the call whose opening bracket is just before `start`."""
    arguments, depth = [""], 0
    for letter in code[start:]:
        depth += (letter in "([") - (letter in ")]")
        if depth < 0:
            break
        if letter == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += letter
    return [argument.strip() for argument in arguments]


def fault_of(name: str, arguments: list[str]) -> str:
    if name == "smoothstep" and not rises(arguments[0], arguments[1]):
        return "smoothstep is undefined unless its first edge is below its second: write 1.0 - smoothstep(low, high, x)"
    if name == "normalize":
        return "normalize is undefined for a zero vector: use safe_normalize"
    if name == "atan" and len(arguments) == 2 and not re.search(r"== 0\.0.*\?", arguments[1]):
        return "atan is undefined where both arguments are zero: use safe_atan"
    if name in DOMAINS:
        (low, high), (least, most) = range_of(parsed(arguments[0]), {}), DOMAINS[name]
        if low < least or high > most:
            return f"{name} is undefined for some values that `{arguments[0]}` may have: bound it with max or clamp"
    return ""


def undefined_calls(source: str) -> Iterator[tuple[int, str]]:
    """The index of the line of each, and what is wrong."""
    code = re.sub(r"//.*", "", source)
    for call in re.finditer(r"\b(\w+)\s*\(", code):
        if fault := fault_of(call[1], arguments_at(code, call.end())):
            yield code.count("\n", 0, call.start()), fault
