"""The bundle's entry point."""

import multiprocessing
import os

# Automatic layout starts this program again as its child, which ends here.
multiprocessing.freeze_support()

import processor  # noqa: E402

from jtdesk.cli.main import main  # noqa: E402

os.environ.update(processor.numba_settings())
main()
