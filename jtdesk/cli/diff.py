"""PLACEHOLDER"""

import click


@click.command("diff")
def command() -> None:
    """Not built yet."""
