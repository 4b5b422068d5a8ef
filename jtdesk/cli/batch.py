"""PLACEHOLDER"""

import click


@click.command("batch")
def command() -> None:
    """Not built yet."""
