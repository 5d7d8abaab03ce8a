"""The page on a user's own scores."""
