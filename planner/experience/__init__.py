"""Plan for one robot, with what its own runs have taught it."""
