"""Track logs from VR, motion capture or tags, in any frame and unit."""
