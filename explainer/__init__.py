"""What a run logged in; what went wrong and why, in English, out."""
