"""The line that Fast Downward's translator complains of but omits."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from planner.lint.files import WORD, PddlFile, PddlTask
from world_model.errors import InputError
from world_model.logic import OBJECT
from world_model.pddl.sexpr import Expression, LineError, parse

_LANDMARK = re.compile(
    r"Parsing (?:action '(?P<action>[^']*)'|(?P<section>requirements|types|constants|predicates"
    r"|functions|objects|goal|metric|parameters|precondition|effect|derived)\b)"
)
_TYPE_USE = re.compile(r"\s-\s+([^\s()]+)")
_JOINED_DASH = re.compile(r"(?<![^\s(])(\??\w[\w-]{0,99}(?:-[ \t]+|[ \t]+-))(\w[\w-]*)")
_CAUSES = {
    "Undefined predicate": "the predicate `{}` is not declared in `(:predicates ...)`.",
    "Expected logical operator": "`{}` is no declared predicate, nor `and`, `or`, `not` or such.",
    "Undefined object": "`{}` is not among the objects or constants.",
    "Undefined variable": "`{}` is not among the parameters.",
    "Fractional numbers": "the cost {} is a fraction as written. Use whole numbers, with no point.",
}


def located(output: str, task: PddlTask) -> InputError:
    return next(syntax_errors(task), None) or _from_complaint(output, task)


def syntax_errors(task: PddlTask) -> Iterator[InputError]:
    """What the translator crashes on, misreports or, with a misspelt type, takes for no plan."""
    for file, kind in ((task.domain, "domain"), (task.problem, "problem")):
        if foreign := re.search(r"[^\t-\r -~]", file.text):
            cause = f"{foreign[0]!r} is not ASCII. Outside comments, use plain letters, as UTF-8."
            yield file.fault(foreign.start(), cause)
        try:
            match parse(file.text):
                case [["define", [word, *_], *_]] if word == kind:
                    pass
                case [["define", [first, *_], *_], ["define", [second, *_], *_] as other, *_]:
                    assert isinstance(other, Expression)
                    raise LineError(
                        other.line,
                        f"a {second} follows the {first}. Put each in a file of its own.",
                    )
                case [["define", [word, *_], *_], Expression() as stray, *_] if word == kind:
                    raise LineError(stray.line, f"the {kind} has ended. Look for an extra `)`.")
                case _:
                    order = "Give the domain first and then the problem."
                    yield file.fault(0, f"expected one `(define ({kind} NAME) ...)`. {order}")
        except LineError as error:
            yield error.within(file.path)
    declared = re.search(r"\(\s*:types([^)]*)", task.domain.text)
    types = {OBJECT, "number", *(declared[1].split() if declared else ())}
    for file in (task.domain, task.problem):
        for joined in _JOINED_DASH.finditer(file.text):
            if joined[2] in types:
                name = joined[1].rstrip("- \t")
                cause = (
                    f"a space is missing in `{joined[0].strip()}`. A type follows a dash with a "
                    f"space on each side, as in `{name} - {joined[2]}`."
                )
                yield file.fault(joined.start(), cause)
        for use in _TYPE_USE.finditer(file.text):
            if use[1] not in types:
                hint = "".join(f" Did you mean {n}?" for n in get_close_matches(use[1], types, 1))
                yield file.fault(use.start(1), f"the type {use[1]} is not in `(:types ...)`.{hint}")


def _from_complaint(output: str, task: PddlTask) -> InputError:
    complaint = output.rpartition("Parsing...")[2].strip()
    if twice := re.search(r"duplicate objects: ([^\s,]+)", complaint):
        file = task.problem if twice[1] in re.findall(WORD, task.problem.text) else task.domain
        cause = f"{twice[1]} is declared twice among the constants and objects. Keep one."
        return file.fault(file.find(twice[1], file.find(":objects")), cause)
    if "does not match the name" in complaint:
        return task.problem.fault(task.problem.find(":domain"), complaint.splitlines()[-1])
    lines = [line for line in complaint.splitlines() if not line.startswith("Warning")] or [""]
    if "not stratifiable" in complaint:
        cause = "a derived predicate depends on its own negation, so it has no definite value."
        return task.domain.fault(task.domain.find(":derived"), cause)
    if not re.match("Parsing (domain|problem)", lines[0]):
        files = f"{task.domain.path} with {task.problem.path}"
        return InputError(f"Fast Downward cannot use {files}: {lines[-1]}")

    file = task.problem if lines[0].startswith("Parsing problem") else task.domain
    said = [line for line in lines[1:] if not line.startswith("\t->")]
    item = next((line[5:] for line in said if line.startswith("Got: ")), "")
    position = _scope(file, "\n".join(line for line in lines if line not in said))
    if unknown := re.search(r"Invalid requirement\. Got: (\S+)", complaint):
        cause = f"{unknown[1]} is not classical planning, or is misspelt."
        return file.fault(file.find(unknown[1], position), cause)
    known = next((text for start, text in _CAUSES.items() if said[0].startswith(start)), None)
    cause = known.format(item) if known else " ".join(said)[:400]
    return file.fault(file.find(item, position), cause)


def _scope(file: PddlFile, trail: str) -> int:
    """Where the part begins that the translator was parsing."""
    position = 0
    for landmark in _LANDMARK.finditer(trail):
        words = f":action {landmark['action']}" if landmark["action"] else f":{landmark['section']}"
        position = file.find(words, position)
    if (numbered := re.search(r"#(\d+) in init block", trail)) and file.sections(":init"):
        init = file.sections(":init")[0]
        fact = init[min(int(numbered[1]), len(init) - 1)]
        line = (fact if isinstance(fact, Expression) else init).line
        position = sum(map(len, file.text.splitlines(keepends=True)[: line - 1]))
    return position
