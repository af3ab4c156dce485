"""stembench methods"""

import json
from typing import TYPE_CHECKING, Any

import click

from stembench.cli import common
from stembench.languages import language_named

if TYPE_CHECKING:
    from stembench.specs import Step

SAMPLE_NUMBER = 5  # in place of N
REPEATS = 20  # of its sample, for a step that learns


@click.command()
@click.option(
    "--language",
    type=language_named,
    metavar="NAME|CODE",
    default="english",
    show_default=True,
    help="List this one's steps.",
)
@common.json_option
def methods(language: str, as_json: bool) -> None:
    """List the steps that methods are made of, each with an example."""
    from stembench import specs
    from stembench.errors import unknown
    from stembench.methods import known_languages

    steps = specs.every(specs.Step).values()
    if language not in (languages := known_languages()):
        common.tell(f"Note: {unknown('language', language, languages)}")
    shown = [_shown(step, language) for step in steps if step.supports(language)]
    if as_json:
        click.echo(json.dumps(shown, indent=2))
        return
    width = max(len(one["name"]) for one in shown) + 2
    for one in shown:
        click.echo(f"{one['name']:{width}}{one['about']}{' (plug-in)' * one['plug_in']}".rstrip())
        click.echo(f"{'':{width}}  {one['sample']}  ->  {one['result']}")
    click.echo("\nChain steps with +, as in stopwords+snowball. Try one with stembench normalise.")


def _shown(step: "Step", language: str) -> dict[str, Any]:
    from stembench import specs
    from stembench.study import Cleaning

    method = f"{step.name[:-1]}{SAMPLE_NUMBER}" if step.name.endswith("-N") else step.name
    lines = [step.sample.encode()] * (REPEATS if step.learn else 1)
    cleaning = Cleaning().for_language(language)
    result, *_ = specs.service("normalise-lines")(lines, method, language, cleaning)
    return {
        "name": step.name,
        "about": step.about,
        "works_on": step.works_on,
        "languages": step.languages,
        "plug_in": step.is_plug_in,
        "sample": step.sample,
        "result": result,
    }
