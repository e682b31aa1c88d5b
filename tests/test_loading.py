import ast
from pathlib import Path

import tarapp

SOURCE = Path(tarapp.__file__).parent
LIBRARIES = {"scipy", "sklearn", "gensim"}


def imports(node, guarded=False):
    """Each module that is imported when the code runs, and whether that is under the lock."""
    if isinstance(node, ast.ImportFrom):
        yield node.module, guarded
    elif isinstance(node, ast.Import):
        yield from ((name.name, guarded) for name in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        guarded |= isinstance(node, ast.With) and ast.unparse(node.items[0]) == "ONE_AT_A_TIME"
        for child in ast.iter_child_nodes(node):
            yield from imports(child, guarded)


def test_threads_take_turns_to_import_the_scientific_libraries():
    unguarded = {
        ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts): {
            name for name, guarded in imports(ast.parse(path.read_text("utf-8"))) if not guarded
        }
        for path in SOURCE.rglob("*.py")
    }
    heavy = {module for module, names in unguarded.items() if LIBRARIES & {name.split(".")[0] for name in names}}
    while more := {module for module, names in unguarded.items() if names & heavy} - heavy:
        heavy |= more
    assert {module.split(".")[1] for module in heavy} == {"learn"}
