"""A recording in; each hand's activity segments, and the symbolic states around them, out."""
