"""The runner chains the stages, and looks after what they know nothing of: files, caches and workers."""
