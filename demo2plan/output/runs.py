"""A run in words and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from demo2plan.output.plans import plan_json
from demo2plan.planning.solve import Answer
from explainer.failures import report
from world_model.english import counted, some_of
from world_model.predicates.vocabulary import in_english
from world_model.run_log import RunLog


def run_text(log: RunLog) -> Iterator[str]:
    corrections = list(log.corrections)
    for number, incident in enumerate(log.incidents):
        while corrections and corrections[0].step <= incident.steps_done:
            yield f"Correction: {corrections.pop(0).text}"
        yield f"Failure: {report(incident).text}"
        if number < log.replans:
            yield f"  I looked again, and made a new plan from step {incident.steps_done + 1}."
    yield from (f"Correction: {correction.text}" for correction in corrections)
    if log.stopped and not log.is_blind:
        yield f"  Stopped: {log.stopped}"
    if log.success:
        unit = "simulated second" if log.animation else "second"
        yield f"The robot reached the goal in {counted(round(log.duration_s), unit)}."
    elif log.is_blind:
        yield "The run was stopped there, and it is not known how things stand."
    else:
        unmet = [in_english(goal.condition.negated()) for goal in log.unmet_goals]
        yield f"The robot missed the goal: {some_of(unmet)}."


def run_json(
    answer: Answer, log: RunLog | None, video: Path | None, record: Path | None = None
) -> dict[str, object]:
    """Without a log, there was no plan to run."""
    return {
        "success": bool(log and log.success),
        "replans": log.replans if log else 0,
        "block_size": log and log.block_size_m,
        "final_poses": log.final_centres_m if log else {},
        "sizes": {n: [w, d, h] for n, (d, w, h) in log.sizes_m.items()} if log else {},
        "trusted": list(log.trusted) if log else [],
        "corrections": [asdict(correction) for correction in log.corrections] if log else [],
        "failures": [asdict(report(i)) for i in (log.incidents if log else ())],
        "stopped": log and log.stopped,
        "steps": [str(done.step) for done in log.steps] if log else [],
        "releases": [list(map(asdict, tower)) for tower in log.releases] if log else [],
        "duration_s": log and round(log.duration_s, 3),
        "plan": plan_json(answer),
        "assumptions": list(answer.assumptions),
        "video": str(video.resolve()) if log and video else None,
        "record": record and str(record),
    }
