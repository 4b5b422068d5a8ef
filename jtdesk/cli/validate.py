"""PLACEHOLDER"""

import click


@click.command("validate")
def command() -> None:
    """Not built yet."""
