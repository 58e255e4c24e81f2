"""Runs the drivers in turn and reports on them."""
