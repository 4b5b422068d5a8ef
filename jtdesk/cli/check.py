"""PLACEHOLDER"""

import click


@click.command("check")
def command() -> None:
    """Not built yet."""
