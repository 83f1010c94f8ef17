"""Observations or traces in; typed and costed operators out. No action is written in here."""
