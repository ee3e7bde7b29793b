"""A report names its layout by the dotted name of a Formatter."""

from importlib import import_module
from pkgutil import iter_modules

from .base import Formatter


def catalogue() -> dict[str, type[Formatter]]:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return {f"{layout.__module__}.{layout.__name__}": layout for layout in Formatter.__subclasses__()}


def build(name: str, title: str) -> Formatter:
    module, _, attribute = name.rpartition(".")
    try:
        layout = getattr(import_module(module), attribute)
    except (ImportError, AttributeError, ValueError):
        raise LookupError(name) from None
    return layout(title)
