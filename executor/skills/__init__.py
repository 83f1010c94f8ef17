"""One skill for each activity. Each aims by where things are now, and not where they were."""

from collections.abc import Mapping

from executor.interfaces import Skill
from executor.skills.pick_and_place import let_go, put, reach, stack, take
from executor.skills.pressing import push, touch
from executor.skills.using import use
from world_model.ontology import Activity

SKILLS: Mapping[str, Skill] = {
    Activity.REACH: reach,
    Activity.TAKE: take,
    Activity.PUT: put,
    Activity.STACK: stack,
    Activity.IDLE_MOTION: let_go,
    Activity.PUSH: push,
    Activity.TOUCH: touch,
    Activity.USE: use,
}
