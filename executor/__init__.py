"""A plan in; a monitored run of a TIAGo-like robot in PyBullet, out. Also physics trials."""
