"""stembench normalise"""

import sys

import click


@click.command()
@click.option("--method", required=True, help="none, porter, lancaster, snowball, lemma, …")
@click.option("--language", default="english", show_default=True)
def normalise(method: str, language: str) -> None:
    """Clean and normalise standard input, line for line."""
    from stembench import specs

    specs.check_language(method, language)
    for line in specs.service("normalise-lines")(sys.stdin.buffer, method, language):
        sys.stdout.buffer.write(f"{line}\n".encode())
        sys.stdout.buffer.flush()
