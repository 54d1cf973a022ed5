"""Reading and writing whole files, with errors that users understand."""

from __future__ import annotations

import os
import re
import stat
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING

from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats.signatures import other_format, seems_utf16
from cas_ruta.formats.sizes import check_size

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_COMPRESSION_RATIO = 200
SMALL_MEMBER_BYTES = 16_000_000  # Up to here, any ratio is harmless.
_SPACED_ZEROS = "\0[^\0]\0"  # As in UTF-16. A stray zero or a padding of them leaves a text usable.
_WRITE = os.O_WRONLY | getattr(os, "O_BINARY", 0)
_NAMELESS = getattr(os, "O_TMPFILE", 0)
_TOKEN = os.urandom(4).hex()  # Process ids repeat, between runs and between machines that share a folder.
_serials = count()


class OutputError(RutaError):
    """A result cannot be written."""


def write_atomically(path: str | os.PathLike[str], data: bytes, *, may_lapse: bool = False) -> None:
    """Afterwards the file is whole or as it was, even if the process is killed. Missing folders are made.

    Nothing is flushed to the disk: that guards only against power loss, and costs more than a small document does.
    With `may_lapse`, an earlier file may be absent for an instant, which spares the flush that ext4 adds to a rename.
    """
    target = os.fspath(path)
    try:
        try:
            mode = os.lstat(target).st_mode
            if stat.S_ISLNK(mode):
                mode, target = os.stat(target).st_mode, os.path.realpath(target)
        except FileNotFoundError:
            mode = None
        folder = target[: max(target.rfind(os.sep), target.rfind("/")) + 1]
        if mode is not None and not stat.S_ISREG(mode):  # A device or a pipe is written to, never replaced.
            _write(os.open(path, _WRITE), data)
        elif (mode is not None and not may_lapse) or not _create_unseen(folder, target, data, mode):
            _replace(folder, target, data, mode)
    except OSError as error:
        raise OutputError(f"{os.fspath(path)}: cannot be written: {error.strerror or error}") from None


def _create_unseen(folder: str, target: str, data: bytes, mode: int | None) -> bool:
    """Linux can name a file once it is whole: quicker than renaming one, and a kill leaves nothing behind."""
    if not _NAMELESS:
        return False
    try:
        descriptor = os.open(folder or ".", _WRITE | _NAMELESS, 0o666)
        try:
            _write_all(descriptor, data)
            if mode is not None:
                os.fchmod(descriptor, stat.S_IMODE(mode))
                os.unlink(target)
            # Only with a src_dir_fd does Python use linkat, which follows the link in /proc.
            os.link(f"/proc/self/fd/{descriptor}", target, src_dir_fd=descriptor)
        finally:
            os.close(descriptor)
    except OSError:
        return False
    return True


def _replace(folder: str, target: str, data: bytes, mode: int | None) -> None:
    temporary = f"{folder}.{_TOKEN}-{os.getpid()}-{next(_serials)}.part"
    flags = _WRITE | os.O_CREAT | os.O_EXCL
    try:
        try:
            descriptor = os.open(temporary, flags, 0o666)
        except FileNotFoundError:
            os.makedirs(folder, exist_ok=True)
            descriptor = os.open(temporary, flags, 0o666)
        _write(descriptor, data)
        if mode is not None:
            with suppress(OSError):  # Some file systems have no modes.
                os.chmod(temporary, stat.S_IMODE(mode))
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def _write(descriptor: int, data: bytes) -> None:
    """Closes the descriptor."""
    try:
        _write_all(descriptor, data)
    finally:
        os.close(descriptor)


def _write_all(descriptor: int, data: bytes) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, memoryview(data)[written:])


def open_archive(file: str | bytes, name: str) -> ZipFile:
    """A zip or jar, given by its path or as its content."""
    import io
    import zipfile

    try:
        return zipfile.ZipFile(io.BytesIO(file) if isinstance(file, bytes) else file)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise InputError(name, f"is not a readable zip or jar file: {error}") from None


def unpack(archive: ZipFile, member: str, name: str) -> bytes:
    """One member's content. A member that would unpack out of all proportion is refused."""
    import zipfile
    import zlib

    entry = archive.getinfo(member)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile cannot bound the others.
        raise InputError(name, "is packed with a method other than deflate; unpack it first")
    check_size(entry.file_size, name, subject="is, once unpacked,")
    limit = max(SMALL_MEMBER_BYTES, entry.compress_size * MAX_COMPRESSION_RATIO)
    if entry.file_size > limit:
        raise InputError(
            name, f"would unpack to {entry.file_size:,} bytes; the limit for it is {limit:,}. Unpack it first."
        )
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError) as error:
        raise InputError(name, f"cannot be unpacked: {error}") from None


def decode_text(data: bytes, name: str, encoding: str = "utf-8", option: str = "") -> str:
    """The text exactly as it is, byte order mark and line ends included. `option` is how users set the encoding."""
    try:
        text = data.decode(encoding)
        if "\0" not in text or not (zeros := re.search(_SPACED_ZEROS, text)):
            return text
        line, sign = text.count("\n", 0, zeros.start()) + 1, "it has zero bytes, as UTF-16 and binary files do"
    except UnicodeDecodeError as error:
        line, sign = data.count(b"\n", 0, error.start) + 1, f"byte 0x{data[error.start]:02x} at offset {error.start}"
    except (LookupError, UnicodeError):
        raise RutaError(f'"{encoding}" is not a known text encoding') from None
    if cause := other_format(data):
        raise InputError(name, cause)
    advice = f"save it as {encoding}" + f", or name its encoding with {option}" * bool(option)
    sign = "it seems to be UTF-16" if seems_utf16(data) and "16" not in encoding else sign
    raise InputError(name, f"is not {encoding} text ({sign}); {advice}", line)
