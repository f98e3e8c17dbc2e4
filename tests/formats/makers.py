"""Small files of each format, made in memory."""

import io
import tarfile
import zipfile

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from PIL import Image

from pipeline_sim.core.paths import SAMPLE_DATA
from pipeline_sim.formats.features import pack_example
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.formats.options import Options
from pipeline_sim.formats.tfrecord import frame

CIFAR10_BYTES = (SAMPLE_DATA / "cifar10_sample.bin").read_bytes()
CIFAR100_BYTES = (SAMPLE_DATA / "cifar100_sample.bin").read_bytes()
PLANES = np.frombuffer(CIFAR10_BYTES, np.uint8).reshape(20, 3073)[:, 1:].reshape(20, 3, 32, 32)
PHOTOS = PLANES.transpose(0, 2, 3, 1)
DIGITS = np.pad(PHOTOS[:, :20, :20, 0], ((0, 0), (4, 4), (4, 4)))  # black at the edges, as MNIST is


def upload(content, name="upload", **options):
    """Open one file that must be readable."""
    opened = open_uploads([(name, content)], Options(**options))
    assert list(map(str, opened.problems)) == []
    (file,) = opened.files
    return file


def refusal(content, name="upload"):
    """Return why one file can't be read."""
    opened = open_uploads([(name, content)])
    assert opened.files == ()
    (problem,) = opened.problems
    return str(problem)


def notes(file):
    return " ".join(map(str, file.notes))


def tfrecord(*examples):
    return b"".join(frame(pack_example(features)) for features in examples)


def tar(members, mode="w:gz"):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode=mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return output.getvalue()


def written(write, *arguments, **options):
    output = io.BytesIO()
    write(output, *arguments, **options)
    return output.getvalue()


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def npy(array):
    return written(np.save, array)


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.astype(np.uint8).tobytes()


def parquet(**columns):
    return pd.DataFrame(columns).to_parquet()


def label_names(file):
    return [file.label_name(example.label) for example in file.examples]


def pictures(file):
    return np.array([example.picture for example in file.examples])


def saved(image, kind="PNG", **options):
    output = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(output, kind, **options)
    return output.getvalue()


def flipped(content, offset, bit=0):
    return content[:offset] + bytes([content[offset] ^ 1 << bit]) + content[offset + 1 :]


@st.composite
def damaged(draw, content):
    """The content after a few cuts, flipped bits and insertions."""
    for _ in range(draw(st.integers(1, 3))):
        if not content:
            break
        # Headers and trailers hold the structure, so they are hit more often than their size would have it.
        at = draw(st.one_of(st.integers(-200, 200), st.integers(0, len(content)))) % len(content)
        match draw(st.sampled_from(["flip", "cut", "splice"])):
            case "flip":
                content = flipped(content, at, draw(st.integers(0, 7)))
            case "cut":
                content = content[:at]
            case "splice":
                content = content[:at] + draw(st.binary(max_size=6)) + content[at + draw(st.integers(0, 6)) :]
    return content
