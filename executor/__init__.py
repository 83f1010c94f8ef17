"""A plan in; a run of a TIAGo-like robot in PyBullet, judged by the final poses, out."""
