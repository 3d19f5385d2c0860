"""Finds the plugins, and knows what each of them offers."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from traceback import walk_stack, walk_tb
from typing import Any, TypeVar

import pluggy

from dsmcore._base.runtime import warn
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.registry import hooks
from dsmcore.stages.base import Stage, param

T = TypeVar("T")
S = TypeVar("S", bound=type[Stage])
KINDS = (
    "reader",
    "tokenizer",
    "term",
    "vocabulary",
    "context",
    "learner",
    "scaler",
    "reducer",
    "metric",
    "task",
)
_UNCLAIMED_PARAMETER = type(param(None, ""))


class Origin:
    """The installed plugin that offers something. `entry` is None for a class registered by hand."""

    def __init__(self, entry: EntryPoint | None) -> None:
        self.entry = entry
        self.package = entry.module.partition(".")[0] if entry else None

    @cached_property
    def release(self) -> str:
        """The distribution's name and version."""
        distribution = self.entry and self.entry.dist
        return f"{distribution.name} {distribution.version}" if distribution else "unpackaged"

    @property
    def is_built_in(self) -> bool:
        return self.release.startswith("dsmcore ")

    def __str__(self) -> str:
        return f"{self.entry.name!r} ({self.release})" if self.entry else self.release

    def identity(self, stage: type) -> dict[str, str]:
        """What a stage adds to its key. A built-in adds nothing, as each change raises its version."""
        if self.is_built_in:
            return {}
        if not self._is_being_written:
            return {"release": self.release}
        from dsmcore.registry.fingerprint import fingerprint

        return {"release": self.release, "source": fingerprint(stage)}

    @property
    def _is_being_written(self) -> bool:
        """Whether it is unpackaged or installed from a folder, so its code may change under one version."""
        installed = self.entry and self.entry.dist
        return not installed or "dir_info" in json.loads(installed.read_text("direct_url.json") or "{}")


