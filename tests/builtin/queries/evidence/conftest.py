from support.letters import letters  # noqa: F401
