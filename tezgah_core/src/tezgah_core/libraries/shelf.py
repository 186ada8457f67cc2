"""The libraries on this machine, kept out of the hosts' skill folders, which would list every entry."""

from __future__ import annotations

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from attrs import frozen

from tezgah_core.libraries.catalog import Source
from tezgah_core.libraries.fetching import ENTRY, Fetched
from tezgah_core.sdk.codec import ShapeError, structure, unstructure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.kit import Skill
from tezgah_core.settings.files import read_text
from tezgah_core.settings.places import Places
from tezgah_core.settings.ranking import rank
from tezgah_core.workspace import frontmatter

FORMAT = 1
_INDEX = "library.json"
_FOLDER = "libraries"


@frozen
class Entry:
    """`name` is its folder's, since headers upstream repeat names. `path` starts at the library's folder."""

    name: str
    description: str
    headings: str
    path: str


@frozen
class Index:
    """`revisions` holds each repository's commit, and `digests` each file's SHA-256."""

    version: int
    revisions: dict[str, str]
    digests: dict[str, str]
    entries: tuple[Entry, ...]


@frozen
class Hit:
    library: str
    name: str
    description: str
    path: Path


def folder_of(places: Places, name: str) -> Path:
    return places.state / _FOLDER / name


def shelve(places: Places, name: str, sources: Mapping[Source, Fetched]) -> Index:
    """Replaces an earlier copy only once the new one is whole."""
    files = {
        f"{source.repository.partition('/')[2]}/{path}": content
        for source, fetched in sources.items()
        for path, content in fetched.files.items()
    }
    with tempfile.TemporaryDirectory(dir=places.private(_FOLDER), prefix=".") as scratch:
        draft = Path(scratch, "new")
        for path, content in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(content)
        index = Index(
            FORMAT,
            {source.repository: fetched.revision for source, fetched in sources.items()},
            {path: hashlib.sha256(content).hexdigest() for path, content in files.items()},
            tuple(_entry(draft, path) for path in files if path.endswith(f"/{ENTRY}")),
        )
        (draft / _INDEX).write_text(json.dumps(unstructure(index)), encoding="utf-8")
        if (target := folder_of(places, name)).exists():
            target.rename(Path(scratch, "old"))
        draft.rename(target)
    return index


def _entry(folder: Path, path: str) -> Entry:
    file = folder / path
    text = read_text(file)
    try:
        description = frontmatter.parse(text, file).text("description")
    except frontmatter.BrokenFileError:
        description = ""
    headings = " ".join(line.lstrip("# ") for line in text.split("\n") if line.startswith("#"))
    return Entry(file.parent.name, description, headings, path)


def read_index(places: Places, name: str) -> Index | None:
    path = folder_of(places, name) / _INDEX
    if not path.exists():
        return None
    try:
        return structure(json.loads(path.read_bytes()), Index)
    except (ValueError, ShapeError) as error:
        raise TezgahError(f"{path} cannot be read: {error}. Run `tezgah skills add {name}` again.") from error


def altered(places: Places, name: str, index: Index) -> list[str]:
    """The files that are missing, or are not what was fetched."""
    files = ((path, folder_of(places, name) / path) for path in index.digests)
    return [
        path
        for path, file in files
        if not file.is_file() or hashlib.sha256(file.read_bytes()).hexdigest() != index.digests[path]
    ]


def remove(places: Places, name: str) -> bool:
    if present := folder_of(places, name).exists():
        shutil.rmtree(folder_of(places, name))
    return present


def search(places: Places, names: Iterable[str], question: str, own: Iterable[Skill]) -> list[Hit]:
    """Among the entries of the named libraries, and tezgah's `own` skills."""
    found = [(Hit("tezgah", skill.name, skill.description, skill.folder / ENTRY), "") for skill in own]
    for name in names:
        index = read_index(places, name)
        for entry in index.entries if index else ():
            hit = Hit(name, entry.name, entry.description, folder_of(places, name) / entry.path)
            found.append((hit, entry.headings))
    texts = [(hit.name, hit.description, headings) for hit, headings in found]
    return [found[position][0] for position in rank(question, texts, weights=(8, 3, 1))]
