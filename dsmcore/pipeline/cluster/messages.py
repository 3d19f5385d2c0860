"""Arguments and results as JSON, beside files in the store's own format."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.data.space import Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.errors import DsmError, SpecError
from dsmcore.pipeline.steps import Recipe
from dsmcore.spec.stages import make_stage
from dsmcore.spec.writing import stage_data
from dsmcore.stages.base import Stage
from dsmcore.store.codecs import decode
from dsmcore.store.files import canonical_digest, read_file
from dsmcore.store.objects import StoredObject, folder_of, write_value

_KINDS = {Corpus: "corpus", Vocabulary: "vocabulary", Space: "space"}


def packed(value: Any, folder: Path) -> Any:
    """A value as JSON. One that is in a store goes by reference, and any other is written into `folder`."""
    if isinstance(value, Stage):
        return {"stage": [value.kind, stage_data(value), _identity(value)]}
    if isinstance(value, Document):
        return {"document": [value.name, value.text, dict(value.metadata), list(value.turns)]}
    if isinstance(value, Mapping):
        return {"mapping": {key: packed(item, folder) for key, item in value.items()}}
    if isinstance(value, list | tuple):
        return [packed(item, folder) for item in value]
    for kind in (kind for known, kind in _KINDS.items() if isinstance(value, known)):
        if stored := folder_of(value):
            return {"stored": str(stored)}
        own = folder / os.urandom(8).hex()  # An attempt that was cut short may have left files too.
        return {"written": [kind, str(own), write_value(own, kind, value)]}
    return value


def unpacked(data: Any) -> Any:
    match data:
        case {"stage": [kind, parameters, identity]}:
            return _same_stage(kind, parameters, identity)
        case {"document": fields}:
            return Document(*fields)
        case {"mapping": items}:
            return {key: unpacked(item) for key, item in items.items()}
        case {"stored": folder}:
            return StoredObject(Path(folder), Path(folder).name).value()
        case {"written": [kind, folder, files]}:
            return decode(
                kind, {Path(name).stem: read_file(Path(folder, name), files[name]) for name in files}
            )
        case list():
            return list(map(unpacked, data))
    return data


def _identity(stage: Stage) -> str:
    return canonical_digest(Recipe().stage(stage))


def _same_stage(kind: str, parameters: Mapping[str, Any], identity: str) -> Any:
    what = f"the {kind} {parameters['type']!r}"
    try:
        stage = make_stage(kind, parameters)
    except SpecError as error:
        raise DsmError(f"It lacks {what}. Give every worker the same plugins and files. ({error})") from error
    if _identity(stage) != identity:
        raise DsmError(f"It has another version of {what}, or of a file or language model that this uses.")
    return stage
