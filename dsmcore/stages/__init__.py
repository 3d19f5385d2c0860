"""The abstract stages, a module for each kind. A plugin subclasses one of them.

`__init__.pyi` lists what the author of a stage can import from here. Each name loads on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
