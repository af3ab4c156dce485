"""What this job offers."""

from stembench.specs import Service

SPECS = (
    Service("report", "stembench_report.report:report"),
    Service("compare", "stembench_report.compare:compare"),
)
