"""The report's outline: the answer, each dataset's evidence and words, and then the record."""

from collections.abc import Iterator

from stembench_report.blocks import Answer, Block, Heading, Paragraph
from stembench_report.sections import effects, evidence, news, record, why
from stembench_report.sections.shared import rows_used, slugs
from stembench_report.stored import Json
from stembench_report.wording import name_of


def outline(results: Json) -> Iterator[Block]:
    yield Heading(1, f"Which normalisation for {results['study']['name']}?")
    yield Answer(results["recommendation"]["paragraphs"])
    yield from _caps(results["models"]["classifiers"])
    yield from news.agreement(results)
    yield from news.changes(results)
    for name, slug in slugs(results).items():
        yield Heading(2, f"The evidence: {name}")
        yield from evidence.section(results, name, slug)
        yield from effects.section(results["verdicts"][name], name)
        yield from why.section(results, name)
    yield from record.section(results)


def headlines(results: Json) -> Iterator[Block]:
    """What the terminal shows."""
    yield Answer(results["recommendation"]["paragraphs"])
    for name, verdict in results["verdicts"].items():
        yield Paragraph(f"{name}: {rows_used(results['datasets'][name])}")
        if verdict["tables"]:
            yield Paragraph(evidence.metric_and_why(verdict))
            yield evidence.against_the_baseline(results, name)
            yield from effects.headlines(verdict)


def _caps(classifiers: Json) -> Iterator[Block]:
    for name in ("lstm", "cnn"):
        if (caps := classifiers.get(name, {})).get("max_words"):
            yield Paragraph(
                f"The {name_of(name)} keeps the {caps['max_words']:,} commonest words and then the "
                f"last {caps['max_tokens']:,} tokens of each text. These caps apply after "
                "normalisation, as in the thesis, so they favour a method that shrinks the "
                "vocabulary."
            )
