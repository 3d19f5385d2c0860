"""How the use of a word differs between groups of documents. Start at `study.py`."""
