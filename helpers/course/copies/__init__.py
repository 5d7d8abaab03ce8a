"""The copies of the course that students and instructors work in."""
