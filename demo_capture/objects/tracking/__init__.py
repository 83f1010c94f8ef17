"""Find what comes and goes in a video, and link that into things that rest and move."""
