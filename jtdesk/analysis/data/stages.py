"""Progress through work that has several stages."""

from jtdesk.model.progress import Progress


def stage(progress: Progress, start: float, stop: float) -> Progress:
    """For a stage that takes the whole from the share `start` to `stop`."""
    return Progress(progress.cancel, lambda share: progress.advance(start + share * (stop - start)))


def silent(progress: Progress) -> Progress:
    """It can be cancelled, but tells no share."""
    return Progress(progress.cancel)
