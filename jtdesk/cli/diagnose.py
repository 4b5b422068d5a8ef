"""PLACEHOLDER"""

import click


@click.command("diagnose")
def command() -> None:
    """Not built yet."""
