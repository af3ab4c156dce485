"""stembench normalise"""

import sys

import click

from stembench.cli import common
from stembench.languages import language_named


@click.command()
@click.option("--method", required=True, help="none, porter, lancaster, snowball, lemma, …")
@click.option(
    "--language", type=language_named, metavar="NAME|CODE", default="english", show_default=True
)
@common.keep_option
def normalise(method: str, language: str, keep: str | None) -> None:
    """Clean and normalise standard input, line for line."""
    from stembench import methods, specs
    from stembench.study import Cleaning

    methods.steps_of(method)
    methods.check_language(method, language)
    cleaning = Cleaning(**common.cleaning_of(keep)).for_language(language)
    for line in specs.service("normalise-lines")(sys.stdin.buffer, method, language, cleaning):
        sys.stdout.buffer.write(f"{line}\n".encode())
        sys.stdout.buffer.flush()
