"""A package's public names, imported when first used, so that a server can listen before pandas loads."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_names(
    package: str, names_by_module: dict[str, list[str]]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`."""
    owners = {name: module for module, names in names_by_module.items() for name in names}

    def imported(name: str) -> Any:
        if name not in owners:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{owners[name]}"), name)

    return imported, lambda: sorted({*vars(sys.modules[package]), *owners})
