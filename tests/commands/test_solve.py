import pytest

from planner import any_pddl
from planner.options import Options
from world_model.errors import InputError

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
    return any_pddl.solve(any_pddl.read_task(*paths), Options(optimal))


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
        ([(":precondition (waiting ?p)", "")], "utf-8"),
        ([("(and (sent ?p) (inc", "(and (when (waiting ?p) (sent ?p)) (inc")], "utf-8"),
        ([("(:goal (sent box))", "(:goal (forall (?p - parcel) (sent ?p)))")], "utf-8"),
    ],
)
def test_legal_pddl_gets_its_cheapest_plan(tmp_path, edits, encoding):
    for optimal in (False, True):
        result = solve(*write(tmp_path, edits, encoding), optimal=optimal)
        assert (result.cost, len(result.calls), result.optimal) == (5, 2, True)


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("(total-cost) 2)", "(total-cost) 2.5)", "domain.pddl, line 11", "2.5 is a fraction"),
        ("n (sorted ?p)", "n (sortd ?p)", "domain.pddl, line 13", "`sortd`"),
        ("(and (sorted ?p)", "(and (sorted ?q)", "domain.pddl, line 11", "`?q`"),
        ("(and (sorted ?p)", "(and (sorted ?p ?p)", "domain.pddl, line 11", "arity 1"),
        ("3))))", "3)))", "domain.pddl, line 1", "never closed"),
        ("9)))", "9))))", "domain.pddl, line 14", "closes nothing"),
        (":typing", ":durative-actions", "domain.pddl, line 2", ":durative-actions"),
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
