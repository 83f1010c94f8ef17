"""Why a task has no plan, and what would give it one."""
