"""Find the line and the cause of a mistake in a user's PDDL."""
