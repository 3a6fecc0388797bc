"""An import-linter contract that takes its modules from `knnlib._utils.browser`."""

import pkgutil
from typing import Any

from importlinter.contracts.forbidden import ForbiddenContract

import knnlib
from knnlib._utils.browser import EXCLUDED_MODULES, is_available_in_browser


class BrowserContract(ForbiddenContract):
    """No module that runs in the browser imports one that is excluded from it."""

    def __init__(
        self, name: str, session_options: dict[str, Any], contract_options: dict[str, Any]
    ) -> None:
        names = [module.name for module in pkgutil.iter_modules(knnlib.__path__, "knnlib.")]
        modules = {
            "source_modules": list(filter(is_available_in_browser, names)),
            "forbidden_modules": list(EXCLUDED_MODULES),
        }
        super().__init__(name, session_options, contract_options | modules)

    @classmethod
    def _get_field_names(cls) -> list[str]:
        return ForbiddenContract._get_field_names()
