"""PLACEHOLDER"""

import click


@click.command("sensitivity")
def command() -> None:
    """Not built yet."""
