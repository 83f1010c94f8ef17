import re

import pytest

from demo2plan import Project
from planner import classical
from planner.solver import Options
from world_model.errors import InputError
from world_model.pddl.reader import read_domain

DOMAIN = """(define (domain post)
  (:requirements :strips :typing :action-costs)
  (:types parcel van)
  (:predicates (waiting ?p - parcel) (sorted ?p - parcel) (sent ?p - parcel))
  (:functions (total-cost) - number)
  (:action courier :parameters (?p - parcel)
    :precondition (waiting ?p)
    :effect (and (sent ?p) (increase (total-cost) 9)))
  (:action sort :parameters (?p - parcel)
    :precondition (waiting ?p)
    :effect (and (sorted ?p) (increase (total-cost) 2)))
  (:action send :parameters (?p - parcel)
    :precondition (sorted ?p)
    :effect (and (sent ?p) (increase (total-cost) 3))))
"""
PROBLEM = """(define (problem monday)
  (:domain post)
  (:objects box - parcel)
  (:init (= (total-cost) 0)
         (waiting box))
  (:goal (sent box))
  (:metric minimize (total-cost)))
"""
CONDITIONAL_COST = "(when (sent ?p) (increase (total-cost) 2))"
DERIVED = "(:derived (sorted ?p - parcel) (waiting ?p))"


def write(folder, edits=(), encoding="utf-8"):
    texts = [DOMAIN, PROBLEM]
    for old, new in edits:
        assert old in "".join(texts)
        texts = [text.replace(old, new) for text in texts]
    paths = [folder / "domain.pddl", folder / "problem.pddl"]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding=encoding)
    return paths


def solve(*paths, optimal=False):
    return classical.solve(classical.read_task(*paths), Options(optimal))


