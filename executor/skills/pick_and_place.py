"""One motor skill for each activity. Each aims by where the blocks are now, not where they were."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from executor.free_spots import free_spot_m
from executor.grasps import WIDE_M, Grasp, grasps, placings
from executor.layout import BLOCK_SIZE_M
from executor.mishaps import Mishaps
from executor.placing import Placing
from executor.poses import UP, Pose, Vector
from executor.robot import Robot
from executor.routes import NoRouteError, Route, Router
from executor.sensing import Senses
from executor.tabletop import Tabletop
from world_model.errors import Demo2PlanError
from world_model.intent import Intent
from world_model.ontology import Activity, spoken
from world_model.predicates.vocabulary import supports_in

_RELEASE_GAP_M = 0.0004
_SKIMMING_M = 0.002 * UP
"""A block goes to an offset this far above its support, so as not to drag that."""
_FIRST_MOMENT_S = 0.2
_LONGEST_SETTLING_S = 4.0


class HinderedError(Demo2PlanError):
    """The robot will not make a motion. The message is in its own words."""


class Skills:
    def __init__(
        self,
        robot: Robot,
        tabletop: Tabletop,
        router: Router,
        senses: Senses,
        mishaps: Mishaps,
        placing: Placing,
    ) -> None:
        self._robot = robot
        self._tabletop = tabletop
        self._router = router
        self._senses = senses
        self._mishaps = mishaps
        self.placing = placing
        self._release_opening_m = WIDE_M

    def perform(self, intent: Intent, step: int, coming: Sequence[Intent]) -> None:
        """`coming` tells a put where to carry the block, and a stack what it must bear."""
        match intent.activity:
            case Activity.REACH:
                self._reach(intent.block)
            case Activity.TAKE:
                self._robot.close_gripper()
            case Activity.PUT:
                self._put(next((i.support for i in coming if i.activity == Activity.STACK), None))
            case Activity.STACK:
                self._stack(intent.support, step, coming)
            case Activity.IDLE_MOTION:
                self._let_go()

    def withdraw(self) -> None:
        """Draw back from the blocks. One that is held in the air stays held."""
        sight = self._senses.look()
        if sight.held is None or sight.held in supports_in(sight.state):
            self._open_and_rise()
        else:
            with _trying(f"lift {sight.held}"):
                self._robot.follow(self._router.upwards(sight.held))
        self.settle()

    def settle(self) -> None:
        """Wait until no block moves."""
        for _ in range(round(_LONGEST_SETTLING_S / 0.05)):
            if self._tabletop.is_still():
                break
            self._robot.wait(0.05)

    def reaches(self, name: str) -> bool:
        if name not in self._tabletop.blocks:
            return True
        return self._router.reaches(grasps(self._tabletop.pose(name)))

    def _reach(self, block: str) -> None:
        robot = self._robot
        robot.look_at(self._tabletop.centre_m(block))
        robot.wait(_FIRST_MOMENT_S)
        self._mishaps.under_way()
        # Aim again from above, since a block may have moved on the way.
        for is_above in (False, True):
            self.settle()
            if block in self._senses.look().lost:
                return
            with _trying(f"get my fingers around {block}"):
                route = self._router.to_any(
                    grasps(self._tabletop.pose(block)), block, is_held=False
                )
            robot.follow(route.legs[0])
            robot.open_gripper(route.opening_m)
            for leg in route.legs[1:] if is_above else route.legs[1:-1]:
                robot.follow(leg)
        self._release_opening_m = route.opening_m

    def _put(self, support: str | None) -> None:
        if (block := self._senses.held()) is None:
            return
        if sidestep := self._router.sidestep(block):
            self._robot.follow(sidestep)
        route = None
        with suppress(NoRouteError):  # That is for the stack step to find, and to say.
            route = self._route_onto(block, support) if support else None
        if route:
            for leg in route.legs[:-2]:
                self._robot.follow(leg)
            self._robot.follow(route.legs[-2], halfway=lambda: self._mishaps.mid_carry(block))
        else:
            with _trying(f"lift {block}"):
                self._robot.follow(self._router.upwards(block))

    def _stack(self, support: str, step: int, coming: Sequence[Intent]) -> None:
        if (block := self._senses.held()) is None:
            return
        with _trying(f"set {block} on {spoken(support)}"):
            route = self._route_onto(block, support)
            for leg in route.legs[:-1]:
                self._robot.follow(leg)
            aim = route.legs[-1].poses[-1].shifted(self._mishaps.aiming_error_m())
            self._robot.follow(self._router.straight_to(aim))
        self._shift(self.placing.wanted_shift_m(block, support, step, coming))
        self._release_opening_m = route.opening_m

    def _let_go(self) -> None:
        sight = self._senses.look()
        block, on = sight.held, supports_in(sight.state)
        if block is None or block not in on:
            self._open_and_rise()
            return
        self._shift(self._mishaps.release_offset_m(block, on[block]))
        self.placing.note_release(block, on[block])
        self._open_and_rise()
        self._mishaps.placed(block, on[block])

    def _shift(self, offset_m: Vector) -> None:
        if offset_m.any():
            aim = self._robot.aim
            with suppress(NoRouteError):  # At the edge of its reach, it lets go where it is.
                for shift_m in (_SKIMMING_M, offset_m + _SKIMMING_M, offset_m):
                    self._robot.follow(self._router.straight_to(aim.shifted(shift_m)))

    def _open_and_rise(self) -> None:
        self._robot.open_gripper(self._release_opening_m)
        self.settle()
        with _trying("draw back"):
            self._robot.follow(self._router.upwards(None))

    def _route_onto(self, block: str, support: str) -> Route:
        ways = self._placings(block, support)
        self._robot.look_at(ways[0].pose.position_m)
        return self._router.to_any(ways, block, is_held=True)

    def _placings(self, block: str, support: str) -> list[Grasp]:
        """The block is aimed, not the gripper, however it sits between the fingers."""
        tabletop = self._tabletop
        resting = tabletop.pose(support).shifted(BLOCK_SIZE_M * UP)
        if support not in tabletop.blocks:
            resting = Pose(free_spot_m(tabletop, block, support), resting.rotation)
        resting = resting.shifted(_RELEASE_GAP_M * UP)
        return placings(tabletop.pose(block), self._robot.pose, resting)


@contextmanager
def _trying(deed: str) -> Iterator[None]:
    try:
        yield
    except NoRouteError as error:
        raise HinderedError(f"I cannot {deed}: {error}.") from error
