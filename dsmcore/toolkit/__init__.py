"""All else that a plugin may use: progress, compiled loops, arrays, files, models and plotting.

`__init__.pyi` lists the names. Each loads on first use.
"""

from dsmcore._base.facade import lazy_names

__getattr__, __dir__, __all__ = lazy_names(__name__, __file__)
