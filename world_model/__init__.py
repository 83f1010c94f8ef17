"""What every stage shares: vocabulary, operators, scenes, recordings, PDDL and errors."""
