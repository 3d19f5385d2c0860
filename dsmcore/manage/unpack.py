"""Adding a pack's model to a store. Nothing in a pack is trusted, and nothing shows until all is checked."""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from dsmcore._base.runtime import observer, tracked
from dsmcore.errors import InputError, StoreError
from dsmcore.manage.pack import INDEX, copy
from dsmcore.manage.packed_inputs import inside, unpacked_paths
from dsmcore.manage.sharing import relocated, short_paths
from dsmcore.model import Model, load
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.summary import Bytes
from dsmcore.store.codecs import ROLE_KINDS
from dsmcore.store.contents import check_contents
from dsmcore.store.files import DamageError, move_into_place, reading, sync
from dsmcore.store.names import check_name, check_tag, check_version
from dsmcore.store.objects import KEY, MANIFEST, StoredObject, checked_manifest
from dsmcore.store.store import Store, StoreLike, check_format

MAX_GIGABYTES = 20.0
MAX_INDEX_BYTES = 200_000_000


def unpack(
    file: str | os.PathLike[str],
    *,
    store: StoreLike = None,
    name: str | None = None,
    max_gigabytes: float = MAX_GIGABYTES,
) -> Model:
    """Add the model in a pack to the store, as the next version of its own name or of `name`.

    The model is returned. A pack that is damaged, or unpacks to more than `max_gigabytes`, is refused.
    """
    path, opened = Path(file).expanduser(), Store(store)
    with _opened(path) as archive:
        pack = _Pack(archive, path, int(max(0, max_gigabytes) * 1e9))
        name, model_id = name or pack.index["name"], pack.version["id"]
        check_name(name)
        opened.create()
        with opened.drafts.claim(pack.objects):
            _install(pack, opened)
            spec = _local_spec(pack, opened, name)
            number = opened.names.add(name, model_id, spec, pack.version["created"])
    taken = {tag for version in opened.names.history(name) for tag in version["tags"]}
    for tag in sorted(set(pack.version["tags"]) - taken):
        opened.names.tag(name, number, tag)
    return load(f"{name}@{number}", opened)


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except DamageError as error:
        raise InputError(path, None, f"this pack is damaged. {error.path.name}: {error.problem}.") from error
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise InputError(path, None, f"this is not a pack, or is damaged or cut short ({error}).") from error
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror}.") from error


def _install(pack: "_Pack", store: Store) -> None:
    model_id = pack.version["id"]
    observer().started("unpack")
    with ExitStack() as stack:
        drafts = {key: stack.enter_context(store.drafts.draft(key)) for key in pack.objects}
        staged = {key: pack.extract_object(key, draft) for key, draft in tracked(drafts.items(), len(drafts))}
        record = _checked_record(staged, model_id)
        if pack.index["places"]:
            sources = stack.enter_context(store.drafts.draft(model_id))
            pack.extract_sources(record["inputs"], sources)
            with store.drafts.locked(model_id):
                if (store.sources / model_id).exists():
                    store.drafts.discard(store.sources / model_id)
                move_into_place(sources, store.sources / model_id)
        for key, draft in drafts.items():
            with store.drafts.locked(key):
                if key in store.objects and store.objects.damage(key):
                    store.objects.remove(key)
                if key not in store.objects:
                    move_into_place(draft, store.objects.path(key))
    observer().finished("unpack")


def _local_spec(pack: "_Pack", store: Store, name: str) -> Any:
    """A store that has the model already knows where the files lie that the pack only names."""
    model_id = pack.version["id"]
    spec, histories = pack.spec(store.sources / model_id), store.names.histories([])
    for owner in sorted(histories, key=lambda owner: owner != name):
        for version in reversed(histories[owner]):
            if version["id"] == model_id:
                known = StoredModel(store, owner, version)
                if not pack.index["places"]:
                    return known.spec
                return relocated(spec, {short: path for path, short in short_paths(known).items()})
    return spec


