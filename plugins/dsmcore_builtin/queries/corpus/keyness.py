from dsmcore_builtin.shared.keyness import *  # noqa: F403
