"""Python 3.14, which the built-in rules run on, reads annotations late: when a class's fields hide other names."""

import ast

from tests.support import ROOT


def hidden_names(owner):
    fields = [each for each in owner.body if isinstance(each, ast.AnnAssign)]
    own = {each.target.id for each in fields} | {each.name for each in owner.body if isinstance(each, ast.FunctionDef)}
    return own & {name.id for each in fields for name in ast.walk(each.annotation) if isinstance(name, ast.Name)}


def test_no_annotation_uses_a_name_that_its_class_also_has():
    clashes = [
        f"{path.relative_to(ROOT)}: {node.name}.{name}"
        for path in (ROOT / "server").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ClassDef)
        for name in hidden_names(node)
    ]
    assert clashes == []
