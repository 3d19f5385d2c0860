"""The abstract stages, a module for each kind. A plugin subclasses one of them.

`__init__.pyi` lists what the author of a stage can import from here. Each name loads on first use.
"""

from dsmcore._base.facade import lazy_names

__getattr__, __dir__, __all__ = lazy_names(__name__, __file__)
