"""The fast path, for tasks in which objects only go from one place to another."""
