"""Observations in, typed and costed operators out. No action is written down in here."""
