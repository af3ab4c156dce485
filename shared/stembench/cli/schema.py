"""stembench schema"""

import json

import click


@click.command()
def schema() -> None:
    """Print the study file's JSON Schema, for an editor."""
    from stembench.schema import study_schema

    click.echo(json.dumps(study_schema(), indent=2))
