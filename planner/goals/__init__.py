"""Scenes and goals as people type them: their words, their grammar and their meaning."""
