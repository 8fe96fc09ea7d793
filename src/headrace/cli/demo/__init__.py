"""`headrace demo`: a whole factory in a scratch folder, on the real code path."""

import click

from headrace.cli.frame import common_options


@click.command()
@common_options
def demo() -> None:
    """Watch a whole factory run, with scripted agents and no account.

    On a terminal it serves the board, and you approve each change there or at the prompt.
    """
    from headrace.cli.demo.show import show

    show()
