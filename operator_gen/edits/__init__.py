"""Carry a user's edits of `domain.pddl` over into the domain as it is relearned."""
