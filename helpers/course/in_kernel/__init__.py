"""What `build` and `site` run inside a lesson's kernel.

Nothing here imports nbformat. With jsonschema 4.25 or later that takes several seconds, which each
lesson's kernel would spend again.
"""
