"""Trying many settings of one spec, and finding the one that suits a task."""
