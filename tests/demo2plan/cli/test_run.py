import json
from pathlib import Path

import pytest

from demo_capture.video.io import VideoReader
from executor.faults import Faults, parse_faults
from world_model.errors import InputError


def test_a_failure_is_given_as_json_filmed_and_recorded(taught):
    options = ("--fault", "slip:a", "--no-recover", "--video", "run.mp4", "--json")
    result = taught("run", "a on b", *options, status=1).json
    (failure,) = result["failures"]
    assert failure.pop("text").startswith("Step 4, stack a on b, needs (in-hand gripper a)")
    assert failure == {
        "step": 4,
        "action": result["plan"]["steps"][3],
        "kind": "precondition",
        "condition": "(in-hand gripper a)",
        "established_by": 2,
        "found_after": 3,
        "causes": [],
    }
    assert (result["success"], result["replans"]) == (False, 0)

    record = json.loads(Path(result["record"]).read_text())
    assert [step["action"] for step in record["steps"]] == result["plan"]["steps"][:3]
    assert "(in-hand gripper a)" in record["steps"][2]["before"]
    assert "(in-hand gripper a)" not in record["steps"][2]["after"]
    with VideoReader(taught.folder / "run.mp4") as video:
        corners = [image[3, 3].astype(int) for _, image in video.pictures()]
    is_marked = [red - blue > 100 for blue, _, red in corners]
    assert (is_marked[0], sum(is_marked), is_marked[-1]) == (False, 80, False)


def test_the_same_seed_gives_the_same_record_and_another_seed_does_not(taught):
    options = ("run", "a on b", "--fault", "knock:a", "--noise", "0.3", "--json", "--seed")
    started = [taught.start(*options, s, PYTHONHASHSEED=str(n)) for n, s in enumerate((4, 4, 5))]
    results = [taught.finish(process).json for process in started]
    records = [Path(result["record"]) for result in results]
    assert sorted(record.name for record in records) == ["0001.json", "0002.json", "0003.json"]
    assert records[0].read_bytes() == records[1].read_bytes()
    assert results[0]["final_poses"] != results[2]["final_poses"]


def test_a_fault_on_an_unknown_block_is_refused_before_the_run(taught):
    assert "Did you mean red?" in taught("run", "red on b", "--fault", "slip:rad", status=2).err
    assert not (taught.workspace / "runs").exists()


@pytest.mark.parametrize(
    "text",
    [
        "slip",
        "slip:",
        "drop:a",
        "slip:a:1",
        "offset:a",
        "offset:a:1,2",
        "offset:a:x,0,0",
        "offset:a:nan,0,0",
        "offset:a:0,0,-1",
        "offset:a:99,0,0",
    ],
)
def test_a_fault_that_cannot_be_read_is_quoted_back(text):
    with pytest.raises(InputError, match=text):
        parse_faults([text])


def test_faults_may_be_typed_loosely_but_noise_has_a_limit():
    assert str(*parse_faults([" Offset: RED : -1.5, 0 ,2"])) == "offset:red:-1.5,0,2"
    with pytest.raises(InputError, match="from 0 to 5"):
        Faults(noise_cm=float("nan"))
