"""All the files in a folder or a zip file. They are only read, and nothing is unpacked to disk."""

import io
import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from coursetools.marking import _submissions
from coursetools.marking._submissions import MOST_BYTES, File

MOST_UNPACKED = 2_000_000_000  # bytes in the notebooks and zip files of one download
MOST_FILES = 100_000
DEPTH = 2  # a download, and a student's zip file in it
NOTEBOOKS = ("", ".ipynb", ".json", ".txt")
UTF8_NAMES = 0x800  # a flag in a zip file
# RuntimeError stands for a password, or for an unknown compression.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)
# A name that stands for the folder itself, since a student's folder may be empty.
FOLDER = "\0"


def files(source: Path) -> list[File]:
    """With paths from ``source``. A zip file in it counts as a folder, if it can be read."""
    if source.is_dir():
        return list(_in_folder(source))
    if not source.is_file():
        raise ValueError(f"{source} is not a folder or a zip file")
    if source.suffix.lower() == ".ipynb":
        raise ValueError(
            f"{source} is one notebook. Put it in a folder with the student's name, such as "
            "late/ann, and grade the folder above that: late"
        )
    try:
        found = _in_zip(source, PurePosixPath(), DEPTH, MOST_UNPACKED)
    except (*DAMAGE, ValueError) as error:
        raise ValueError(f"{source} cannot be read as a zip file: {error}") from None
    return _unwrapped(found, source.stem)


def _in_folder(folder: Path) -> Iterator[File]:
    for top in sorted(path for path in folder.iterdir() if _visible(path.name)):
        if top.is_dir():
            yield File(_path(f"{top.name}/{FOLDER}"), None)
        for file in sorted(top.rglob("*")) if top.is_dir() else [top]:
            path = _path(file.relative_to(folder).as_posix())
            if not file.is_file() or not _visible(*path.parts):
                continue
            if path.suffix.lower() == ".zip":
                yield from _opened(file, path, DEPTH, MOST_UNPACKED)
            else:
                notebook = path.suffix.lower() in NOTEBOOKS
                yield File(path, _submissions.read(file) if notebook else None)


def _opened(file: Path | io.BytesIO, path: PurePosixPath, depth: int, most: int) -> list[File]:
    """What a zip file holds, or else the file itself: one student's damage stops nobody else."""
    with suppress(*DAMAGE, ValueError):
        if found := _in_zip(file, path, depth, most):
            return found
    return [File(path, None)]


def _in_zip(file: Path | io.BytesIO, inside: PurePosixPath, depth: int, most: int) -> list[File]:
    wanted = (*NOTEBOOKS, ".zip") if depth > 1 else NOTEBOOKS
    with zipfile.ZipFile(file) as archive:
        if len(archive.infolist()) > MOST_FILES:
            raise ValueError(f"it holds more than {MOST_FILES:,} files")
        paths = {info: _member(info) for info in archive.infolist()}
        paths = {info: path for info, path in paths.items() if path.parts and _visible(*path.parts)}
        # zipfile stops at the size that a member states, so these sizes can be trusted.
        small = {info for info in paths if info.file_size <= MOST_BYTES}
        needed = {info for info in small if paths[info].suffix.lower() in wanted}
        if sum(info.file_size for info in needed) > most:
            raise ValueError(f"its notebooks and zip files unpack to more than {most:,} bytes")
        found = []
        for info, path in sorted(paths.items(), key=lambda item: item[1]):
            content = b""
            with suppress(*DAMAGE), archive.open(info) as member:
                content = member.read(info.file_size) if info in needed else b""
            if path.suffix.lower() == ".zip":
                found += _opened(io.BytesIO(content), inside / path, depth - 1, MOST_BYTES)
            else:
                found.append(File(inside / path, _submissions.parse(content)))
        return found


def _member(info: zipfile.ZipInfo) -> PurePosixPath:
    name = info.filename
    if not info.flag_bits & UTF8_NAMES:  # many programs write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    name = name.replace("\\", "/").lstrip("/")
    return _path(name + FOLDER if name.endswith("/") else name)


def _path(name: str) -> PurePosixPath:
    """macOS stores é as two characters, and the others as one."""
    return PurePosixPath(unicodedata.normalize("NFC", name))


def _visible(*parts: str) -> bool:
    """Not __MACOSX, a checkpoint, or a path that leads out with two dots."""
    return not any(part.startswith((".", "__")) for part in parts)


def _unwrapped(found: list[File], name: str) -> list[File]:
    """Without the one folder around everything, which is what compressing a folder makes."""
    tops = {file.path.parts[0] for file in found}
    inner = {file.path.parts[1] for file in found if len(file.path.parts) > 2}
    loose = any(file.cells and len(file.path.parts) <= 2 for file in found)
    if len(tops) != 1 or loose or (len(inner) < 2 and tops != {name}):
        return found
    return [File(PurePosixPath(*file.path.parts[1:]), file.cells) for file in found]
