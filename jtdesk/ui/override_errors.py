"""Exceptions in the methods that Qt calls go to `sys.excepthook` at once, as those in slots do.

PySide would leave one pending while Qt carries on. Calls into Python then fail in ways that it
does not expect: the next signal to a `QObject`'s method overflows the stack.
"""

import sys
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject


def report_override_errors() -> None:
    """For every class of ours that derives from `QObject` from now on."""
    QObject.__init_subclass__ = classmethod(_guard_overrides)  # type: ignore


def _guard_overrides(kind: Any) -> None:
    super(QObject, kind).__init_subclass__()
    if not kind.__module__.startswith("jtdesk."):
        return
    base = next(each for each in kind.__mro__ if each.__module__.startswith("PySide6."))
    for name, method in vars(kind).items():
        is_override = isinstance(method, FunctionType) and name[0] != "_" and hasattr(base, name)
        # A signal fits its arguments to a slot such as `update`, but could not to a wrapper.
        if is_override and base.staticMetaObject.indexOfSlot(f"{name}()") < 0:
            setattr(kind, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return None

    return guarded
