"""Looking after stored models: what they are, how they differ, and checking, moving and removing them."""
