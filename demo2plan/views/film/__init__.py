"""Draw a run from its stored poses. No simulator is needed."""
