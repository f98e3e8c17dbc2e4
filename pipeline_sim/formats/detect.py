"""Which format a file is in: by its signature, or by evidence that is hard to get by chance. The rest is refused."""

import re
from dataclasses import replace

from numpy.lib.format import MAGIC_PREFIX

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text
from pipeline_sim.formats.array_files import is_idx, open_fixed, open_idx, open_npy
from pipeline_sim.formats.cifar import open_cifar, recognised_cifar
from pipeline_sim.formats.cifar_pickle import open_cifar_pickle
from pipeline_sim.formats.encodings import encoding_of
from pipeline_sim.formats.inert_pickle import is_pickle
from pipeline_sim.formats.inflate import GZIP_MAGIC, inflate
from pipeline_sim.formats.options import Options
from pipeline_sim.formats.parquet import is_parquet, open_parquet
from pipeline_sim.formats.text_lines import looks_like_text
from pipeline_sim.formats.text_table import open_lines
from pipeline_sim.formats.tfrecord import compression_of, is_header
from pipeline_sim.formats.tfrecord_file import open_tfrecord

_AS_JPEG, _AS_CSV, _AS_NPZ = Text("Save it as JPEG."), Text("Save it as CSV."), Text("Save its arrays with np.savez.")
_UNPACK = Text("Unpack it first.")
# What people may bring, each with its signature and a way forward.
_OTHERS = {
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)": ("HEIC", _AS_JPEG),
    rb"\0...ftypavi[fs]": ("AVIF", _AS_JPEG),
    rb"\0...ftyp": ("MP4", Text("Save its frames as JPEG.")),
    rb"GIF8[79]a": ("GIF", Text("Save it as PNG.")),
    rb"II\+\0|MM\0\+": ("BigTIFF", _AS_JPEG),
    rb"%PDF-": ("PDF", Text("Save its pictures as PNG, or its text as CSV.")),
    rb"\xd0\xcf\x11\xe0": ("Office", _AS_CSV),
    rb"SQLite format 3\0": ("SQLite", _AS_CSV),
    rb"ARROW1\0\0|\xff\xff\xff\xff..\0\0\x10\0\0\0": ("Arrow", Text("Save it with to_parquet.")),
    rb"\x89HDF": ("HDF5", _AS_NPZ),
    rb"MATLAB \d\.\d MAT": ("MATLAB", _AS_NPZ),
    rb"RIFF....WAVE": ("WAV", _AS_NPZ),
    rb"BZh\d1AY&SY": ("bzip2", _UNPACK),
    rb"\xfd7zXZ": ("xz", _UNPACK),
    rb"\x28\xb5\x2f\xfd": ("Zstandard", _UNPACK),
    rb"7z\xbc\xaf": ("7z", _UNPACK),
    rb"Rar!\x1a": ("RAR", _UNPACK),
}


class UnknownRecords(InputError):
    """A binary file that can be read once its `record_bytes` is given."""


def open_records(name: str, content: memoryview, options: Options, room: int) -> DataFile:
    """Open a file of records: anything but a picture or an archive."""
    if is_header(content):
        return open_tfrecord(name, content, None, options)
    if compression := compression_of(content):
        return open_tfrecord(name, content, compression, options, room=room)
    if content[:2] != GZIP_MAGIC:
        return _open_plain(name, content, options, room)
    if _named_tfrecord(name):
        return open_tfrecord(name, content, "GZIP", options, room=room)
    stream = inflate(content, "GZIP", room)
    if stream.notes and not stream.content:
        raise InputError(stream.notes[0])
    file = _open_plain(name, memoryview(stream.content), options, room - len(stream.content))
    notes = (*stream.notes, *file.notes)
    if file.reader == "text":
        notes += (Text("It is shown unpacked. TextLineReader can't read GZIP, though TextLineDataset can."),)
    return replace(file, notes=notes, size=len(stream.content) + file.size, compression="GZIP")


def _open_plain(name: str, content: memoryview, options: Options, room: int) -> DataFile:
    if bytes(content[: len(MAGIC_PREFIX)]) == MAGIC_PREFIX:
        return open_npy(name, content, options)
    if is_idx(content):
        return open_idx(name, content, options)
    if is_parquet(content):
        return open_parquet(name, content, options, room)
    if is_pickle(content):
        return open_cifar_pickle(name, content)
    for signature, (kind, advice) in _OTHERS.items():
        if re.match(signature, content, re.DOTALL):
            raise InputError(Text("{kind} files can't be read. {advice}", kind=kind, advice=advice))
    encoding = encoding_of(content)
    # Bright pixels pass for text in a one-byte encoding. And every TFRecord header has zeros, however short it is cut.
    named_binary = name.lower().removesuffix(".gz").endswith((".bin", ".raw"))
    is_text = looks_like_text(content, encoding) and not (_named_tfrecord(name) and 0 in content[:8])
    if is_text and not (named_binary and content):
        return open_lines(name, content, options, options.encoding or encoding)
    if _named_tfrecord(name):
        return open_tfrecord(name, content, None, options)
    if cifar := recognised_cifar(content):
        return open_cifar(name, content, cifar)
    if options.record_bytes:
        return open_fixed(name, content, options)
    raise UnknownRecords(
        Text(
            "It isn't text, CIFAR or any other known format. If its {size:,} bytes are records of one size, "
            "give record_bytes and the shape.",
            size=len(content),
        )
    )


def _named_tfrecord(name: str) -> bool:
    """A name only settles what damage has left open."""
    name = name.lower().rpartition("/")[2]
    return ".tfrec" in name or name.endswith((".record", ".records"))
