import random
from dataclasses import replace
from itertools import product

import pytest
from unified_planning.io import PDDLReader

from devtools.action_models import (
    literals,
    mean_scores,
    noisy_traces,
    precision_and_recall,
    with_noise,
)
from operator_gen.traces.learning import learn_from_traces
from operator_gen.traces.trace_file import read_traces
from world_model.errors import InputError
from world_model.logic import Atom
from world_model.pddl.reader import read_domain, read_signature
from world_model.pddl.writer import domain_pddl

# It has a constant, a hierarchy, and a lift that may be sent to the floor that it is on.
HOTEL = """(define (domain hotel) (:requirements :strips :typing)
  (:types floor thing - object lift load - thing guest trunk - load)
  (:constants lobby - floor)
  (:predicates (at ?t - thing ?f - floor) (in ?l - load ?e - lift) (free ?e - lift)
               (greeted ?g - guest) (sounded ?e - lift))
  (:action send :parameters (?e - lift ?from ?to - floor)
    :precondition (at ?e ?from) :effect (and (not (at ?e ?from)) (at ?e ?to)))
  (:action board :parameters (?l - load ?e - lift ?f - floor)
    :precondition (and (at ?l ?f) (at ?e ?f) (free ?e))
    :effect (and (in ?l ?e) (not (at ?l ?f)) (not (free ?e))))
  (:action leave :parameters (?l - load ?e - lift ?f - floor)
    :precondition (and (in ?l ?e) (at ?e ?f)) :effect (and (at ?l ?f) (free ?e) (not (in ?l ?e))))
  (:action greet :parameters (?g - guest) :precondition (at ?g lobby) :effect (greeted ?g))
  (:action alarm :parameters (?e - lift) :precondition (sounded ?e) :effect (free ?e)))
"""
OBJECTS = {"up": "floor", "top": "floor", "east": "lift", "west": "lift"}
OBJECTS |= {"g1": "guest", "g2": "guest", "g3": "guest", "t1": "trunk"}


def random_walk(domain, rng, length=30):
    kinds = OBJECTS | domain.constants
    steps = [
        operator.ground(arguments)
        for operator in domain.operators
        for arguments in product(
            *([o for o in kinds if domain.is_a(kinds[o], p.type)] for p in operator.parameters)
        )
    ]
    things = [name for name, kind in OBJECTS.items() if kind != "floor"]
    state = frozenset(Atom("at", (name, rng.choice(["lobby", "up", "top"]))) for name in things)
    state |= {Atom("free", ("east",)), Atom("free", ("west",))}
    lines = ["(:trajectory"]
    for _ in range(length):
        step = rng.choice([s for s in steps if all(x.holds_in(state) for x in s.preconditions)])
        lines += [f"(:state {' '.join(map(str, sorted(state)))})", f"(:action {step})"]
        state = step.apply(state)
    return "\n".join([*lines, f"(:state {' '.join(map(str, sorted(state)))})", ")"])


def hotel(folder, text=HOTEL, rate=0.0, count=10, length=30):
    """The true domain, its signature's file, and traces of it."""
    (folder / "true.pddl").write_text(text)
    true, rng = read_domain(folder / "true.pddl"), random.Random(0)
    emptied = tuple(replace(o, preconditions=(), effects=(), cost=1) for o in true.operators)
    (folder / "signature.pddl").write_text(domain_pddl(replace(true, operators=emptied)))
    traces = [folder / f"{number}.traj" for number in range(count)]
    for path in traces:
        path.write_text(with_noise(random_walk(true, rng, length), true, OBJECTS, rate, rng))
    return true, folder / "signature.pddl", traces


def learn(signature, traces):
    declared = read_signature(signature)
    return learn_from_traces(declared, [t for path in traces for t in read_traces(path, declared)])


def seen_operators(domain):
    return {o.name: literals(o) for o in domain.operators if o.name != "alarm"}


