"""What this job offers."""

from stembench.specs import Service, Stage
from stembench_normalise.steps.spec import STEPS

SPECS = (
    Stage(
        "prepare", "stembench_normalise.prepare:prepare", version=2, libraries=("icu4py", "regex")
    ),
    Stage("normalise", "stembench_normalise.normalise:normalise"),
    Service("check-input", "stembench_normalise.reading.settle:settle"),
    Service("languages", "stembench_normalise.language:languages_in"),
    Service("check-label", "stembench_normalise.inspection:check_label"),
    Service("inspect", "stembench_normalise.inspection:inspect"),
    Service("normalise-lines", "stembench_normalise.method:normalise_lines"),
    Service("check-vectors", "stembench_normalise.reading.vectors:check_vectors"),
    Service("read-unlabelled", "stembench_normalise.reading.unlabelled:read_unlabelled"),
    Service("method", "stembench_normalise.method:Method", version=2),  # the tokeniser's too
    Service("Normaliser", "stembench_normalise.transformer:Normaliser"),
    *STEPS,
)
