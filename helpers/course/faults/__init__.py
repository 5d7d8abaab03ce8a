"""What `build` finds wrong with a lesson, each fault with its line in the script."""
