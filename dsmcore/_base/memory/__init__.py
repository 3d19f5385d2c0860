"""Working within a budget of memory: large arrays lie in files, and their pages are let go once used."""
