"""The `vanishing-errors` command: installing, opening and rebuilding the course."""
