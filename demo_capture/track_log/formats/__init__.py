"""A reader for each format. Each gives what its file says, in the file's own frame and units."""
