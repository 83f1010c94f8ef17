"""The pictures of scenes, and the boards' edits, without a browser."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from demo2plan import Project
from demo2plan.studio.boards.draft import Draft, Reading
from demo2plan.studio.boards.edits import Put, edited
from demo2plan.studio.boards.view import BoardsView
from demo2plan.views.pages.contents import Contents
from demo2plan.views.pages.side_view import side_views
from demo2plan.workspace.store import Workspace
from devtools.tasks import cases
from tests.tasks.showing import hand_with, show
from world_model.errors import InputError
from world_model.ontology import OBJECT_KINDS, Entity, Estimate, Kind
from world_model.scene import Place, Relation, Scene

KINDS = {
    **dict.fromkeys(["red", "green", "blue", "yellow"], Kind.BLOCK),
    "tray": Kind.SURFACE,
    "bowl": Kind.CONTAINER,
}
names = st.sampled_from(list(KINDS))
places = st.builds(Place, names | st.just("table"), st.sampled_from(Relation), st.none() | names)


@given(
    st.dictionaries(names, places), st.lists(st.sampled_from(OBJECT_KINDS), min_size=6, max_size=6)
)
def test_every_object_is_drawn_however_impossible_the_scene(placed, kinds):
    scene = Scene.of({n: Entity(n, kind) for n, kind in zip(KINDS, kinds, strict=True)}, placed)
    (view,) = side_views([scene])
    assert view.shapes.keys() == KINDS.keys()


def test_what_a_picture_showed_is_drawn_in_its_order_and_at_its_rough_size():
    seen = {"red": (0.042, 0.2), "plank": (0.08, -0.1), "blue": (0.037, 0.0), "green": (0.04, 0.1)}
    entities = {"new": Entity("new")} | {
        name: Entity(name, estimate=Estimate((width_m, 0.04, 0.04), (right_m, 0), is_round=False))
        for name, (width_m, right_m) in seen.items()
    }
    (view,) = side_views([Scene.of(entities, dict.fromkeys(entities, Place()))])
    drawn = [(s.entity.name, s.width) for s in sorted(view.shapes.values(), key=lambda s: s.left)]
    assert drawn == [("plank", 20), ("blue", 10), ("green", 10), ("red", 10), ("new", 10)]


@pytest.fixture(scope="module")
def contents(_taught_folder):
    return Contents(Workspace(_taught_folder / "workspace"))


@given(
    st.lists(st.tuples(st.sampled_from(["scene", "goal"]), names, st.integers(0, 50)), max_size=12)
)
def test_an_object_is_drawn_and_planned_where_it_was_put(contents, drags):
    reading = Reading(Draft(), contents)
    for board, name, choice in drags:
        offered = [t.place for t in BoardsView(reading).boards[board].targets]
        open_places = [place for place in offered if name not in place.supports]
        place = open_places[choice % len(open_places)]
        try:
            put = Put(edit="put", board=board, name=name, kind=KINDS[name], place=place)
            reading = edited(reading, put)
        except InputError:
            assert KINDS[name] != Kind.BLOCK  # A bowl cannot go onto what lies in it.
            continue
        assert not reading.unknown
        if KINDS[name] != Kind.SURFACE:
            assert (reading.scene if board == "scene" else reading.goal).places[name] == place
        for shown in BoardsView(reading).boards.values():
            check_picture(shown.slide.view)


def check_picture(view):
    for name, place in view.scene.places.items():
        shape = view.shapes[name]
        below = [view.shapes[support] for support in place.supports if support != "table"]
        tops = [s.floor if place.relation == Relation.IN else s.top for s in below]
        assert shape.bottom == max(tops, default=0)
        assert all(s.left < shape.right and shape.left < s.right for s in below)
    blocks = [shape for shape in view.shapes.values() if shape.entity.kind == Kind.BLOCK]
    for a, b in combinations(blocks, 2):
        assert min(a.right, b.right) <= max(a.left, b.left) or min(a.top, b.top) <= max(
            a.bottom, b.bottom
        )


def test_a_goal_photo_that_missed_an_object_is_warned_of_on_the_boards_and_in_the_plan(taught):
    project = Project(taught.workspace)
    draft = Draft(
        goal="red on table, blue on table",
        scene="red, blue, green",
        photos={"goal": {"name": "a.jpg"}},
    )
    reading = Reading(draft, project.contents())
    warning = "Warning: green was not found in a.jpg, so the goal leaves it free."
    assert BoardsView(reading).warnings == [warning]
    assert project.plan(reading.form.question()).warnings == (warning,)
    assert warning in project.report().read_text()


def test_a_container_that_was_shown_never_to_shut_is_not_drawn_as_shut(tmp_path):
    for name in ("drawer", "lid"):
        getattr(cases, name)(hand := hand_with())
        project, _ = show(tmp_path, hand, name)
    for name, words in (("drawer", {"open"}), ("lid", set())):
        view = BoardsView(Reading(Draft(goal=f"@{name}"), project.contents()))
        assert {word for own in view.words.values() for word in own} == words
