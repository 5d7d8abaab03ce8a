"""What `build` and `site` run inside a lesson's kernel.

Nothing here imports nbformat. With Jupyter's packages installed that takes several seconds, and
each lesson would pay them again.
"""
