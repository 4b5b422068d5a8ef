"""PLACEHOLDER"""

import click


@click.command("simulate")
def command() -> None:
    """Not built yet."""
