"""Rules about the source as a whole."""

import ast
import re
import subprocess
import sys
import tomllib

import pytest
from programs import CHAIR, CHECKOUT

import fbx_raw
from fbx_raw.tools import NAMES, tool_named

# A layer may import only itself and what stands before it.
LAYERS = ["escapes", "errors", "caching", "progress", "parallel"]
LAYERS += ["codec", "tree", "scene", "summary", "options", "tool", "tools", "batch", "view", "cli"]


def imports_of(path):
    """Absolute names, with relative ones resolved from the checkout."""
    package = path.relative_to(CHECKOUT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((False, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = list(package[: len(package) - node.level + 1]) if node.level else []
            base += node.module.split(".") if node.module else []
            yield from ((node.level > 0, [*base, alias.name]) for alias in node.names)


def test_imports_point_one_way():
    for path in CHECKOUT.glob("fbx_raw/**/*.py"):
        layer = path.relative_to(CHECKOUT).parts[1].removesuffix(".py")
        assert layer in (*LAYERS, "__init__", "__main__"), path
        for is_relative, name in imports_of(path):
            if not is_relative:
                assert name[0] == "numpy" or name[0] in sys.stdlib_module_names, (path, name)
            elif (
                layer in LAYERS
                and name[1] not in ("__version__", "MODULE_OF")
                and (path.name, name[-1]) != ("document.py", "Scene")
            ):
                assert name[0] == "fbx_raw" and LAYERS.index(name[1]) <= LAYERS.index(layer), (path, name)
    for path in CHECKOUT.glob("operators/*.py"):
        assert all(name[0] != "panels" for _, name in imports_of(path)), path


def test_a_tool_imports_no_other_tool():
    pairs = {
        (path.relative_to(CHECKOUT).parts[2].removesuffix(".py"), name[2])
        for path in CHECKOUT.glob("fbx_raw/tools/**/*.py")
        for _, name in imports_of(path)
        if name[1:2] == ["tools"] and name[2] not in ("NAMES", "tool_named")
    }
    assert {(tool, imported) for tool, imported in pairs if tool != imported} == set()


def test_only_the_codec_knows_the_encodings_apart():
    of_one_encoding = re.compile(r"fbx_raw\.codec\.(bulk\.)?(ascii|binary|json)")
    for folder in "fbx_raw", "operators", "panels":
        for path in set((CHECKOUT / folder).rglob("*.py")) - set(CHECKOUT.glob("fbx_raw/codec/**/*.py")):
            assert not any(of_one_encoding.match(".".join(name)) for _, name in imports_of(path)), path


def test_only_the_tree_calls_the_bulk_kernels():
    for path in CHECKOUT.glob("fbx_raw/**/*.py"):
        if path.relative_to(CHECKOUT).parts[1] not in ("codec", "tree"):
            assert all(name[1:3] != ["codec", "bulk"] for _, name in imports_of(path)), path


def test_the_extension_and_the_package_have_one_version():
    assert tomllib.loads((CHECKOUT / "blender_manifest.toml").read_text())["version"] == fbx_raw.__version__


def test_the_manifest_asks_for_what_the_addon_uses():
    permissions = tomllib.loads((CHECKOUT / "blender_manifest.toml").read_text())["permissions"]
    assert any("window_manager.clipboard" in path.read_text("utf-8") for path in CHECKOUT.glob("operators/*.py"))
    assert permissions.keys() == {"files", "clipboard"}


def test_every_public_name_can_be_imported_and_every_command_is_listed():
    assert all(hasattr(fbx_raw, name) for name in fbx_raw.__all__) and not hasattr(fbx_raw, "nothing")
    assert [tool_named(name).name for name in NAMES] == NAMES
    sources = [path for path in CHECKOUT.glob("fbx_raw/tools/**/*.py") if "@Tool(" in path.read_text("utf-8")]
    modules = {path.relative_to(CHECKOUT).parts[2].removesuffix(".py") for path in sources}
    assert modules == {name.replace("-", "_") for name in NAMES}


@pytest.mark.parametrize("command", ["fix --up Z", "takes", "textures", "rename Chair Stool"])
def test_a_small_job_on_a_binary_file_does_not_load_numpy(tmp_path, command):
    arguments = [*command.split(), "-o", str(tmp_path / "out.fbx"), str(CHAIR)]
    script = f"import sys, fbx_raw.cli; sys.exit(fbx_raw.cli.main({arguments!r}) or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT).returncode == 0


def test_no_lazy_state_holds_a_lock_across_a_checkpoint():
    for path in CHECKOUT.glob("fbx_raw/**/*.py"):
        assert path.name == "caching.py" or (False, ["functools", "cached_property"]) not in imports_of(path), path
