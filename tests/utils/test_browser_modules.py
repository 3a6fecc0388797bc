"""The modules that are declared to run in the browser load no package but NumPy."""

import subprocess
import sys
from pathlib import Path

import knnlib
from knnlib._utils.browser import is_available_in_browser

SCRIPT = """
import importlib.metadata, sys
preloaded = set(sys.modules)
for name in sys.argv[1:]:
    importlib.import_module(name)
loaded = {name.partition(".")[0] for name in set(sys.modules) - preloaded}
print(*sorted(loaded & {"knnlib", *importlib.metadata.packages_distributions()}))
"""


def test_importing_every_browser_module_loads_only_numpy():
    package = Path(knnlib.__file__).parent
    paths = [path.relative_to(package.parent).with_suffix("") for path in package.rglob("*.py")]
    names = [".".join(path.parts).removesuffix(".__init__") for path in paths]
    browser_names = list(filter(is_available_in_browser, names))
    assert "knnlib.teams" in browser_names and "knnlib.plots" not in browser_names
    output = subprocess.check_output([sys.executable, "-c", SCRIPT, *browser_names], text=True)
    assert output.split() == ["knnlib", "numpy"]
