"""Ways to add."""
