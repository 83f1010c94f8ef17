"""Track logs from VR or motion capture, in seconds and metres with z up."""
