"""PLACEHOLDER"""

import click


@click.command("report")
def command() -> None:
    """Not built yet."""
