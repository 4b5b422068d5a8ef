import pytest


@pytest.fixture(scope="session", autouse=True)
def emptied_clipboard(qapp):
    """Qt's offscreen clipboard outlives Python, and crashes if it still holds a Python object."""
    yield
    qapp.clipboard().clear()
