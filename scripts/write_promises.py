"""Record the public names, their arguments, the parameters and the result columns."""

import csv
import importlib
import inspect
import json

from lookwalk.bundled import bundled
from lookwalk.runs.runner import plan_run

MODULES = ["body", "datasets", "gaze", "head", "place", "runs", "stats", "tasks", "views"]
FILE = bundled("tests", "promised.json")


def arguments(thing: object) -> list[str]:
    """One that can be given by position has its number."""
    if not (inspect.isfunction(thing) or hasattr(thing, "__dataclass_fields__")):
        return []
    return [
        name if each.kind == each.KEYWORD_ONLY else f"{at}:{name}"
        for at, (name, each) in enumerate(inspect.signature(thing).parameters.items())
    ]


def offered() -> dict[str, list[str]]:
    found = {"parameters": list(plan_run("demo", "", {}, None).parameters)}
    for module in (importlib.import_module(f"lookwalk.{name}") for name in MODULES):
        found |= {f"{module.__name__}.{x}": arguments(getattr(module, x)) for x in module.__all__}
    for path in sorted(bundled("outputs", "reference").glob("*/*.csv")):
        with path.open(encoding="utf-8", newline="") as stream:
            found[f"{path.parent.name}/{path.name}"] = next(csv.reader(stream))
    return found


def broken() -> list[str]:
    now, promised = offered(), json.loads(FILE.read_text(encoding="utf-8"))
    return [name for name, parts in promised.items() if name not in now or {*parts} - {*now[name]}]


if __name__ == "__main__":
    if FILE.exists() and (names := broken()):
        raise SystemExit(f"These were released, and must keep working: {', '.join(names)}")
    lines = (f"{json.dumps(name)}: {json.dumps(parts)}" for name, parts in offered().items())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")
