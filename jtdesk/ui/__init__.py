"""The window."""

import builtins
import importlib

# PySide hooks every later import, to search its source for `__feature__`: a tenth of a launch.
_plain_import = builtins.__import__
importlib.import_module("PySide6.QtCore")
builtins.__import__ = _plain_import

from jtdesk.ui.override_errors import report_override_errors  # noqa: E402

report_override_errors()
