"""The work behind the calls of `Project`."""