class Registry:
    """All that the installed plugins offer. A broken one is reported in `problems`, and the rest work."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self._manager = pluggy.PluginManager("dsmcore")
        self._manager.add_hookspecs(hooks)
        self._origins: dict[object, Origin] = {}
        self._offered_by: dict[object, Origin] = {}
        self._stages: dict[str, dict[str, type[Stage]]] = {}
        self._asked: dict[str, Callable[..., Any] | None] = {}
        # The built-ins go first, so that no plugin can take their names. Pluggy's own loader would
        # stop at the first failure.
        for entry in sorted(entry_points(group="dsmcore"), key=lambda e: (e.name != "builtin", e.value)):
            origin = Origin(entry)
            try:
                plugin = entry.load()
                self._manager.register(plugin, f"{entry.name} = {entry.value}")
                self._origins[plugin] = origin
                self._check_hook_names(plugin)
            except (Exception, SystemExit) as error:
                self.report(f"The plugin {origin} cannot be loaded: {type(error).__name__}: {error}")

    def stages(self, kind: str) -> Mapping[str, type[Stage]]:
        if kind not in self._stages:

            def named(stages: Iterable[type[Stage]]) -> Iterable[tuple[str, type[Stage]]]:
                return ((stage.name, stage) for stage in map(sound, stages) if stage.kind == kind)

            self._stages[kind] = self._collect(kind, "dsm_stages", named, kind=kind)
        return self._stages[kind]

    def stage(self, kind: str, name: str) -> type[Stage]:
        """The class of a stage, by its name or by `name@version`."""
        name, _, version = name.partition("@")
        known = self.stages(kind)
        if name not in known:
            hint = did_you_mean(name, known) or f" See `dsm plugins {kind}`."
            hint = " To have none, write null." if name in ("none", "no", "false", "off") else hint
            raise DsmError(" ".join([f"there is no {kind} {name!r}.{hint}", *self.problems]))
        if version and version != str(known[name].version):
            problem = f"{name}@{version} is asked for, but {name}@{known[name].version} is installed."
            changes = known[name].changes_since(int(version)) if version.isdecimal() else []
            advice = f"Write {name}@{known[name].version}, or install the release that has {name}@{version}."
            raise DsmError(" ".join([problem, *changes, advice]))
        return known[name]

    @cached_property
    def formats(self) -> Mapping[str, str]:
        """For each suffix, the first reader that claims it."""
        readers = reversed(list(self.stages("reader").items()))
        return {suffix: name for name, reader in readers for suffix in getattr(reader, "suffixes", ())}

    @cached_property
    def presets(self) -> Mapping[str, Path]:
        return self._collect("preset", "dsm_presets", lambda presets: presets.items())

    @cached_property
    def queries(self) -> Mapping[str, Callable[..., Any]]:
        """Every query, which imports them all."""
        return self._queries(None)

    @property
    def has_third_party_queries(self) -> bool:
        """Whether any plugin but the built-ins has the hook for queries. No query is imported to tell."""
        hooked = self._manager.hook.dsm_queries.get_hookimpls()
        return any(not self._origins[each.plugin].is_built_in for each in hooked)

    def query(self, name: str) -> Callable[..., Any] | None:
        """The query of this name, or None. Plugins are told the name, so they need import no other."""
        if "queries" in vars(self):
            return self.queries.get(name)
        if name not in self._asked:
            self._asked[name] = self._queries(name).get(name)
        return self._asked[name]

    def _queries(self, name: str | None) -> Mapping[str, Callable[..., Any]]:
        return self._collect("query", "dsm_queries", lambda qs: ((q.__name__, q) for q in qs), name=name)

    def examples(self, folder: Path) -> list[Stage | tuple[Stage, Path]]:
        answers = self._ask("dsm_examples", lambda examples: examples, {"folder": folder})
        return [example for _, examples in answers for example in examples]

    def add(self, stage: S) -> S:
        """Register a class that no package offers. Defining it anew replaces it."""
        taken = self.stages(sound(stage).kind).get(stage.name)
        if taken not in (None, stage) and (owner := self.origin(taken)).entry:
            raise DsmError(f"The {stage.kind} name {stage.name!r} is taken by {owner}. Choose another.")
        self._stages[stage.kind][stage.name] = stage
        return stage

    def origin(self, offered: Any) -> Origin:
        """The plugin that offers a class or function, else the one whose package defines it."""
        package = offered.__module__.partition(".")[0]
        defining = (origin for origin in self._origins.values() if origin.package == package)
        return self._offered_by.get(offered) or next(defining, Origin(None))

    @contextmanager
    def naming_missing_dependencies(self) -> Iterator[None]:
        """Turn an import that fails while a plugin computes into an error that names the plugin."""
        try:
            yield
        except ImportError as error:
            modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
            packages = {module.partition(".")[0] for module in modules}
            for origin in self._origins.values():
                if origin.package in packages and not origin.is_built_in:
                    raise DsmError(f"The plugin {origin} cannot import what it needs: {error}") from error
            raise

    def _check_hook_names(self, plugin: object) -> None:
        """Report a hook that is misspelled or not marked, which would otherwise do nothing in silence."""
        known, origin = [name for name in vars(hooks) if name.startswith("dsm_")], self._origins[plugin]
        marked = [caller.name for caller in self._manager.get_hookcallers(plugin) or ()]
        for name in sorted({*marked} - {*known}):
            self.report(f"The plugin {origin} has an unknown hook {name!r}.{did_you_mean(name, known)}")
        for name in sorted({*known} & {*dir(plugin)} - {*marked}):
            self.report(f"The plugin {origin} must mark {name} with @dsmcore.hookimpl.")

    def _collect(
        self, what: str, hook: str, named: Callable[[Any], Iterable[tuple[str, T]]], **arguments: object
    ) -> dict[str, T]:
        found: dict[str, T] = {}
        for origin, offers in self._ask(hook, named, arguments):
            for name, offer in offers:
                if found.setdefault(name, offer) is offer:
                    self._offered_by.setdefault(offer, origin)
                else:
                    taken = f"{self._offered_by[found[name]]} has taken that name"
                    self.report(f"The plugin {origin} offers the {what} {name!r}, but {taken}.")
        return found

    def _ask(
        self, hook: str, named: Callable[[Any], Iterable[T]], arguments: Mapping[str, object]
    ) -> Iterator[tuple[Origin, list[T]]]:
        # A call for each plugin keeps the built-ins first, and one plugin's failure from the others.
        for plugin, origin in self._origins.items():
            caller = self._manager.subset_hook_caller(hook, self._origins.keys() - {plugin})
            try:
                yield origin, [offer for answer in caller(**arguments) for offer in named(answer)]
            except (Exception, SystemExit) as error:
                self.report(f"The plugin {origin} failed in {hook}: {type(error).__name__}: {error}")

    def report(self, problem: str) -> None:
        """Warn of a plugin's fault, once."""
        if problem not in self.problems:
            self.problems.append(problem)
            warn(problem)


def sound(stage: S) -> S:
    """Return a stage class, or refuse it for a fault that would otherwise show late and obscurely."""
    if not (inspect.isclass(stage) and issubclass(stage, Stage) and getattr(stage, "kind", None) in KINDS):
        raise DsmError(f"{stage!r} is not a stage class. Subclass one of those in dsmcore.stages.")
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]*", getattr(stage, "name", "")):
        raise DsmError(f"{stage.__name__} needs a `name` of lower-case letters, digits and hyphens.")
    if inspect.isabstract(stage):
        raise DsmError(f"{stage.__name__} must define {' and '.join(sorted(stage.__abstractmethods__))}.")
    members = (member for owner in stage.__mro__ for member in vars(owner).values())
    if _UNCLAIMED_PARAMETER in map(type, members):
        raise DsmError(f"{stage.__name__} has parameters, so it needs the decorator @attrs.frozen.")
    return stage


@cache
def registry() -> Registry:
    """The registry of the installed plugins' stages, presets and queries, made once a process."""
    return Registry()


def register(stage: S) -> S:
    """Make a stage class known to specs without packaging it, as in a notebook.

    It returns the class, so it works as a decorator. Registering a name again replaces the earlier class.
    """
    if any(frame.f_code is Registry.__init__.__code__ for frame, _ in walk_stack(None)):
        name = stage.__name__
        raise DsmError(f"A packaged plugin returns {name} from dsm_stages, and does not register it.")
    return registry().add(stage)
