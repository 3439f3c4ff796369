"""With numpy 1 on Windows, an integer array whose type is left to numpy has 32 bits, and overflows in silence."""

import ast

from programs import CHECKOUT

# Each with how many arguments it has once the type is among them.
TYPED_AT = {"arange": 4, "array": 2, "full": 3, "cumsum": 3, "cumprod": 3, "indices": 2}


def leaves_the_type_open(call):
    name = call.func.attr
    is_function = isinstance(call.func.value, ast.Name) and call.func.value.id == "np"
    given = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "dtype")]
    if (is_function or name in ("astype", "view")) and any(getattr(value, "id", "") == "int" for value in given):
        return True
    if name not in TYPED_AT or not (is_function or name.startswith("cum")):
        return False
    return len(call.args) + (not is_function) < TYPED_AT[name] and len(given) == len(call.args)


def open_types(source):
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    return [call.lineno for call in calls if isinstance(call.func, ast.Attribute) and leaves_the_type_open(call)]


def test_the_search_tells_open_types_from_stated_ones():
    left_open = "np.arange(3); np.array([1]); np.full(2, -1); a.cumsum(1); np.zeros(2, int); a.astype(int)"
    stated = "np.arange(3, dtype=np.int64); np.array([1], float); a.cumsum(dtype=np.int64); np.zeros(2); a.array(1)"
    assert (len(open_types(left_open)), open_types(stated)) == (6, [])


def test_no_array_leaves_its_integer_type_to_numpy():
    paths = [path for folder in ("fbx_raw", "operators", "panels") for path in (CHECKOUT / folder).rglob("*.py")]
    assert [f"{path}:{line}" for path in paths for line in open_types(path.read_text(encoding="utf-8"))] == []
