"""The Python API. The commands and the studio are made of these calls.

A call imports what it needs, so that a quick command does not wait for the libraries of others.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from demo2plan.installation import explaining_imports
from demo2plan.requests.arguments import (
    PathName,
    Renames,
    Texts,
    Typings,
    declared,
    each,
    name_pairs,
    pairs,
)
from demo2plan.requests.question import Question
from demo2plan.views.film.settings import DEFAULT_SIZE_PX, check_video_path, video_size_px
from planner.solver import Options
from world_model.errors import Cure, Demo2PlanError, InputError, NothingDemonstratedError
from world_model.facts import parse_facts
from world_model.names import parse_types, type_name
from world_model.progress import no_progress

if TYPE_CHECKING:
    from unified_planning.model import Problem
    from unified_planning.plans import SequentialPlan

    from demo2plan.requests.photos import PhotoReader
    from demo2plan.results.demos import ActivityTree, Demo, Domain, Removal, Types
    from demo2plan.results.experience import Experience
    from demo2plan.results.exports import CompactDomain, Evaluation, Export
    from demo2plan.results.machine import Checkup
    from demo2plan.results.plans import Plan
    from demo2plan.results.runs import Run
    from demo2plan.results.scenes import PhotoScene
    from demo2plan.results.tools import CausalModel, Solution, TracedDomain, Trials
    from demo2plan.results.validation import Validation
    from demo2plan.views.pages.contents import Contents
    from demo2plan.workspace.lesson_cache import LessonCache
    from demo2plan.workspace.sources import Source
    from demo2plan.workspace.store import Workspace
    from executor.interfaces import Robot
    from executor.simulation.simulator import Simulator
    from explainer.causal.contrasts import Case
    from explainer.policy.policy_answer import PolicyAnswer
    from world_model.placements import Prevent

_BLOCK_SIZE_M = 0.05


class Project:
    """A workspace. `progress` is told each long task's name, and the fraction that is done."""

    def __init__(
        self,
        workspace: PathName = "workspace",
        *,
        progress: Callable[[str, float], None] = no_progress,
        models: PathName | None = None,
    ) -> None:
        """`models` is a folder that has the networks' weights, so that none are downloaded."""
        self._models = None if models is None else Path(models).expanduser().resolve()
        self.workspace: Path = Path(workspace).expanduser().resolve()
        self._progress = progress

    def __repr__(self) -> str:
        return f"Project({str(self.workspace)!r})"

    def add(
        self,
        file: PathName,
        *,
        name: str | None = None,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = _BLOCK_SIZE_M,
        keep: bool = False,
        containers: Texts = (),
        types: Typings = (),
        perceiver: str | None = None,
        hands: Texts = (),
        up: str | None = None,
        units: str | None = None,
        view: str | None = None,
    ) -> Demo:
        """Learn from a video or a track log. With `keep`, one with no move is no error.

        The last four settle what a log leaves ambiguous, like `up="-y"` and `view="x,z"`.
        """
        (outcome,) = self.add_all(
            [file],
            name=name,
            objects=objects,
            facts=facts,
            block_size_m=block_size_m,
            keep=keep,
            containers=containers,
            types=types,
            perceiver=perceiver,
            hands=hands,
            up=up,
            units=units,
            view=view,
        )
        if isinstance(outcome, Demo2PlanError):
            raise outcome
        return outcome

    def add_all(
        self,
        files: Sequence[PathName],
        *,
        name: str | None = None,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = _BLOCK_SIZE_M,
        keep: bool = False,
        containers: Texts = (),
        types: Typings = (),
        perceiver: str | None = None,
        hands: Texts = (),
        up: str | None = None,
        units: str | None = None,
        view: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> list[Demo | Demo2PlanError]:
        """For each file, its demonstration or why it gave none. Videos are read side by side."""
        if name is not None and len(files) > 1:
            raise InputError("A name is for one demonstration, so give it with one file.")
        if jobs is not None and jobs < 1:
            raise InputError("Give at least one job.")
        parse_facts(each(facts))
        with explaining_imports():
            from demo2plan.services.teaching import source_of
            from demo_capture.track_log.options import LogOptions

            log = LogOptions(tuple(each(hands)), up, units, view)
            given = objects, block_size_m, containers, types, perceiver, self._models, log
            sources = [source_of(file, *given) for file in files]
        return self._add(sources, name, facts, keep=keep, jobs=jobs, scheduler=scheduler)

    def _add(
        self,
        sources: Sequence[Source],
        name: str | None,
        facts: Texts,
        *,
        keep: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> list[Demo | Demo2PlanError]:
        with explaining_imports():
            from demo2plan.results.demos import Demo
            from demo2plan.workspace.adding import Adding
            from demo2plan.workspace.batches import read_all

            workspace, progress, stated = self._workspace, self._progress, parse_facts(each(facts))
            outcomes = Adding(workspace, self._lessons, name, stated, keep, progress).add(
                sources, lambda new: read_all(new, workspace.segmenter(), jobs, scheduler, progress)
            )
        return [o if isinstance(o, Demo2PlanError) else Demo(o.demonstration, o) for o in outcomes]

    def check(
        self,
        file: PathName,
        *,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = _BLOCK_SIZE_M,
        hands: Texts = (),
        up: str | None = None,
        units: str | None = None,
        view: str | None = None,
    ) -> None:
        """Raise at once what `add` can tell without reading the whole file."""
        parse_facts(each(facts))
        with explaining_imports():
            from demo2plan.services.teaching import source_of
            from demo_capture.track_log.options import LogOptions

            log = LogOptions(tuple(each(hands)), up, units, view)
            source_of(file, objects, block_size_m, log=log)

    def record(
        self,
        name: str | None = None,
        *,
        camera: str | int = 0,
        objects: PathName | None = None,
        facts: Texts = (),
        seconds: float | None = None,
        preview: bool = True,
        tell: Callable[[str], None] = print,
        perceiver: str | None = None,
    ) -> Demo:
        """Film a take and learn from it. `tell` hears what is seen meanwhile."""
        with explaining_imports():
            from demo2plan.services.recording_session import record_take
            from demo2plan.services.teaching import learn_from_take, prepare_for_a_take, source_of
            from demo_capture.annotations import read_objects

        if seconds is not None and not (math.isfinite(seconds) and seconds > 0):
            raise InputError("The seconds to record must be over 0.")
        known, workspace = read_objects(Path(objects)) if objects else None, self._workspace
        parse_facts(each(facts))  # A typing error should not cost a take.
        name = workspace.free_name("take" if name is None else name, exactly=name is not None)
        with explaining_imports():
            prepare_for_a_take(perceiver, self._models, self._progress)
            take, live = record_take(
                workspace,
                name,
                known,
                camera=str(camera),
                seconds=seconds,
                preview=preview,
                tell=tell,
            )

        def add() -> Demo | Demo2PlanError:
            source = source_of(take, objects, _BLOCK_SIZE_M, (), (), perceiver, self._models)
            return self._add([replace(source, live=live)], name, facts)[0]

        with live or nullcontext():
            return learn_from_take(take, add, self.workspace, tell)

    def demos(
        self,
        name: str | None = None,
        *,
        video: PathName | None = None,
        labels: PathName | None = None,
    ) -> list[Demo]:
        """All of them, or one. `video` and `labels` are files to write of what was seen."""
        from demo2plan.results.demos import Demo
        from demo2plan.workspace.labels import write_labels

        if video and name is None:
            raise InputError("A video shows one demonstration, so name it.")
        workspace = self._workspace
        stored = workspace.demos() if name is None else [workspace.demo(workspace.find(name))]
        if labels:
            write_labels(Path(labels), [demo.demonstration for demo in stored])
        if video:
            with explaining_imports():
                from demo2plan.views.overlay import write_overlay

                write_overlay(workspace, stored[0], Path(video), self._progress)
        return [Demo(demo.demonstration) for demo in stored]

    def correct(
        self,
        name: str,
        *,
        move: int | None = None,
        onto: str | None = None,
        on_top: bool = False,
        drop: bool = False,
        insert: str | None = None,
        at_s: float | None = None,
        start: str | None = None,
        rename: Renames | None = None,
        surface: Texts | None = None,
        containers: Texts = (),
        types: Typings = (),
        undo: bool = False,
        kinds: Typings = (),
        forget: Texts | None = None,
        facts: Texts | None = None,
        meant: bool = False,
        event: int | None = None,
        also: Sequence[Mapping[str, Any]] = (),
        redo: bool = False,
    ) -> Demo:
        """Make one mend, and relearn. A move `onto` a container goes into it, unless `on_top`.

        `kinds` are like "tray=surface". `facts` take the place of those that it has. A `move` that
        was `meant` is not taken for a slip. Each of `also` is about another move or event,
        such as `{"move": 2, "drop": True}`.
        """
        from demo2plan.requests.mends import ActMend, MendRequest
        from demo2plan.results.demos import Demo
        from demo2plan.workspace import demos

        acts = ActMend(move, event, insert, onto, on_top, drop, meant, at_s), *map(ActMend.of, also)
        request = MendRequest(
            tuple(act for act in acts if act != ActMend()),
            start,
            name_pairs(rename or ()),
            each(surface or ()),
            *declared(containers, types),
            tuple(text.partition("=")[::2] for text in pairs(kinds)),
            each(forget or ()),
            None if facts is None else parse_facts(each(facts)),
        )
        workspace = self._workspace
        if not (undo or redo):
            taught = demos.correct(workspace, workspace.find(name), request.corrections)
        elif undo != redo and request == MendRequest():
            taught = (demos.undo if undo else demos.redo)(workspace, workspace.find(name))
        else:
            raise InputError("Undo by itself, or redo, and then give the new correction.")
        return Demo(taught.demonstration, taught)

    def find_demo(self, file: PathName) -> Demo | None:
        """The demonstration that was read from a file with the same contents, if there is one."""
        from demo2plan.files import digest
        from demo2plan.results.demos import Demo

        stored = self._lessons.demo_from(digest(Path(file)))
        return Demo(stored.demonstration) if stored else None

    def object_at(self, name: str, point: tuple[float, float]) -> dict[str, object]:
        """The object at a pixel of a video's first frame, as an entry of an objects file."""
        with explaining_imports():
            from demo2plan.views.pages.stills import still_frame
            from demo_capture.objects.networks.models import Models
            from demo_capture.objects.outlines.pointing import object_at
            from demo_capture.objects.settings import Settings

            demo = self._workspace.demo(self._workspace.find(name))
            frame = still_frame(self._workspace, demo.name, 0)
            models = Models(self._models, self._progress)
            taken = [o.name for o in demo.demonstration.objects]
            found = object_at(models, frame, point, taken, Settings())
        return {"name": found.name, "kind": found.kind.value, "box": found.box}

    def box(self, name: str, objects: Sequence[Mapping[str, object]]) -> Demo:
        """Read a video again with just these objects, which are entries of an objects file.

        It is one mend. Facts and earlier mends follow their objects, also to a new name.
        """
        with explaining_imports():
            from demo2plan.services.teaching import rebox

            return rebox(self._workspace, name, objects, self._models, self._progress)

    def remove(self, name: str) -> Removal:
        """Move a demonstration aside, and relearn without it."""
        from demo2plan.results.demos import Removal
        from demo2plan.workspace import demos

        kept_in, relearned = demos.remove(self._workspace, self._workspace.find(name))
        return Removal(kept_in, relearned, [demo.demonstration for demo in self._workspace.demos()])

    def tree(self, train: PathName | None = None, *, reset: bool = False) -> ActivityTree:
        """The tree in use. With `train`, a labels file, it is fitted anew and all is relearned.

        `reset` does the same with the shipped tree.
        """
        from demo2plan.results.demos import ActivityTree
        from demo2plan.workspace import demos
        from demo2plan.workspace.labels import train_segmenter

        workspace, relearned, notes = self._workspace, None, list[str]()
        if reset and train is not None:
            raise InputError("Either train the tree or reset it.")
        if reset:
            relearned = demos.adopt_segmenter(workspace, None)
        elif train is not None:
            segmenter, notes = train_segmenter(workspace, Path(train))
            relearned = demos.adopt_segmenter(workspace, segmenter)
        path = workspace.tree_path if workspace.tree_path.exists() else None
        return ActivityTree(workspace.segmenter().tree, path, relearned, notes)

    def types(self, declarations: Typings = ()) -> Types:
        """The hierarchy of types, after declaring each `TYPE=PARENT` and relearning."""
        from demo2plan.results.demos import Types
        from demo2plan.workspace import demos

        parents = parse_types(pairs(declarations), type_name)
        relearned = demos.declare_types(self._workspace, parents) if parents else None
        return Types(self._lessons.learned(), relearned)

    def domain(self) -> Domain:
        from demo2plan.results.demos import Domain
        from demo2plan.workspace.relearning import up_to_date
        from operator_gen.domain_file import domain_text

        workspace = self._taught_workspace()
        learned = up_to_date(workspace)
        return Domain(
            learned, self.workspace / "domain.pddl", workspace.edited_domain(), domain_text(learned)
        )

    def compact_domain(self) -> CompactDomain:
        """The domain, with your edits, as pick and place operators."""
        from demo2plan.results.exports import CompactDomain
        from demo2plan.workspace.compact_file import compact_heading, save_compact
        from demo2plan.workspace.domain_in_use import domain_in_use
        from demo2plan.workspace.lesson_cache import LessonCache
        from planner.compact.domain import compact

        workspace = self._taught_workspace()
        in_use = domain_in_use(workspace, LessonCache(workspace))
        small = compact(in_use.domain)
        text = small.pddl(compact_heading(in_use.text))
        save_compact(workspace, text)
        return CompactDomain(
            small, in_use.learned, self.workspace / workspace.compact_path.name, text
        )

    def edit_domain(self, text: str | None, *, compact: bool = False, check: bool = False) -> None:
        """Plan with this text from now on or, with None, with the domain as it was learned.

        Edits of the `compact` domain are carried over to the full one. A fault raises an error
        with the `line` among its facts, and changes nothing. With `check`, nothing is saved.
        """
        from demo2plan.workspace.domain_editing import checked_text, replace_domain

        workspace = self._taught_workspace()
        checked = None if text is None else checked_text(workspace, text, is_compact=compact)
        if not check:
            replace_domain(workspace, checked)

    def scene(
        self,
        photo: PathName | None = None,
        *,
        camera: str | int | None = None,
        output: PathName | None = None,
        like: PathName | None = None,
    ) -> PhotoScene:
        """Read a photo, or take one. A picture of what was seen goes beside the scene file.

        `like` is another photo of the same things, which are then named as in that.
        """
        from demo2plan.files import check_writable, name_like
        from demo2plan.results.scenes import PhotoScene

        if (photo is None) == (camera is None):
            raise InputError("Give either a photo or a camera.", Cure.CHOOSE_A_CAMERA)
        stem = name_like("camera" if photo is None else Path(photo).stem, ())
        path = Path(output or self.workspace / "scenes" / f"{stem}.json")
        if path.suffix.lower() != ".json":
            raise InputError(f"A scene file's name ends in .json, and {path} does not.")
        check_writable(path, "scene.json")
        with explaining_imports():
            from demo2plan.views.scenes import write_scene
            from demo_capture.photo import open_photo, take_photo

            frame = take_photo(str(camera)) if photo is None else open_photo(Path(photo))
            reader = self._photo_reader()
            model = None if like is None else reader.read_file(Path(like))
            seen = reader.read(frame, str(photo or f"camera {camera}"), model)
        return PhotoScene(seen, path, write_scene(seen, path))

    def plan(
        self,
        goal: PathName | Problem | Plan | Question,
        scene: PathName | None = None,
        *,
        surfaces: Texts = (),
        facts: Texts = (),
        optimal: bool = False,
        timeout_s: float = Options.timeout_s,
        engine: str | None = None,
        buildable: bool = False,
        steps: SequentialPlan | Sequence[object] | PathName | None = None,
        containers: Texts = (),
        types: Typings = (),
        robot: str | Robot | Simulator | None = None,
        on_table: bool = False,
        experience: bool = True,
        fewest_moves: bool = False,
    ) -> Plan:
        """A problem brings its own scene, objects and facts, and so does a plan to make again.

        A `buildable` plan has no tower too high for the robot. With `steps`, from a planner of
        your own, there is no search: they are checked against the domain. They may be those of the
        compact domain, or the path of a plan file. A plan for a simulated
        `robot` is buildable. With a robot of your own and no scene, the scene is what it observes.
        Unless `experience` is unset, the plan heeds what that robot has learned of itself.
        With `fewest_moves`, each move costs 1 and all else nothing.
        With `on_table`, the goal's towers stand on the table unless it gives them another place.
        """
        from demo2plan.requests import unified_planning
        from demo2plan.results.plans import Plan
        from demo2plan.services.planning import Planner
        from world_model.pddl.plans import read_plan
        from world_model.validation import InvalidPlanError

        options = Options(optimal, timeout_s, engine)
        planner = Planner(self._workspace, self._photo_reader, fewest_moves=fewest_moves)
        if not isinstance(scene, str | PathLike | None):
            raise InputError("Give a scene as text, or as the path of a scene file or a photo.")
        if robot is not None:
            from demo2plan.services.robots import competence_of, is_simulated, known_robot
            from executor.user_robot import GuardedRobot

            performer = known_robot(self._workspace, robot)
            buildable |= is_simulated(performer)
            if experience:
                planner.competence = competence_of(self._workspace, performer)
            if isinstance(performer, GuardedRobot):
                told = Question("", *_circumstances(None, surfaces, facts, containers, types))
                is_asked = scene is None and isinstance(goal, str | PathLike)
                if is_asked and (seen := performer.look(planner.resolver.catalogue(told).named)):
                    scene, surfaces = str(seen.scene), (*each(surfaces), *seen.scene.surfaces)
                    facts = (*each(facts), *(str(fact)[1:-1] for fact in seen.facts))
                planner.positions_m = performer.positions_m()
        about = _circumstances(scene, surfaces, facts, containers, types)
        if isinstance(goal, str | PathLike):
            goal = Question(os.fspath(goal), *about, on_table=on_table)
        elif any(about) or not (isinstance(goal, Question | Plan) or hasattr(goal, "all_objects")):
            raise InputError("Give a goal as text, or a unified-planning problem and no scene.")
        elif not isinstance(goal, Question | Plan):
            goal = unified_planning.question_in(goal, planner.state_words)
        if not isinstance(steps, str | PathLike):
            calls = None if steps is None else unified_planning.calls_in(steps)
            return planner.plan(goal, options, calls, buildable=buildable)
        try:
            return planner.plan(goal, options, read_plan(Path(steps)))
        except InvalidPlanError as error:
            raise InputError(f"{steps} is no plan for this task. {error}") from error

    def run(
        self,
        plan: Plan | PathName | Problem,
        scene: PathName | None = None,
        *,
        faults: Texts = (),
        noise_cm: float = 0.0,
        seed: int = 0,
        recover: bool = True,
        prevent: bool | Prevent = True,
        video: PathName | None = None,
        gui: bool = False,
        robot: str | Robot | Simulator = "tiago",
        sensor_noise_mm: float = 0.0,
        video_size: str | tuple[int, int] = DEFAULT_SIZE_PX,
        step_timeout_s: float = 60.0,
        experience: bool = True,
        fewest_moves: bool = False,
    ) -> Run:
        """Have a robot carry out a plan, or first plan for a goal.

        `robot` is "tiago", "panda", "MODULE:CLASS", a `Simulator`, or a `Robot` of your own. Each
        call of your own robot may take `step_timeout_s`. `prevent` may be a function that corrects
        placements in place of the causal model. Without `experience`, the plans ignore what the
        robot has learned, though it still learns from this run.
        """
        from demo2plan.services.planning import Planner
        from demo2plan.services.records import with_video
        from demo2plan.services.robots import competence_of, robot_from
        from demo2plan.services.running import RunOptions, check_options, run_and_record
        from executor.faults import Faults, parse_faults

        wanted = Faults(parse_faults(each(faults)), noise_cm, seed, sensor_noise_mm)
        options = RunOptions(wanted, recover, prevent, video is not None, gui)
        size_px, performer = video_size_px(video_size), robot_from(robot, step_timeout_s)
        check_options(performer, options, workspace := self._workspace)
        if video is not None:
            check_video_path(Path(video))
        competence = competence_of(workspace, performer) if experience else None
        found = self._planned(
            plan, scene, performer, experience=experience, fewest_moves=fewest_moves
        )
        planner = Planner(workspace, self._photo_reader, found.grounds[1], competence)
        with explaining_imports():
            run, animation = run_and_record(
                workspace, planner, found, performer, options, self._progress
            )
            if video is None or animation is None:
                return run
            from demo2plan.views.film.video import film

            film(Path(video), run, animation, size_px, self._progress)
        return with_video(workspace, run, Path(video))

    def experience(
        self,
        robot: str | Robot | Simulator | None = None,
        *,
        output: PathName | None = None,
        forget: bool = False,
    ) -> Experience:
        """What a robot has learned from its runs. `output` is a table to write of its tries."""
        from demo2plan.services.experience import look_up

        return look_up(self._workspace, robot, None if output is None else Path(output), forget)

    def practise(
        self,
        runs: int = 20,
        *,
        robot: str | Simulator = "tiago",
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Experience:
        """Have a simulated robot gain experience in random tasks like the demonstrated ones."""
        with explaining_imports():
            from demo2plan.services.practice import practise
            from demo2plan.services.robots import robot_from

        workspace = self._taught_workspace()
        return practise(workspace, robot_from(robot), runs, seed, jobs, scheduler, self._progress)

    def film(
        self,
        video: PathName,
        run: int | None = None,
        *,
        size: str | tuple[int, int] = DEFAULT_SIZE_PX,
    ) -> Path:
        """Draw a simulated run from its stored poses: that of a number, or else the latest."""
        from demo2plan.services.records import stored_run, with_video

        path, size_px = Path(video), video_size_px(size)
        check_video_path(path)
        record, animation = stored_run(self._workspace, run)
        with explaining_imports():
            from demo2plan.views.film.video import film

            film(path, record, animation, size_px, self._progress)
        with_video(self._workspace, record, path)
        return path.resolve()

    def export(
        self,
        format: str,
        folder: PathName,
        plan: Plan | PathName | None = None,
        scene: PathName | None = None,
        *,
        robot: str | Robot | Simulator | None = None,
        fewest_moves: bool = False,
        random: int | None = None,
        objects: int | None = None,
        seed: int = 0,
    ) -> Export:
        """Write "compact", "strips", "plansys2" or "behavior-tree", with a plan or for a goal.

        With a `robot`, the domain is that robot's own. `random` is a number of problems to draw
        and solve, each with so many `objects` to move.
        """
        from demo2plan.services import exporting
        from demo2plan.services.planning import Planner
        from demo2plan.services.robots import competence_of, known_robot

        form, workspace = exporting.format_called(format), self._taught_workspace()
        exporting.check_folder(Path(folder), workspace)
        in_use = (
            planner := Planner(workspace, self._photo_reader, fewest_moves=fewest_moves)
        ).in_use
        if random is not None:
            from demo2plan.services.coursework import problems

            if not (plan is None and scene is None and robot is None):
                raise InputError("Random problems have their own scenes and goals, and no robot.")
            solved = problems(workspace, planner, random, objects, seed, self._progress)
            return exporting.export_problems(workspace, form, Path(folder), solved, in_use)
        if objects is not None:
            raise InputError("A number of objects is for random problems. Say how many of those.")
        if plan is None and (scene is not None or form == exporting.Format.BEHAVIOR_TREE):
            raise InputError(
                f"{'A scene' if scene else 'A behaviour tree'} needs a goal. Give one."
            )
        performer = None if robot is None else known_robot(workspace, robot)
        if performer is not None:
            in_use = replace(in_use, competence=competence_of(workspace, performer))
        found = (
            None
            if plan is None
            else self._planned(plan, scene, performer, fewest_moves=fewest_moves)
        )
        return exporting.export(workspace, form, Path(folder), found, in_use)

    def validate(
        self,
        plan: PathName,
        goal: PathName,
        scene: PathName | None = None,
        *,
        surfaces: Texts = (),
        facts: Texts = (),
        containers: Texts = (),
        types: Typings = (),
        fewest_moves: bool = False,
        timeout_s: float = 10.0,
    ) -> Validation:
        """Check a plan file of the compact or the full domain, and compare it with the best."""
        from demo2plan.services.coursework import validate
        from demo2plan.services.planning import Planner

        planner = Planner(self._taught_workspace(), self._photo_reader, fewest_moves=fewest_moves)
        about = _circumstances(scene, surfaces, facts, containers, types)
        return validate(planner, Path(plan), Question(os.fspath(goal), *about), timeout_s)

    def evaluate(
        self,
        goals: Texts = (),
        scene: PathName | None = None,
        *,
        surfaces: Texts = (),
        facts: Texts = (),
        containers: Texts = (),
        types: Typings = (),
        timeout_s: float = Options.timeout_s,
    ) -> Evaluation:
        """Which goals each demonstration solves alone, and which all solve together."""
        from demo2plan.services.evaluation import evaluate

        about = _circumstances(scene, surfaces, facts, containers, types)
        if any(about) and not goals:
            raise InputError("A scene, facts and types belong to a goal. Give one.")
        questions = [Question(goal, *about) for goal in each(goals)]
        limit_s, photos = Options(timeout_s=timeout_s).timeout_s, cache(self._photo_reader)
        return evaluate(self._taught_workspace(), questions, limit_s, photos, self._progress)

    def solve(
        self,
        domain: PathName,
        problem: PathName,
        *,
        optimal: bool = False,
        timeout_s: float = Options.timeout_s,
        engine: str | None = None,
    ) -> Solution:
        """Any classical PDDL task. The workspace is not used."""
        from demo2plan.services.tools import solve

        return solve(Path(domain), Path(problem), Options(optimal, timeout_s, engine))

    def learn_traces(
        self, signature: PathName, traces: PathName | Sequence[PathName], output: PathName
    ) -> TracedDomain:
        """Write the domain that symbolic traces show. The workspace is not used."""
        from demo2plan.services.tools import learn_traces

        paths = list(map(Path, [traces] if isinstance(traces, str | PathLike) else traces))
        return learn_traces(Path(signature), paths, Path(output), self._progress)

    def simulate(
        self,
        experiment: str,
        trials: int,
        output: PathName,
        *,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Trials:
        """Write a table of randomised physics trials. The workspace is not used."""
        from demo2plan.services.tools import simulate

        return simulate(experiment, trials, Path(output), seed, jobs, scheduler, self._progress)

    def learn_causes(
        self,
        table: PathName,
        outcomes: Texts,
        name: str,
        *,
        fixed: Texts = (),
        prior: str | None = None,
        ignore: Texts = (),
        failures: Texts = (),
    ) -> CausalModel:
        """Learn a causal model from a table of trials, and keep it under `name`.

        An outcome is a column, or a test such as "error_mm<2". In `failures`, true means failed.
        """
        from demo2plan.services.explaining import learn_causes

        return learn_causes(
            self._workspace,
            Path(table),
            name,
            self._progress,
            outcomes=each(outcomes),
            fixed=each(fixed),
            prior=prior,
            ignore=each(ignore),
            failures=each(failures),
        )

    def explain(
        self,
        model: str,
        cases: PathName | None = None,
        *,
        values: Mapping[str, object] | None = None,
        method: str | None = None,
    ) -> list[Case]:
        """By a causal model: each row of a CSV file, or the one case that `values` gives."""
        from demo2plan.services.explaining import explain

        path = None if cases is None else Path(cases)
        return explain(self._workspace, model, path, values or {}, method, self._progress)

    def ask(self, question: str, *, log: PathName | None = None) -> PolicyAnswer:
        """About the robot's runs, or about the controller that wrote a policy log."""
        from demo2plan.services.explaining import ask

        path = None if log is None else Path(log)
        return ask(lambda: self._workspace, question, path, self._progress)

    def report(self, output: PathName | None = None) -> Path:
        """Write one HTML file of the workspace, by default into it."""
        with explaining_imports():
            from demo2plan.views.report import write_report

        path = self.workspace / "report.html" if output is None else Path(output)
        return write_report(self.contents(), path, self._progress)

    def doctor(self) -> Checkup:
        """Try what is installed, the cameras and the workspace. Nothing is downloaded."""
        from demo2plan.results.machine import Checkup
        from demo2plan.services.doctor import examine

        return Checkup(examine(self.workspace, self._models, self._progress))

    def contents(self) -> Contents:
        """The workspace as it is now, as pages show it."""
        with explaining_imports():
            from demo2plan.views.pages.contents import Contents

        return Contents(self._workspace, self._progress)

    def studio(self, port: int | None = None, on_ready: Callable[[str], None] = print) -> None:
        """Serve the studio until Ctrl-C. `on_ready` is given its address."""
        with explaining_imports():  # By name, since the studio is built on this class.
            import_module("demo2plan.studio.app").serve(self, port, on_ready)

    @cached_property
    def _workspace(self) -> Workspace:
        from demo2plan.workspace.opening import opened

        return opened(self.workspace)

    @cached_property
    def _lessons(self) -> LessonCache:
        """Kept, so that many demonstrations in a row do not each load all the others."""
        from demo2plan.workspace.lesson_cache import LessonCache

        return LessonCache(self._workspace)

    def _taught_workspace(self) -> Workspace:
        workspace = self._workspace
        if not workspace.names() and not workspace.domain_path.exists():
            raise NothingDemonstratedError(workspace.nothing_learned, Cure.ADD_A_DEMONSTRATION)
        return workspace

    def _photo_reader(self) -> PhotoReader:
        with explaining_imports():
            from demo2plan.requests.photos import PhotoReader

        return PhotoReader(self._workspace, self._models, self._progress)

    def _planned(
        self,
        plan: Plan | PathName | Problem,
        scene: PathName | None,
        robot: str | Robot | Simulator | None = None,
        **options: Any,
    ) -> Plan:
        from demo2plan.results.plans import Plan

        if isinstance(plan, Plan) and scene is not None:
            raise InputError("A plan has its own scene. Give a scene only with a goal.")
        return plan if isinstance(plan, Plan) else self.plan(plan, scene, robot=robot, **options)


def _circumstances(
    scene: PathName | None, surfaces: Texts, facts: Texts, containers: Texts, types: Typings
) -> tuple[str | None, Sequence[str], Sequence[str], Sequence[str], Sequence[str]]:
    start = None if scene is None else os.fspath(scene)
    return start, each(surfaces), each(facts), each(containers), pairs(types)
