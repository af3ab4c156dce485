"""The command line. Each verb has a file, and loads what it needs only when it runs."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import click

from stembench import __version__
from stembench.cli import (
    completion,
    export,
    gc,
    inspect,
    methods,
    normalise,
    plan,
    pod,
    predict,
    report,
    run,
    schema,
    submit,
    task,
    upload,
)
from stembench.errors import StembenchError, not_installed, storage_error


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="stembench", message="%(prog)s %(version)s")
def stembench() -> None:
    """Find out which text normalisation suits your data.

    Start with: stembench run --data reviews.csv
    """


for verb in (
    run.run,
    plan.plan,
    report.report,
    inspect.inspect,
    normalise.normalise,
    methods.methods,
    export.export,
    predict.predict,
    gc.gc,
    schema.schema,
    completion.completion,
    submit.submit,
    submit.follow,
    upload.upload,
    task.task,
    pod.pod,
):
    stembench.add_command(verb)
    completion.teach(verb)


def main() -> None:
    # Leave as on Ctrl-C, so that workers are stopped and scratch folders removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        stembench.main(prog_name="stembench", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Stopped. Finished tasks are kept: run the same command to go on.", err=True)
        sys.exit(128 + signal.SIGINT)
    except OSError as error:
        _fail(storage_error(error, error.filename or "the output"))
    except ModuleNotFoundError as error:
        _fail(not_installed(error))
    except StembenchError as error:
        _fail(error)


def _fail(error: StembenchError) -> None:
    click.echo(f"Error: {error}", err=True)
    if path := os.environ.get("STEMBENCH_MESSAGE_FILE"):  # how a pod's message reaches `argo get`
        with suppress(OSError):
            Path(path).write_text(str(error), encoding="utf-8")
    sys.exit(error.status)
