"""What exists only so that programs and notebooks written for a release keep working."""
