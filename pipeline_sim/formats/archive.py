"""The files inside a .tar, .tar.gz, .zip or .npz. Nothing is written to disk."""

import io
import re
import tarfile
import zipfile
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import PurePosixPath

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text
from pipeline_sim.formats.encodings import encoding_of
from pipeline_sim.formats.inflate import GZIP_MAGIC, inflate, peek
from pipeline_sim.formats.limits import MAX_MEMBERS, check_files, check_unpacked

# What comes with a data set, in an archive or a folder, and holds no records.
_NOT_DATA = (
    *(".*", "*~", "thumbs.db", "desktop.ini", "readme*", "licen[sc]e", "licen[sc]e.*"),
    *("meta", "*.meta", "*.meta.txt", "*_label_names.txt"),
)
_HIDDEN_FOLDER = re.compile(r"(^|/)\.[^./][^/]*/")
_MAGIC_AT = slice(257, 262)
_PASSWORD, _UTF8_NAME = 1, 0x800  # flags of a ZIP entry
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
# Documents that are ZIP archives inside, by a file that each holds.
_DOCUMENTS = {
    "[Content_Types].xml": ("Office", Text("Save it as CSV.")),
    "mimetype": ("OpenDocument", Text("Save it as CSV.")),
    "data.pkl": ("PyTorch", Text("Save its arrays with np.savez.")),
}
Member = tuple[str, memoryview]


@dataclass
class Archive:
    size: int  # unpacked
    is_tar: bool = False
    members: list[Member] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)


def is_data(path: str) -> bool:
    return not any(fnmatch(PurePosixPath(path).name.lower(), pattern) for pattern in _NOT_DATA)


def is_archive(content: memoryview) -> bool:
    return content[:4] in _ZIP_MAGIC or b"ustar" in (
        content[_MAGIC_AT],
        peek(content, "GZIP", _MAGIC_AT.stop)[_MAGIC_AT],
    )


def unpack(content: memoryview, room: int) -> Archive:
    archive = _unzip(content, room) if content[:4] in _ZIP_MAGIC else _untar(content, room)
    # Tools keep copies in hidden folders. But a whole data set may lie under one, such as .cache.
    visible = [member for member in archive.members if not _HIDDEN_FOLDER.search(member[0])]
    archive.members = visible or archive.members
    if not archive.is_tar:  # a tar is read from end to end, and a ZIP by name
        archive.members.sort(key=lambda member: member[0])
    return archive


def _unzip(content: memoryview, room: int) -> Archive:
    try:
        zipped = zipfile.ZipFile(io.BytesIO(content))
    except Exception:  # zipfile lets through whatever a damaged field causes
        raise InputError(Text("The ZIP archive is damaged or cut short. Its list of files can't be read.")) from None
    check_files(len(zipped.filelist), MAX_MEMBERS)
    for entry in zipped.filelist:
        if document := _DOCUMENTS.get(PurePosixPath(entry.filename).name):
            raise InputError(Text("{kind} files can't be read. {advice}", kind=document[0], advice=document[1]))
    entries = [entry for entry in zipped.filelist if not entry.filename.endswith("/") and is_data(entry.filename)]
    archive = Archive(sum(entry.file_size for entry in entries))
    check_unpacked(archive.size, room)
    # Windows and macOS write names in their own encoding without saying so, and zipfile then takes them for DOS's.
    unmarked = {
        entry: entry.filename.encode("cp437", "replace") for entry in entries if not entry.flag_bits & _UTF8_NAME
    }
    encoding = encoding_of(b"\n".join(unmarked.values()))
    for entry in entries:
        name = str(unmarked[entry], encoding, "replace") if entry in unmarked else entry.filename
        # zipfile would inflate bzip2 and LZMA whole, whatever size they state.
        if entry.flag_bits & _PASSWORD or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(Text("It has a password or an unusual compression. Unpack it first."))
        try:
            with zipped.open(entry) as member:
                archive.members.append((name.replace("\\", "/"), memoryview(member.read(entry.file_size))))
        except Exception:
            archive.notes.append(Text("{name} is damaged, and is left out.", name=name))
    return archive


def _untar(content: memoryview, room: int) -> Archive:
    notes: tuple[Text, ...] = ()
    if content[:2] == GZIP_MAGIC:
        stream = inflate(content, "GZIP", room)
        tar_bytes, notes = stream.content, stream.notes
    else:
        check_unpacked(len(content), room)
        tar_bytes = bytes(content)
    archive = Archive(len(tar_bytes), is_tar=True, notes=list(notes))
    offset = 0
    try:
        with tarfile.open(fileobj=io.BytesIO(tar_bytes), mode="r:") as tar:
            for count, member in enumerate(tar, 1):
                check_files(count, MAX_MEMBERS)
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
    return archive
