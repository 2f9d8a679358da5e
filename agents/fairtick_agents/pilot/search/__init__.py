"""The compiled part of the pilot."""
