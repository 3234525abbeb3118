import sys

from support import command


def test_importing_reads_no_data_and_loads_nothing_heavy():
    program = """
import sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
import lookwalk.cli
assert "numpy" not in sys.modules
import lookwalk.head, lookwalk.views, lookwalk.datasets, lookwalk.stats
heavy = {"matplotlib", "seaborn", "scipy.signal", "papermill", "pooch", "ipywidgets", "distributed"}
print(heavy & set(sys.modules), [name for name in opened if name.endswith((".csv", ".yaml"))])
"""
    result = command(sys.executable, "-c", program)
    assert result.stdout.strip() == "set() []", result.stderr
