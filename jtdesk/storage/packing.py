"""A version's content: a whole .jtdesk file without versions, gzipped."""

import gzip
import io
from dataclasses import replace

from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.version import Version
from jtdesk.storage import native
from jtdesk.storage.errors import DamagedFileError
from jtdesk.storage.source import database_in


def pack(network: Network) -> bytes:
    return gzip.compress(native.encode(replace(network, versions=())), compresslevel=6, mtime=0)


def unpack(version: Version, progress: Progress = UNWATCHED) -> Network:
    """The version's network, under the same limits and checks as a file."""
    name = f"Version {version.name}"
    data = database_in(io.BufferedReader(io.BytesIO(version.packed)), name)
    if data is None:
        raise DamagedFileError(f"“{name}” is damaged. It holds no model.")
    network = native.decode(data, name, progress)
    if network.versions:
        raise DamagedFileError(f"“{name}” is damaged. It holds versions of its own.")
    return network
