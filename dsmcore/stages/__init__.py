"""The abstract stages, a module for each kind. A plugin subclasses one of them."""