def _checked_record(staged: Mapping[str, StoredObject], model_id: str) -> Mapping[str, Any]:
    """The pack must hold the model's vectors, and no object that is not the model's own."""
    with reading(Path(INDEX)):
        record: Mapping[str, Any] = staged[model_id].value("model")
        kinds = {key: ROLE_KINDS[role] for role, keys in record["roles"].items() for key in keys}
        for key in {*staged, *record["roles"]["space"]} - {model_id}:
            if key not in staged or staged[key].manifest["kind"] != kinds.get(key):
                raise ValueError(f"the object {key[:12]} is missing, or is no part of this model")
    return record


class _Pack:
    """Members are asked for by name, so a name in the archive never becomes a path."""

    def __init__(self, archive: ZipFile, path: Path, limit: int) -> None:
        self.archive, self.path, self.limit, self.room = archive, path, limit, limit
        entries = archive.infolist()
        self._take_room(sum(entry.file_size for entry in entries), only_look=True)
        with reading(Path(INDEX)):
            if any(e.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or e.flag_bits & 1 for e in entries):
                raise ValueError("the archive is encrypted, or compressed in a way that packs never are")
            self.index = json.loads(self._small(INDEX))
            check_format(self.index, f"The pack {path}")
            self.version, self.objects = self.index["version"], self.index["objects"]
            self._check_index()

    def _check_index(self) -> None:
        check_version(self.version)
        check_name(self.index["name"])
        for tag in self.version["tags"]:
            check_tag(tag)
        if not all(map(KEY.fullmatch, self.objects)):
            raise ValueError("it lists something that is not an object")
        spec = self.spec(Path("sources"))
        if not (isinstance(spec["metric"]["type"], str) and isinstance(spec["corpus"], dict)):
            raise ValueError("its spec is not whole")

    def spec(self, sources: Path) -> Any:
        """The spec, pointing at the copies of its files if the pack has them."""
        places = {old: str(inside(sources, new)) for old, new in self.index["places"].items()}
        return relocated(self.version["spec"], places)

    def extract_object(self, key: str, folder: Path) -> StoredObject:
        with reading(Path(MANIFEST)):
            files = checked_manifest(self._small(f"objects/{key}/{MANIFEST}"), key)["files"]
        folder.mkdir()
        for name, about in files.items():
            self._extract(f"objects/{key}/{name}", folder / name, about["sha256"])
        self._extract(f"objects/{key}/{MANIFEST}", folder / MANIFEST)
        stored = StoredObject(folder, key)
        check_contents(stored)
        return stored

    def extract_sources(self, inputs: list[Mapping[str, Any]], folder: Path) -> None:
        folder.mkdir()
        for path, file in unpacked_paths(inputs, folder).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._extract(f"sources/{file['sha256']}", path, file["sha256"])

    def _extract(self, member: str, path: Path, digest: str | None = None) -> None:
        self._take_room(self._size(member))
        with self.archive.open(member) as source, path.open("xb") as target:
            if copy(source, target) != digest and digest:
                raise DamageError(path, "it differs from its digest")
            sync(target)

    def _small(self, member: str) -> bytes:
        if self._size(member) > MAX_INDEX_BYTES:
            raise ValueError(f"it is larger than {Bytes(MAX_INDEX_BYTES)}")
        with self.archive.open(member) as file:
            return file.read(MAX_INDEX_BYTES)

    def _size(self, member: str) -> int:
        """`zipfile` never gives more bytes than an entry states."""
        with suppress(KeyError):
            return self.archive.getinfo(member).file_size
        raise DamageError(Path(member), "it is missing")

    def _take_room(self, size: int, only_look: bool = False) -> None:
        """One member may be asked for many times, so what is written is counted too."""
        if size > self.room:
            limit = f"more than the limit of {Bytes(self.limit)}"
            raise StoreError(f"{self.path} unpacks to {limit}. If you trust it, raise --max-gigabytes.")
        self.room -= 0 if only_look else size
