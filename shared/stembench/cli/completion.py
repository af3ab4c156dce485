"""stembench completion, and what the shell offers for each option."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import click
from click.shell_completion import CompletionItem, get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell's completion script.

    For bash, put this in ~/.bashrc: eval "$(stembench completion bash)"
    """
    script = get_completion_class(shell)
    assert script is not None
    click.echo(script(context.find_root().command, {}, "stembench", "_STEMBENCH_COMPLETE").source())


def teach(command: click.Command) -> None:
    """Give a command's plain-text parameters their completions, which go by name."""
    for parameter in command.params:
        if parameter.type is click.STRING and parameter.name in _OFFERS:
            parameter.type = _Completed(_OFFERS[parameter.name])


class _Completed(click.types.StringParamType):
    def __init__(self, offer: Callable[[str], list[CompletionItem]]) -> None:
        self._offer = offer

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return self._offer(incomplete)


def _last_of(names: Iterable[str], typed: str) -> list[CompletionItem]:
    """Complete the last name of a list or a chain."""
    last = re.split("[,+]", typed)[-1]
    before = typed.removesuffix(last)
    return [CompletionItem(before + name) for name in names if name.startswith(last)]


def _installed(kind: str, typed: str) -> list[CompletionItem]:
    from stembench import specs

    return _last_of((re.sub("-N$", "-", name) for name in specs.every(getattr(specs, kind))), typed)


def _languages(typed: str) -> list[CompletionItem]:
    from stembench import specs

    steps = specs.every(specs.Step).values()
    return _last_of(sorted({name for step in steps for name in step.languages or ()}), typed)


def _path(kind: str, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type=kind)]  # the shell lists them itself


_OFFERS: dict[str | None, Callable[[str], list[CompletionItem]]] = {
    **dict.fromkeys(["method", "methods", "ablate"], partial(_installed, "Step")),
    **dict.fromkeys(["classifier", "classifiers"], partial(_installed, "Classifier")),
    **dict.fromkeys(["data", "test", "file"], partial(_path, "file")),
    "embedding": partial(_installed, "Embedding"),
    "language": _languages,
    "keep": partial(_last_of, ["digits", "case", "punctuation"]),
    "store": partial(_path, "dir"),
}
