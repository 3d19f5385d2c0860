"""`dsm repl`: the command line's commands, on a model that stays open."""
