"""Where the networks' weights come from: a folder of the user's, or Hugging Face, once."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from world_model.errors import InputError, SetupError
from world_model.progress import Progress, no_progress

GRAPHS = Path(__file__).parent / "graphs"
"""The networks without their weights, as `make networks` writes them."""
_FILE = "model.safetensors"


class NoWeightsError(SetupError):
    """The weights are not on this machine, and could not be downloaded."""


@dataclass(frozen=True)
class Model:
    name: str
    revision: str
    size_bytes: int
    sha256: str

    @property
    def folder_name(self) -> str:
        return self.name.partition("/")[2]


SEGMENTER = Model(
    "facebook/sam2.1-hiera-tiny",
    "de431c4043854a71d8101e17995dfe596bf101a5",
    155_908_064,
    "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
)
RECOGNISER = Model(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    812_672_320,
    "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
)
"""It is large, and is fetched only once there is something to name."""


def weights_of(model: Model, folder: Path | None = None, progress: Progress = no_progress) -> Path:
    """With a `folder`, nothing is downloaded."""
    return _from_hub(model, progress) if folder is None else _from_folder(model, folder)


def is_at_hand(model: Model, folder: Path | None = None) -> bool:
    """A `folder` that lacks it raises `InputError`."""
    return bool(_cached(model) if folder is None else _from_folder(model, folder))


def _from_folder(model: Model, folder: Path) -> Path:
    path = folder / model.folder_name / _FILE
    if not path.is_file() or path.stat().st_size != model.size_bytes:
        cause = "is cut off, or is another model's" if path.is_file() else "does not exist"
        raise InputError(
            f"{path} {cause}. Put the {_FILE} of {model.name} from Hugging Face there.", path=path
        )
    return path


def _cached(model: Model) -> Path | None:
    # The client reads this as it is imported, and would otherwise describe the machine.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(model.name, _FILE, revision=model.revision)
    is_whole = isinstance(cached, str) and Path(cached).stat().st_size == model.size_bytes
    return Path(str(cached)) if is_whole else None


def _from_hub(model: Model, progress: Progress) -> Path:
    if cached := _cached(model):
        return cached
    from huggingface_hub import (
        get_hf_file_metadata,
        hf_hub_download,
        hf_hub_url,
        try_to_load_from_cache,
    )
    from tqdm import tqdm

    is_damaged = bool(try_to_load_from_cache(model.name, _FILE, revision=model.revision))
    task = f"Downloading {model.name} from Hugging Face ({model.size_bytes / 1e6:.0f} MB, once)"

    class Relay(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float = 1) -> None:
            self.n += n
            progress(task, min(self.n / model.size_bytes, 1))

    try:
        # With no network this fails at once, where the download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(model.name, _FILE, revision=model.revision), token=False)
        progress(task, 0)
        path = hf_hub_download(
            model.name,
            _FILE,
            revision=model.revision,
            token=False,
            force_download=is_damaged,
            tqdm_class=Relay,
        )
    except Exception as error:  # The client's errors have no common base: HTTP, disk, offline.
        raise NoWeightsError(
            f"The model {model.name} is not on this machine, and could not be downloaded from "
            "Hugging Face."
        ) from error
    return _checked(model, Path(path))


def _checked(model: Model, download: Path) -> Path:
    """A proxy or a hotel's log-in page may answer in the hub's place."""
    with download.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() == model.sha256:
            return download
    download.resolve().unlink()  # The cache links to its files where it can.
    download.unlink(missing_ok=True)
    raise NoWeightsError(
        f"What was downloaded is not the model {model.name}, so it was deleted. Try again, on "
        "another network if need be."
    )
