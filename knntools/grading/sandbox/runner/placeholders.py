"""Make the libraries that a sandbox excludes importable, as modules that compute nothing.

Without them, an unused import would raise and skip the rest of its ``try`` block or module.
"""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from knnlib.checking.rules import RESTRICTED_LIBRARIES


class _Placeholder(ModuleType):
    """Every attribute and every call of a placeholder gives the placeholder itself."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self


class _PlaceholderImporter(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if fullname.partition(".")[0] in RESTRICTED_LIBRARIES:
            return ModuleSpec(fullname, self, is_package=True)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Placeholder(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def install_library_placeholders() -> None:
    """Resolve every later import from knnlib, SciPy and scikit-learn to a placeholder."""
    sys.meta_path.insert(0, _PlaceholderImporter())
    sys.modules["knnlib"].__class__ = _Placeholder  # The runner has imported it already.