@pytest.mark.parametrize(
    "options", [{}, {"rate": 0.05}, {"rate": 0.15}, {"count": 2, "length": 400}], ids=str
)
def test_a_domain_is_recovered_exactly_and_its_noise_measured(tmp_path, options):
    true, signature, traces = hotel(tmp_path, **options)
    traced = learn(signature, traces)
    assert seen_operators(traced.domain) == seen_operators(true)
    assert traced.noise == pytest.approx(options.get("rate", 0), rel=0.15)
    assert traced.unobserved == ["alarm"]


def test_negative_preconditions_are_learned_if_the_signature_allows_them(tmp_path):
    text = HOTEL.replace(":typing", ":typing :negative-preconditions")
    text = text.replace("(at ?g lobby)", "(and (at ?g lobby) (not (greeted ?g)))")
    true, signature, traces = hotel(tmp_path, text)
    assert seen_operators(learn(signature, traces).domain)["greet"] == seen_operators(true)["greet"]


def test_the_command_writes_a_domain_that_other_tools_read(demo2plan):
    true, signature, traces = hotel(demo2plan.folder)
    outcome = demo2plan("learn-traces", signature, *traces, "-o", "out/hotel.pddl", "--json")
    path = demo2plan.folder / "out" / "hotel.pddl"
    assert outcome.json == {"path": str(path), "noise": 0, "unobserved": ["alarm"]}
    assert "alarm" in outcome.err
    assert seen_operators(read_domain(path)) == seen_operators(true)
    assert len(PDDLReader().parse_problem(str(path)).actions) == 5
    (demo2plan.folder / "problem.pddl").write_text(
        "(define (problem p) (:domain hotel) (:objects top - floor e - lift g - guest)"
        "(:init (at g top) (at e lobby) (free e)) (:goal (greeted g)))"
    )
    assert demo2plan("solve", path, "problem.pddl", "--json").json["cost"] == 5

    before = signature.read_text()
    assert "inputs" in demo2plan("learn-traces", signature, *traces, "-o", signature, status=2).err
    assert signature.read_text() == before


@pytest.mark.parametrize(
    ("action", "state", "line", "words"),
    [
        ("(gret g)", "", 3, "no action `gret`. It has greet"),
        ("(greet g up)", "", 3, "does not fit (greet ?g)"),
        ("(greet lobby)", "", 3, "a constant of type floor"),
        ("(send e, up, top)", "", 3, "no commas"),
        ("(greet g) (greet g)", "", 3, "one action"),
        ("(greet g)", "(happy g)", 4, "no predicate `happy`"),
        ("(greet g)", "(free g)", 4, "of type guest in (greet g)"),
        ("(greet g)", "(greeted g", 5, "ends too soon"),
        ("(greet g))\n(:action (greet g)", "", 4, "alternate"),
    ],
)
def test_a_trace_that_does_not_fit_gets_its_file_and_line(tmp_path, action, state, line, words):
    _, signature, (trace,) = hotel(tmp_path, count=1)
    trace.write_text(
        f"(:trajectory\n(:state (at g lobby))\n(:action {action})\n(:state {state})\n)"
    )
    with pytest.raises(InputError) as refusal:
        learn(signature, [trace])
    assert f"0.traj, line {line}:" in str(refusal.value)
    assert words in str(refusal.value)


def test_clean_amlgym_traces_give_the_references(data):
    scores = [
        precision_and_recall(
            learn(folder / "signature.pddl", sorted(folder.glob("traces/*"))).domain,
            read_domain(folder / "reference.pddl"),
        )
        for folder in sorted((data / "amlgym").glob("*/"))
    ]
    assert len(scores) == 14
    assert mean_scores(scores)[2] >= 0.97


@pytest.mark.parametrize("name", ["blocksworld", "childsnack", "parking", "tpp"])
def test_noise_changes_little_of_what_amlgym_traces_teach(data, tmp_path, name):
    folder = data / "amlgym" / name
    clean = learn(folder / "signature.pddl", sorted(folder.glob("traces/*")))
    noisy = learn(folder / "signature.pddl", noisy_traces(folder, 0.1, 0, tmp_path))
    assert min(precision_and_recall(noisy.domain, clean.domain)) > 0.9


