"""A domain, a scene and a goal in; a checked plan, or why there is none, out."""
