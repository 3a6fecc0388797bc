"""The one declaration of what runs in the reader's browser, where NumPy is the only package.

The site's Python archive, the choice of exercises that run in the page, and an import contract
in ``make lint`` all follow from it.
"""

import sys

# Every other module of knnlib runs in the browser. It may import SciPy only inside a function.
EXCLUDED_MODULES = ("knnlib.classroom", "knnlib.course", "knnlib.plots", "knnlib.widgets")


def is_available_in_browser(module_name: str) -> bool:
    """Return whether code that runs in the browser can import a module.

    Examples
    --------
    >>> [is_available_in_browser(name) for name in ("math", "knnlib.binary", "knnlib.plots.style")]
    [True, True, False]
    """
    parts = module_name.split(".")
    is_installed = parts[0] in sys.stdlib_module_names or parts[0] in ("knnlib", "numpy")
    return is_installed and ".".join(parts[:2]) not in EXCLUDED_MODULES
