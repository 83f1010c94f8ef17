"""Check conditions, effects and facts against what a domain declares."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from world_model.logic import EQUALS, OBJECT
from world_model.pddl.declarations import Declarations, reachable, unknown
from world_model.pddl.findings import LineError, hint
from world_model.pddl.sexpr import Expression, Item, Types, Word

Scope = Mapping[str, Types]
"""The objects and variables that may be named, with their types."""

QUANTIFIERS = ("forall", "exists")
CONNECTIVES = ("and", "or", "not", "imply", "when", *QUANTIFIERS)
_OPERANDS = {"not": 1, "imply": 2, "when": 2, "forall": 2, "exists": 2}


def atoms_in(formula: Expression, positive: bool = True) -> Iterator[tuple[Expression, bool]]:
    """Each atom of a formula, with its polarity. Of a `when`, only the effects count."""
    if formula.head not in CONNECTIVES:
        yield formula, positive
        return
    for number, part in enumerate(formula.parts[formula.head in ("when", *QUANTIFIERS) :]):
        yield from atoms_in(
            part, positive != ((formula.head, number) in (("not", 0), ("imply", 0)))
        )


class Formulas:
    def __init__(self, domain: Declarations) -> None:
        self._domain, self._fits = domain, cache(self._find_fit)

    def condition(self, formula: Expression, scope: Scope) -> None:
        if formula.head in QUANTIFIERS:
            variables, body = operands(formula)
            self.condition(body, {**scope, **dict(self._domain.typed(variables, "?"))})
        elif formula.head in CONNECTIVES and formula.head != "when":
            for part in operands(formula):
                self.condition(part, scope)
        else:
            self.atom(formula, scope)

    def effect(self, effect: Expression, scope: Scope, *, is_conditional: bool = False) -> None:
        word = effect.head
        if word == "and":
            for part in operands(effect):
                self.effect(part, scope, is_conditional=is_conditional)
        elif word in ("forall", "when"):
            first, body = operands(effect)
            if word == "when":
                self.condition(first, scope)
            own: Scope = dict(self._domain.typed(first, "?")) if word == "forall" else {}
            self.effect(body, {**scope, **own}, is_conditional=True)
        elif word == "increase":
            if effect[1:2] != [["total-cost"]]:
                cause = "only `(total-cost)` can be increased: :fluents is not classical planning."
                raise LineError(effect.line, cause)
            if is_conditional:
                cause = "a cost cannot stand in `when` or `forall`. Write an action for each case."
                raise LineError(effect.line, cause)
            self.amount(effect, scope)
        elif word in ("or", "imply", "exists", EQUALS):
            cause = f"an effect cannot use `{word}`. Write an action for each outcome."
            raise LineError(effect.line, cause)
        else:
            self.literal(effect, scope)

    def literal(self, literal: Expression, scope: Scope) -> Expression:
        """Check a literal that an effect or the initial state sets, and return its atom."""
        atom = operands(literal)[0] if literal.head == "not" else literal
        if atom.head in self._domain.derived:
            cause = f"`{atom.head}` is derived, so nothing can set it. Set what it follows from."
            raise LineError(atom.line, cause)
        self.atom(atom, scope)
        return atom

    def amount(self, assignment: Expression, scope: Scope) -> None:
        """Check the amount of an `increase`, or of an `=` in the initial state."""
        if len(assignment) != 3:
            raise LineError(assignment.line, f"`{assignment.head}` takes a function and a number.")
        amount = assignment[2]
        if isinstance(amount, Expression):
            if not amount.head[:1].isalpha() or amount.parts or assignment.head == EQUALS:
                raise LineError(amount.line, f"the cost {amount} must be a number or one function.")
            for term in amount[1:]:
                self._types_of(term, scope)
        elif re.fullmatch(r"\d*[.,/]\d*", amount):
            cause = f"the cost {amount} is a fraction as written. Use whole numbers, with no point."
            raise LineError(amount.line, cause)
        elif not (amount.isdigit() or (amount[0].isalpha() and assignment.head != EQUALS)):
            raise LineError(amount.line, f"the cost {amount} must be a whole number, 0 or more.")

    def atom(self, atom: Expression, scope: Scope) -> None:
        word, terms, predicates = atom.head, atom[1:], self._domain.predicates
        if word != EQUALS and word not in predicates:
            cause = f"`{word or atom}` is no declared predicate, nor a word that can stand here."
            raise unknown(atom.line, word, cause + hint(word, predicates))
        places = [types for _, types in predicates.get(word, [("", (OBJECT,))] * 2)]
        given = [self._types_of(term, scope) for term in terms]
        if len(terms) != len(places):
            raise LineError(atom.line, f"{atom} does not fit `{word}`, of arity {len(places)}.")
        for term, types, wanted in zip(terms, given, places, strict=True):
            if not self._fits(types, wanted, term[0] == "?"):
                self._domain.findings.doubt(
                    atom.line,
                    f"in {atom}, {term} is of type {' or '.join(types)}, but that place is for "
                    f"{' or '.join(wanted)}. Check its type and the order of the arguments.",
                )
                return

    def _types_of(self, term: Item, scope: Scope) -> Types:
        if isinstance(term, Expression):
            cause = f"expected an object, not {term}. Times and numbers are not classical planning."
            raise LineError(term.line, cause)
        if term not in scope:
            among = "parameters" if term[0] == "?" else "objects or constants"
            raise LineError(term.line, f"`{term}` is not among the {among}.{hint(term, scope)}")
        return scope[term]

    def _find_fit(self, given: Types, wanted: Types, is_variable: bool) -> bool:
        """A variable of a wider type fits, since some of its values do."""
        return any(
            place in (OBJECT, kind, *reachable(kind, self._domain.parents))
            or (is_variable and kind in (OBJECT, *reachable(place, self._domain.parents)))
            for kind in given
            for place in wanted
        )


def operands(formula: Expression) -> list[Expression]:
    for item in formula[1:]:
        if isinstance(item, Word):
            raise LineError(item.line, f"`{item}` needs brackets around it.{hint(item, ())}")
    if len(formula) - 1 != (count := _OPERANDS.get(formula.head, len(formula) - 1)):
        cause = f"`{formula.head}` takes {count} in brackets, not {len(formula) - 1}."
        raise LineError(formula.line, cause)
    return formula.parts
