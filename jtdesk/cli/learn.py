"""PLACEHOLDER"""

import click


@click.command("learn")
def command() -> None:
    """Not built yet."""