@pytest.mark.parametrize(
    ("edits", "encoding"),
    [
        ([], "utf-8-sig"),
        ([("(:types", "; caf\u00e9 (\n(:types"), ("\n", "\r\n")], "latin-1"),
        ([("(define", "(DEFINE"), (":action ", ":ACTION "), ("box)", "BOX)")], "utf-8"),
        ([("(= (total-cost) 0)", "")], "utf-8"),
        ([("box", "7up")], "utf-8"),
        ([("box", "van")], "utf-8"),
        ([(":action send", ":action sent")], "utf-8"),
        ([("(sent ?p - parcel)", "(sent ?p - (either parcel van))")], "utf-8"),
        ([("(sorted ?p)", "(sorted?p)")], "utf-8"),
        (
            [("(:types parcel", "(:types tube - parcel parcel"), ("box - parcel", "box - tube")],
            "utf-8",
        ),
        ([("sort :parameters (?p - parcel)", "sort :parameters (?p)")], "utf-8"),
        ([(":precondition (waiting ?p)", "")], "utf-8"),
        ([("(and (sent ?p) (inc", "(and (when (waiting ?p) (sent ?p)) (inc")], "utf-8"),
        ([("(:goal (sent box))", "(:goal (forall (?p - parcel) (sent ?p)))")], "utf-8"),
    ],
)
def test_legal_pddl_gets_its_cheapest_plan(tmp_path, edits, encoding):
    paths = write(tmp_path, edits, encoding)
    for optimal in (False, True):
        result = solve(*paths, optimal=optimal)
        assert (result.cost, len(result.calls), result.optimal) == (5, 2, True)
    assert not classical.read_task(*paths).warnings


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("(total-cost) 2)", "(total-cost) 2.5)", "domain.pddl, line 11", "2.5 is a fraction"),
        ("(and (sorted ?p)", "(and (increase (total-cost) 1)", "domain.pddl, line 11", "the sum"),
        ("(increase (total-cost) 2)", CONDITIONAL_COST, "domain.pddl, line 11", "cannot stand in"),
        ("(and (sorted ?p)", "(or (sorted ?p)", "domain.pddl, line 11", "cannot use `or`"),
        ("n (sorted ?p)", "ns (sorted ?p)", "domain.pddl, line 13", "no `:preconditions`"),
        ("- number)", "- number) " + DERIVED, "domain.pddl, line 11", "`sorted` is derived"),
        ("(waiting box)", "(and (waiting box))", "problem.pddl, line 5", "plain list"),
        ("n (sorted ?p)", "n (sortd ?p)", "domain.pddl, line 13", "`sortd`"),
        ("(and (sorted ?p)", "(and (sorted ?q)", "domain.pddl, line 11", "`?q`"),
        ("(and (sorted ?p)", "(and (sorted ?p ?p)", "domain.pddl, line 11", "arity 1"),
        ("3))))", "3)))", "domain.pddl, line 1", "never closed"),
        ("9)))", "9))))", "domain.pddl, line 8", "too many"),
        ("n (sorted ?p)", "n (sorted ?p", "domain.pddl, line 13", "`(sorted` is never closed"),
        ("(and (sorted ?p)", "(and (sorted ?p))", "domain.pddl, line 11", "too many"),
        ("(waiting box))", "(waiting box)", "problem.pddl, line 4", "`(:init` is never closed"),
        ("box - parcel", "box, bag - parcel", "problem.pddl, line 3", "no commas"),
        (
            "(waiting box)",
            "(waiting box)\n(not (waiting box))",
            "problem.pddl, line 6",
            "otherwise",
        ),
        ("(total-cost) 3)", "(total-cost) -3)", "domain.pddl, line 14", "0 or more"),
        ("n (sorted ?p)", "n (< (load ?p) 3)", "domain.pddl, line 13", "not classical"),
        ("n (sorted ?p)", "n (sorted ?p) (sent ?p)", "domain.pddl, line 13", "by `and`"),
        # A word that is right in one place must not be blamed there for its use in another.
        ("(and (sorted ?p)", "(and (exists (?q) (sent ?q))", "domain.pddl, line 11", "`exists`"),
        (
            "n (sorted ?p)",
            "n (and (exists (?q) (sent ?q))\n(sent ?q))",
            "domain.pddl, line 14",
            "`?q`",
        ),
        (":typing", ":typng", "domain.pddl, line 2", ":typng"),
        ("(?p - parcel)", "(?p - parcle)", "domain.pddl, line 6", "Did you mean parcel?"),
        ("van)", "van) (:constants box - parcel)", "problem.pddl, line 3", "box is declared twice"),
        ("box - parcel", "box - crate", "problem.pddl, line 3", "crate"),
        ("(waiting box)", "(waiting bag)", "problem.pddl, line 5", "`bag`"),
        ("(sent box)", "(gone box)", "problem.pddl, line 6", "`gone`"),
        ("(:domain post)", "(:domain mail)", "problem.pddl, line 2", "does not match"),
        ("minimize", "maximize", "problem.pddl, line 7", "metric"),
        ("(sent box)", "(sent b\u00f6x)", "problem.pddl, line 6", "not ASCII"),
        ("(sent box)", "(and " * 5000 + ")" * 5000, "problem.pddl, line 6", "nested"),
    ],
    ids=lambda text: text[:20],
)
def test_an_error_gives_file_line_and_cause(tmp_path, old, new, place, words):
    with pytest.raises(InputError) as refusal:
        solve(*write(tmp_path, [(old, new)]))
    assert f"{place}:" in str(refusal.value)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("box - parcel", "box", "problem.pddl, line 5", "box is of type object"),
        ("box - parcel", "box - van", "problem.pddl, line 5", "that place is for parcel"),
        ("sort :parameters (?p - parcel", "sort :parameters (?p - van", "line 10", "?p is of type"),
        ("(sent box)", "(exists (?v - van) (sent ?v))", "problem.pddl, line 6", "?v is of type"),
        ("parcel van)", "parcel - van van - parcel)", "domain.pddl, line 3", "kind of itself"),
        (":action send", ":action sort", "domain.pddl, line 12", "second action"),
        ("sort :parameters (?p", "sort :parameters (?p ?p", "domain.pddl, line 9", "?p twice"),
        ("(total-cost) 2)", "(total-cost) (fee ?p))", "domain.pddl, line 11", "(= (fee ...)"),
    ],
)
def test_a_likely_mistake_gets_a_warning_with_its_line(tmp_path, old, new, place, words):
    first, *_ = classical.read_task(*write(tmp_path, [(old, new)])).warnings
    assert f"{place}:" in first
    assert words in first


def test_published_domains_get_no_warning(data, tmp_path):
    problems = sorted(data.glob("amlgym/*/problems/*"))
    assert len(problems) == 42
    for path in problems:
        domain = path.parents[1] / "reference.pddl"
        # Some of AMLGym's problems spell their domain's name differently.
        text = re.sub(r"\(:domain[^)]*", f"(:domain {read_domain(domain).name}", path.read_text())
        (tmp_path / "problem.pddl").write_text(text)
        assert not classical.read_task(domain, tmp_path / "problem.pddl").warnings


def test_large_costs_are_right_or_refused_and_never_wrap_round(tmp_path):
    def with_costs(parcels, cost):
        edits = [(f"(total-cost) {old})", f"(total-cost) {cost})") for old in (9, 2, 3)]
        edits += [("(:goal (sent box))", "(:goal (forall (?p - parcel) (sent ?p)))")]
        edits += [("box - ", "".join(f"p{n} " for n in range(parcels)) + "- ")]
        edits += [("(waiting box)", "".join(f"(waiting p{n})" for n in range(parcels)))]
        return write(tmp_path, edits)

    assert solve(*with_costs(4, 10**8), optimal=True).cost == 4 * 10**8
    with pytest.raises(InputError, match="the plan costs 600,000,000"):
        solve(*with_costs(6, 10**8))
    with pytest.raises(InputError, match=r"p0\) costs 1,500,000,000"):
        solve(*with_costs(3, 15 * 10**8))


