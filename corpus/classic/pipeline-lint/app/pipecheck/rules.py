from collections.abc import Iterator
from typing import Any

RULES = {
    "no-jobs": "A pipeline is a mapping with at least one entry under jobs.",
    "no-script": "Every job has a script, which is a list of commands.",
    "unknown-stage": "A job's stage is one of those under stages.",
    "unknown-need": "A job only needs other jobs of the same pipeline.",
    "floating-image": "An image names a version other than latest.",
    "odd-timeout": "A timeout is a whole number of minutes, from 1 to 360.",
}


def texts(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def broken_by(job: dict[Any, Any], stages: list[str], others: set[object]) -> Iterator[str]:
    if not texts(job.get("script")):
        yield "no-script"
    if "stage" in job and job["stage"] not in stages:
        yield "unknown-stage"
    if not others.issuperset(texts(job.get("needs"))):
        yield "unknown-need"
    image = job.get("image")
    if isinstance(image, str) and image.rpartition("/")[2].partition(":")[2] in ("", "latest"):
        yield "floating-image"
    timeout = job.get("timeout", 60)
    if type(timeout) is not int or not 1 <= timeout <= 360:
        yield "odd-timeout"


def review(pipeline: object) -> list[dict[str, str]]:
    if not isinstance(pipeline, dict) or not isinstance(jobs := pipeline.get("jobs"), dict):
        return [{"rule": "no-jobs"}]
    stages = texts(pipeline.get("stages"))
    named = {name: job if isinstance(job, dict) else {} for name, job in jobs.items() if isinstance(name, str)}
    if not named:
        return [{"rule": "no-jobs"}]
    return [
        {"rule": rule, "job": name[:120]}
        for name, job in list(named.items())[:200]
        for rule in broken_by(job, stages, set(jobs) - {name})
    ]
