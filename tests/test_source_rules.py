"""Rules for the library's source that ruff, mypy and import-linter cannot hold."""

import ast
import re
from collections import Counter

import pytest

from support import ROOT

LIBRARY = ROOT / "lib" / "lookwalk"
SOURCES = sorted(LIBRARY.rglob("*.py"))
SECTION = r"^{title}\n-+\n(.*?)(?=^\w[\w ]*\n-{{3,}}$|\Z)"
# A property is documented like an attribute, and a command's docstring is its --help.
SUMMARY_ONLY = re.compile(r"property|validator|lookwalk\.command")


def names_under(title, docstring):
    section = re.search(SECTION.format(title=title), docstring, re.M | re.S)
    entries = re.findall(r"^\S.*", section[1], re.M) if section else []
    return {name.strip(" *") for entry in entries for name in entry.split(" :")[0].split(",")}


def public_definitions(statements):
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
            yield node
            if isinstance(node, ast.ClassDef):
                yield from public_definitions(node.body)


def docstring_fault(node):
    docstring = ast.get_docstring(node)
    if not docstring:
        return "no docstring"
    documented = names_under("Parameters", docstring)
    if isinstance(node, ast.ClassDef):
        fields = {line.target.id for line in node.body if isinstance(line, ast.AnnAssign)}
        missing = fields - documented - names_under("Attributes", docstring)
        public = sorted(name for name in missing if not name.startswith("_"))
        return f"Attributes lacks {public}" if public else ""
    if any(SUMMARY_ONLY.search(ast.unparse(decorator)) for decorator in node.decorator_list):
        return ""
    arguments = {child.arg for child in ast.walk(node.args) if isinstance(child, ast.arg)}
    if documented != arguments - {"self", "cls"}:
        return f"Parameters has {sorted(documented)}"
    has_result = ast.unparse(node.returns) not in ("None", "NoReturn")
    if has_result and not (names_under("Returns", docstring) or names_under("Yields", docstring)):
        return "no Returns"
    return ""


def test_every_public_name_has_a_numpydoc_docstring():
    faults = {
        f"{path.relative_to(LIBRARY)}:{node.lineno} {node.name}": docstring_fault(node)
        for path in SOURCES
        for node in public_definitions(ast.parse(path.read_bytes()).body)
    }
    assert len(faults) > 100
    assert {place: fault for place, fault in faults.items() if fault} == {}


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("def f() -> None: pass", "no docstring"),
        ('def f(a: int) -> None: "Do."', "Parameters has []"),
        ('def f() -> int: "Do."', "no Returns"),
        ('class A:\n "A."\n b: int', "Attributes lacks ['b']"),
    ],
)
def test_a_thin_docstring_is_noticed(source, fault):
    assert docstring_fault(ast.parse(source).body[0]) == fault


def test_no_two_modules_have_the_same_name():
    counts = Counter(path.name for path in SOURCES if path.name != "__init__.py")
    assert [name for name, count in counts.items() if count > 1] == []
