"""Published test sets, fetched by name and kept."""

import logging
import os
from pathlib import Path
from urllib.parse import urlsplit

from attrs import frozen

from dsmcore._base.runtime import observer
from dsmcore.errors import DsmError


@frozen
class Dataset:
    """A published test set that a task lists in `datasets`, so that users can ask for it by name."""

    url: str
    """Where the file is published."""
    sha256: str
    """The SHA-256 of its bytes, in hexadecimal."""
    credit: str
    """Whom to cite for it."""

    @property
    def address(self) -> str:
        """The URL, on the host that `DSM_MIRROR` names if it is set."""
        mirror = os.environ.get("DSM_MIRROR")
        return mirror.rstrip("/") + urlsplit(self.url).path if mirror else self.url

    def fetch(self) -> Path:
        """The file in `DSM_CACHE` or the user's cache folder. It is downloaded unless it is there, intact."""
        import pooch

        folder = Path(os.environ.get("DSM_CACHE") or pooch.os_cache("dsmcore")).expanduser()
        name = f"{self.sha256[:12]}-{self.url.rpartition('/')[2]}"
        if not (folder / name).exists():
            observer().noted(f"Downloading {self.address}")
        pooch.get_logger().setLevel(logging.WARNING)
        try:
            return Path(pooch.retrieve(self.address, f"sha256:{self.sha256}", name, folder))
        except ValueError as error:
            problem = "is not the published file: its SHA-256 differs, so it was not kept"
            raise DsmError(f"{self.address} {problem}.") from error
        except OSError as error:
            advice = "Get the file another way, and give its path in place of the name."
            raise DsmError(f"Cannot download {self.address} to {folder}: {error}\n{advice}") from error