def test_a_derived_predicate_that_denies_itself_is_named_as_the_cause(tmp_path):
    rule = "- number) (:derived (waiting ?p - parcel) (not (waiting ?p)))"
    with pytest.raises(InputError, match=r"line 5: .* its own negation"):
        solve(*write(tmp_path, [("- number)", rule), ("(waiting box)", "")]))


def test_the_command_answers_warns_and_refuses(demo2plan):
    paths = write(demo2plan.folder)
    for engine in ([], ["--engine", "fast-downward-opt"]):
        answer = demo2plan("solve", *paths, *engine, "--json").json
        assert answer["steps"] == ["(sort box)", "(send box)"]
        assert (answer["cost"], answer["optimal"]) == (5, True)
    assert "fast-downward-opt" in demo2plan("solve", *paths, "--engine", "oracle", status=2).err
    assert "domain first" in demo2plan("solve", *reversed(paths), status=2).err

    write(demo2plan.folder, [("(:metric minimize (total-cost))", "")])
    outcome = demo2plan("solve", *paths, "--json")
    assert (outcome.json["cost"], ":metric" in outcome.err) == (1, True)
    write(demo2plan.folder, [("(waiting box)", "")])
    assert demo2plan("solve", *paths, "--json", status=1).json["status"] == "unsolvable"


def test_the_reported_cases(data):
    costs = {"costs": 2, "costs_no_init": 2, "unsolvable": None}
    refusals = {"costs_fraction": "2.5", "constant_also_object": "c1"}
    cases = sorted((data / "pddl-cases").iterdir())
    assert len(cases) >= 14
    for case in cases:
        paths = case / "domain.pddl", case / "problem.pddl"
        if case.name in refusals:
            with pytest.raises(InputError, match=refusals[case.name]):
                solve(*paths, optimal=True)
        else:
            assert solve(*paths, optimal=True).cost == costs.get(case.name, 1)


@pytest.mark.parametrize(
    ("old", "new", "warning", "steps"),
    [
        (":strips", ":strips :fluents :durative-actions", "line 2: :fluents and :durative-act", 2),
        ("minimize (total-cost)", "minimize (total-time)", "line 7: no action takes time", 1),
    ],
)
def test_what_changes_nothing_gets_a_warning_and_a_plan(tmp_path, old, new, warning, steps):
    found = Project(tmp_path).solve(*write(tmp_path, [(old, new)]))
    assert warning in found.warnings[0]
    assert len(found.steps) == steps


def test_a_requirement_that_is_used_is_still_refused(tmp_path):
    edits = [(":strips", ":fluents"), ("(increase (total-cost) 9)", "(decrease (total-cost) 9)")]
    with pytest.raises(InputError, match=":fluents is not classical"):
        Project(tmp_path).solve(*write(tmp_path, edits))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("(sent ?p - parcel)", "(sent ?p- parcel)", r"line 4: a space is missing in `\?p- parcel`"),
        ("box - parcel", "box- parcel", "line 3: a space is missing in `box- parcel`"),
        ("3))))\n", "3))))\n" + PROBLEM, "line 15: a problem follows the domain"),
    ],
)
def test_a_slip_of_the_pen_is_named_on_its_line(tmp_path, old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        Project(tmp_path).solve(*write(tmp_path, [(old, new)]))


@pytest.mark.parametrize(
    ("goal", "blame"),
    [
        ("(sent box) (waiting bag)", "Nothing gives (waiting bag)"),
        ("(sent box) (sent bag) (sorted box)", "No sequence of actions gives (sent bag)."),
        (
            "(sorted box) (sent box) (waiting box)",
            "(sorted box) and (waiting box) that cannot hold",
        ),
    ],
)
def test_the_goal_that_cannot_be_reached_is_named(tmp_path, goal, blame):
    edits = [
        ("box - parcel", "box bag - parcel"),
        ("(:goal (sent box))", f"(:goal (and {goal}))"),
        ("(and (sorted ?p)", "(and (sorted ?p) (not (waiting ?p))"),
    ]
    assert blame in Project(tmp_path).solve(*write(tmp_path, edits)).explanation


@pytest.mark.parametrize(
    ("case", "status", "words"),
    [
        ("comma", 2, "line 3: expected a name such as `block-1`, not `kettle,`"),
        ("unused-requirements", 0, "never used"),
        ("dash-spacing", 2, "line 6: a space is missing in `?c- cup`"),
        ("one-file", 2, "a problem follows the domain"),
        ("unreachable-goal", 1, "Nothing gives (clean mug)"),
    ],
)
def test_the_odd_files_of_the_outside_data(demo2plan, data, case, status, words):
    files = (data / "cases" / "pddl" / case / f"{name}.pddl" for name in ("domain", "problem"))
    outcome = demo2plan("solve", *files, status=status)
    assert words in outcome.out + outcome.err
