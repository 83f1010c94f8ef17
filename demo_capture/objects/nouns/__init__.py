"""Call objects as a person would: by a noun, or else by their colour."""