def test_an_action_that_wipes_a_place_is_not_trusted_to_spare_what_was_never_there(tmp_path):
    (tmp_path / "signature.pddl").write_text(
        "(define (domain desk) (:predicates (dusty ?x) (inked ?x) (signed ?x))"
        "(:action wipe :parameters (?x)) (:action sign :parameters (?x)))"
    )
    (tmp_path / "0.traj").write_text(
        """(:trajectory (:state (dusty a) (inked b)) (:action (wipe a)) (:state (inked b))
        (:action (wipe b)) (:state) (:action (sign c)) (:state (signed c)))"""
    )
    wipe, sign = learn(tmp_path / "signature.pddl", [tmp_path / "0.traj"]).domain.operators
    assert {effect.atom.predicate for effect in wipe.effects} == {"dusty", "inked", "signed"}
    assert len(sign.effects) == 1


@pytest.mark.parametrize("rate", [0.01, 0.05, 0.2])
def test_noisy_traces_too_short_to_refute_an_invariant_do_not_prove_it(tmp_path, rate):
    (tmp_path / "signature.pddl").write_text(
        """(define (domain hanoi) (:requirements :typing) (:types disc peg - place)
        (:predicates (on ?d - disc ?p - place) (clear ?p - place) (fits ?d - disc ?p - place))
        (:action move :parameters (?d - disc ?from ?to - place)))"""
    )
    signature, rng = read_signature(tmp_path / "signature.pddl"), random.Random(0)
    kinds = dict.fromkeys("abc", "disc") | dict.fromkeys("pqr", "peg")
    fixed = "(on b c) (on c p) (clear a) (fits a b) (fits a c) (fits b c)"
    fixed += "".join(f"(fits {disc} {peg})" for disc, peg in product("abc", "pqr"))
    paths = [tmp_path / f"{number}.traj" for number in range(200)]
    for path in paths:
        onto, other = rng.sample("qr", 2)
        trace = f"""(:trajectory
            (:state {fixed} (on a b) (clear q) (clear r))
            (:action (move a b {onto}))
            (:state {fixed} (on a {onto}) (clear b) (clear {other}))
        )"""
        path.write_text(with_noise(trace, signature, kinds, rate, rng))
    (move,) = learn(tmp_path / "signature.pddl", paths).domain.operators
    assert "(clear ?d)" in map(str, move.preconditions)


def test_the_trajectories_of_fama_offlam_and_sam_read_as_those_of_amlgym(tmp_path):
    before, after, step = "(at east lobby) (free east )", "(at east up)", "(send east lobby up)"
    forms = [
        f"(:trajectory (:state {before}) (:action {step}) (:state {after}))",
        f"(trajectory\n(:objects east -  lift up - floor )\n(:init {before})\n(:action {step})\n"
        f"(:state {after}))",
        f"(observation (:state {before} (not (at east up))) (:action {step})\n"
        f"(:state {after} (not (at east lobby)) (not (free east))))",
        f"((:init {before})\n(operator: {step})\n(:state {after})\n)",
    ]
    (tmp_path / "hotel.pddl").write_text(HOTEL)
    signature, path, read = read_signature(tmp_path / "hotel.pddl"), tmp_path / "trace", []
    for text in forms:
        path.write_text(text)
        read.append(read_traces(path, signature))
    assert read[0] == read[1] == read[2] == read[3]
    assert read[0][0].steps == [("send", "east", "lobby", "up")]
    path.write_text(f"(solution (:objects east - lift) (:init {before}) (:observations {before}))")
    with pytest.raises(InputError, match="may leave atoms out"):
        read_traces(path, signature)
    path.write_text(forms[2].replace("(not (free east))", ""))
    with pytest.raises(InputError, match=r"line 2: \(free east\) is observed in only one"):
        read_traces(path, signature)


def test_the_observation_of_the_outside_data_teaches_both_switches(data):
    folder = data / "cases" / "traces"
    on, off = learn(folder / "signature.pddl", [folder / "observation.txt"]).domain.operators
    assert set(map(str, on.effects)) == {"(lit ?l)", "(not (dark ?l))"}
    assert set(map(str, off.effects)) == {"(dark ?l)", "(not (lit ?l))"}
