"""The smallest formula that is true of some states and false of others. The rest do not matter."""
