"""Watch the simulator itself for what no real robot could do."""

import math
from collections import defaultdict
from itertools import combinations

import numpy as np

from executor.simulation.clock import SimulationClock

# Links this near along the arm share a joint's housing, and overlap by design.
ARM = ["base", "torso", *(f"arm_{n}" for n in range(1, 8)), "palm"]
APART = [(a, b) for (i, a), (j, b) in combinations(enumerate(ARM), 2) if j - i > 2]
APART += [("head", link) for link in ARM[2:]] + [("torso", "arm_2")]


class Audit:
    """The worst of each figure over a run."""

    def __init__(self, monkeypatch):
        self.worst = defaultdict(float)
        self.gazes_deg = []
        start = SimulationClock.__init__

        def audited(clock, physics):
            start(clock, physics)
            clock.every(1 / 30, lambda: self._look(physics))

        monkeypatch.setattr(SimulationClock, "__init__", audited)

    def _note(self, figure, value):
        self.worst[figure] = max(self.worst[figure], value)

    def _look(self, physics):
        robot = physics.getBodyUniqueId(physics.getNumBodies() - 1)
        joints = [physics.getJointInfo(robot, n) for n in range(physics.getNumJoints(robot))]
        links = {joint[12].decode(): joint[0] for joint in joints} | {"base": -1}
        for joint in (joint for joint in joints if joint[9] > joint[8]):
            position, speed, *_ = physics.getJointState(robot, joint[0])
            self._note("share of top speed", abs(speed) / joint[11])
            self._note("past a limit", max(joint[8] - position, position - joint[9]))
        fingers = links["left_finger"], links["right_finger"]
        for contact in physics.getContactPoints():
            self._note("overlap m", -contact[8])
            if robot in contact[1:3] and not set(fingers) & set(contact[3:5]):
                self._note("arm's push n", contact[9])
        for one, other in APART:
            for point in physics.getClosestPoints(robot, robot, 0, links[one], links[other]):
                self._note("overlap with itself m", -point[8])

        head, hand = (physics.getLinkState(robot, links[n]) for n in ("head", "grasp_point"))
        facing = np.reshape(physics.getMatrixFromQuaternion(head[5]), (3, 3))[:, 0]
        percept = np.subtract(hand[0], head[0])
        self.gazes_deg.append(math.degrees(math.acos(facing @ percept / np.linalg.norm(percept))))
