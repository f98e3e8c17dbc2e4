"""The files inside a .tar or .tar.gz, as views of its bytes. Nothing is written to disk."""

import io
import tarfile
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import PurePosixPath

from pipeline_sim.formats.inflate import GZIP_MAGIC, inflate, peek
from pipeline_sim.formats.limits import check_files, check_unpacked
from pipeline_sim.words import Text

# What comes with a data set, in an archive or a folder, and holds no records.
_NOT_DATA = (".*", "*~", "readme*", "meta", "*.meta", "*.meta.txt", "*_label_names.txt")
_MAGIC_AT = slice(257, 262)


@dataclass
class Archive:
    size: int  # unpacked
    members: list[tuple[str, memoryview]] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)


def is_data(path: str) -> bool:
    return not any(fnmatch(PurePosixPath(path).name.lower(), pattern) for pattern in _NOT_DATA)


def is_archive(content: memoryview) -> bool:
    return b"ustar" in (content[_MAGIC_AT], peek(content, "GZIP", _MAGIC_AT.stop)[_MAGIC_AT])


def unpack(content: memoryview, room: int) -> Archive:
    notes: tuple[Text, ...] = ()
    if content[:2] == GZIP_MAGIC:
        stream = inflate(content, "GZIP", room)
        tar_bytes, notes = stream.content, stream.notes
    else:
        check_unpacked(len(content), room)
        tar_bytes = bytes(content)
    archive = Archive(len(tar_bytes), notes=list(notes))
    offset = 0
    try:
        with tarfile.open(fileobj=io.BytesIO(tar_bytes), mode="r:") as tar:
            for count, member in enumerate(tar, 1):
                check_files(count)
                offset = member.offset_data + member.size
                if member.isfile() and not member.issparse() and is_data(member.name):
                    name = member.name.removeprefix("./").encode(errors="replace").decode()
                    archive.members.append((name, memoryview(tar_bytes)[member.offset_data : offset]))
            offset = tar.offset
        # tarfile stops quietly at a bad header. A sound archive ends in a block of zeros.
        sound = tar_bytes[offset : offset + tarfile.BLOCKSIZE] == bytes(tarfile.BLOCKSIZE)
    except (tarfile.TarError, OverflowError, RecursionError):
        sound = False
    if not sound:
        archive.notes.append(
            Text("The archive breaks off at unpacked byte {offset:,}.", offset=min(offset, len(tar_bytes)))
        )
    archive.members.sort(key=lambda member: member[0])
    return archive
