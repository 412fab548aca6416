"""The methods. Each is a module, named as in `--method`, with `select(cluster, budget, settings) -> Selection`.

One that needs sentence vectors is a generator (see `batching`), and also has `needs_encoder(settings)`.
"""

from importlib import import_module
from types import ModuleType

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.user_code import is_user_code
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.paragraphs import STEERED_METHODS
from mdsum_udfs.settings.summary import METHODS

__all__ = ["METHODS", "check_query", "method_of", "needs_encoder"]


def check_query(settings: Settings) -> None:
    """A summary that ignored the user's question would pass for an answer to it."""
    if settings.query and settings.method not in STEERED_METHODS and not is_user_code(settings.method):
        raise UsageError(f"--method {settings.method} takes no --query: use {' or '.join(STEERED_METHODS)}")


def method_of(settings: Settings) -> ModuleType:
    # Imported by name, so that a run pays only for the libraries of its own method.
    return import_module(f"{__name__}.{str(settings.method).replace('-', '_')}")


def needs_encoder(settings: Settings) -> bool:
    method = method_of(settings)
    return hasattr(method, "needs_encoder") and method.needs_encoder(settings)
