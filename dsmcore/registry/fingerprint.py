"""A digest of what an unreleased stage would compute, so that no edit is answered from the cache.

Source files alone cannot tell. A notebook has none, a formula may use a constant from another cell, and
a file may have changed since it was imported. So the digest follows the live code to all that it names.
"""

import copyreg
import dis
import hashlib
import sys
import uuid
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

import numpy as np

_PLAIN = type(None), type(...), bool, int, float, complex, str, bytes
_CODE = "co_code", "co_consts", "co_names", "co_varnames", "co_exceptiontable"
_FRAME = "dsmcore", "dsmcore_builtin"


def fingerprint(stage: type) -> str:
    """A digest of a stage class, and of all the code and data that it refers to."""
    return _Walk(_package(stage.__module__)).digest(stage)


class _Walk:
    """Digests all that a value refers to: libraries by name, and the author's code and data by content."""

    def __init__(self, home: str) -> None:
        self._home = home
        self._inside: list[int] = []
        self._code_seen: dict[object, int] = {}

    def digest(self, value: Any) -> str:
        if id(value) in self._inside:
            return f"cycle {self._inside.index(id(value))}"
        self._inside.append(id(value))
        parts = [part if type(part) in _PLAIN else self.digest(part) for part in self._parts(value)]
        self._inside.pop()
        return hashlib.sha256(ascii((type(value).__name__, parts)).encode()).hexdigest()

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in _PLAIN:
            return [value]
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if isinstance(value, CodeType):  # Without its file and lines, which change with each run of a cell.
            return [getattr(value, name) for name in _CODE]
        if isinstance(value, ModuleType):
            return [value.__name__, self._files(value.__name__)]
        if isinstance(value, property | cached_property):
            return [value.fget if isinstance(value, property) else value.func]
        if (callable(value) and hasattr(value, "__wrapped__")) or isinstance(value, classmethod):
            return [value.__wrapped__]
        return self._data(value)

    def _data(self, value: Any) -> list[Any]:
        if type(value) in (set, frozenset):
            return sorted(map(self.digest, value))
        if type(value) in (list, tuple):
            return list(value)
        if type(value) is dict:
            return [*value, *value.values()]
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()]
        if isinstance(value, BuiltinFunctionType) and not isinstance(value.__self__, ModuleType):
            return [value.__name__, value.__self__]
        if isinstance(value, np.ufunc) and "(vectorized)" not in value.__name__:
            return [value.__name__]
        try:
            # The state that `copy` would use. Nothing is ever rebuilt from it.
            state = copyreg.dispatch_table.get(type(value), lambda v: v.__reduce_ex__(2))(value)
        except Exception:
            return [uuid.uuid4().hex]  # What cannot be seen into may have changed.
        return [list(part) if isinstance(part, Iterator) else part for part in state]

    def _definition(self, value: type | FunctionType) -> list[Any]:
        module = value.__module__ or ""
        if value in self._code_seen:
            return [self._code_seen[value]]
        self._code_seen[value] = len(self._code_seen)
        if isinstance(value, FunctionType):  # A library's wrapper may hold the author's function.
            own = self._is_own(value.__globals__.get("__name__", module))
            return self._function(value) if own else [module, value.__qualname__, _closure(value)]
        if not self._is_own(module):
            return [module, value.__qualname__]
        return [value.__bases__, _members(value), self._files(module)]

    def _function(self, function: FunctionType) -> list[Any]:
        steps = list(_instructions(function.__code__))
        names = sorted({step.argval for step in steps if step.opcode in dis.hasname})
        loaded = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        imported = sorted({step.argval for step in steps if step.opname == "IMPORT_NAME"} - {""})
        used = _picked(function.__globals__, sorted(loaded))
        modules = [*used.values(), *map(sys.modules.get, imported)]
        members = [
            _picked(vars(m), names) for m in modules if isinstance(m, ModuleType) and self._is_own(m.__name__)
        ]
        defaults = function.__defaults__, function.__kwdefaults__
        return [function.__code__, defaults, _closure(function), used, members, [*map(self._files, imported)]]

    def _is_own(self, module: str) -> bool:
        package = _package(module)
        if package == self._home:
            return True
        if package in sys.stdlib_module_names or package in _FRAME:
            return False
        return not any({"site-packages", "dist-packages"} & {*place.parts} for place in _places(package))

    def _files(self, module: str) -> list[bytes]:
        """The sources of a module's whole package, for what its functions import only when they run."""
        places = _places(_package(module)) if self._is_own(module) else []
        files = [file for place in places for file in (sorted(place.rglob("*.py")) or [place])]
        return [hashlib.sha256(file.read_bytes()).digest() for file in files if file.is_file()]


def _package(module: str) -> str:
    return module.partition(".")[0]


def _places(package: str) -> list[Path]:
    """A package's folders, or a lone module's file. A notebook or script has none."""
    try:
        spec = None if package == "__main__" else find_spec(package)
    except ValueError:  # The module was made at run time.
        spec = None
    return [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""]] if spec else []


def _members(cls: type) -> dict[str, Any]:
    """What the class's body defines, without what Python, abc and attrs add to it."""

    def is_written(name: str, member: Any) -> bool:
        if isinstance(member, FunctionType) and not name.startswith("__annotate"):  # Python 3.14 adds that.
            module = member.__globals__.get("__name__", "")
            return not (member.__code__.co_filename.startswith("<attrs") or "attr._" in module)
        return not (name.startswith(("__", "_abc_")) or isinstance(member, MemberDescriptorType))

    fields = [(field.name, field.default, field.converter) for field in getattr(cls, "__attrs_attrs__", ())]
    return {name: member for name, member in vars(cls).items() if is_written(name, member)} | {"": fields}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _picked(space: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: space[name] for name in names if name in space}


def _closure(function: FunctionType) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]
