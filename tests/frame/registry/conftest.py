from support.plugins import fresh_registry, install, text  # noqa: F401
