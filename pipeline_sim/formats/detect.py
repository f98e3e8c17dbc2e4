"""Which format a file is in. Its content decides; its name only settles what damage has left open."""

from dataclasses import dataclass

from pipeline_sim.errors import InputError
from pipeline_sim.formats.cifar import likeliest_cifar, open_cifar
from pipeline_sim.formats.cifar_pickle import open_cifar_pickle
from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.formats.encodings import looks_like_text
from pipeline_sim.formats.inert_pickle import is_pickle
from pipeline_sim.formats.inflate import GZIP_MAGIC
from pipeline_sim.formats.picture_records import Shape
from pipeline_sim.formats.text_lines import open_text
from pipeline_sim.formats.tfrecord import compression_of, is_header
from pipeline_sim.formats.tfrecord_file import open_tfrecord
from pipeline_sim.words import Text

# Formats that people may bring by mistake, each with a signature.
_OTHERS = {
    b"PK\x03\x04": "ZIP (.zip, .xlsx, .npz)",
    b"\xd0\xcf\x11\xe0": "Office (.xls, .doc)",
    b"%PDF-": "PDF",
    b"GIF87a": "GIF",
    b"GIF89a": "GIF",
    b"\x93NUMPY": "NumPy (.npy)",
    b"\x89HDF": "HDF5",
    b"MATLAB 5.0": "MATLAB",
}


@dataclass(frozen=True)
class Options:
    skip_header_lines: int = 0
    shape: Shape | None = None  # for raw pixels in a TFRecord that states none


def open_records(name: str, content: memoryview, options: Options, room: int) -> DataFile:
    """Open a file of records: anything but a picture or an archive."""
    if is_header(content):
        return open_tfrecord(name, content, None, options.shape)
    if compression := compression_of(content):
        return open_tfrecord(name, content, compression, options.shape, room=room)
    if is_pickle(content):
        return open_cifar_pickle(name, content)
    _refuse_other_formats(bytes(content[:16]))
    cifar, labels_fit = likeliest_cifar(content)
    whole_records = len(content) % cifar.record_bytes == 0
    named_bin = name.lower().endswith(".bin")
    if named_bin and whole_records and labels_fit:
        return open_cifar(name, content, cifar)
    gzipped = content[:2] == GZIP_MAGIC
    named_tfrecord = ".tfrec" in name.lower() or name.lower().endswith((".record", ".records"))
    # Every TFRecord header has zero bytes, even one that is cut too short to be told from text.
    if not gzipped and looks_like_text(content) and not (named_tfrecord and 0 in content[:8]):
        return open_text(name, content, options.skip_header_lines)
    if named_tfrecord:
        return open_tfrecord(name, content, "GZIP" if gzipped else None, options.shape, room=room)
    if gzipped:
        raise InputError(Text("It is compressed with GZIP, but holds no TFRecord or tar archive. Unpack it first."))
    if labels_fit or whole_records or named_bin:
        return open_cifar(name, content, cifar)
    raise InputError(Text("It isn't text, a CIFAR batch or archive, a TFRecord, a PNG or a JPEG."))


def _refuse_other_formats(head: bytes) -> None:
    for signature, kind in _OTHERS.items():
        if head.startswith(signature):
            raise InputError(Text("{kind} files can't be read. Unpack it, or save it as CSV, PNG or JPEG.", kind=kind))
