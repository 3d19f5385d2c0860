"""Reproducible distributional semantic models from your own text.

`__init__.pyi` lists the public names. Each loads on first use, so that a query starts quickly.
"""

from dsmcore._base.facade import lazy_names

__getattr__, __dir__, __all__ = lazy_names(__name__, __file__)
