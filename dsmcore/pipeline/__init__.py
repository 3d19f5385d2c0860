"""From a spec to a stored model: plan the steps, then run those that the store lacks."""
