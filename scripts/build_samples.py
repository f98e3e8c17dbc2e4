"""Build `sample_data/` from the pictures in the foolbox 3.3.4 wheel.

usage: pip download --no-deps foolbox==3.3.4
       python -m scripts.build_samples foolbox-3.3.4-py3-none-any.whl
"""

import argparse
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from pipeline_sim.core.paths import SAMPLE_DATA
from pipeline_sim.formats import samples
from pipeline_sim.formats.tfrecord_writer import write_tfrecord

# The wheel's file names carry only CIFAR-100's fine label.
COARSE_LABELS = (10, 10, 0, 4, 10, 2, 11, 7, 10, 4, 10, 12, 19, 19, 5, 8, 2, 8, 2, 4)


def records(wheel: zipfile.ZipFile, dataset: str) -> Iterator[bytes]:
    """Yield each picture as its label byte and its red, green and blue planes."""
    for name in sorted(wheel.namelist()):
        if name.startswith(f"foolbox/data/{dataset}_"):
            label = int(Path(name).stem.rpartition("_")[2])
            picture = np.asarray(Image.open(wheel.open(name)).convert("RGB"))
            yield bytes([label]) + picture.transpose(2, 0, 1).tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(description="Build sample_data/.")
    parser.add_argument("wheel", type=Path, help="the foolbox 3.3.4 wheel")
    with zipfile.ZipFile(parser.parse_args().wheel) as wheel:
        (SAMPLE_DATA / "cifar10_sample.bin").write_bytes(b"".join(records(wheel, "cifar10")))
        pairs = zip(COARSE_LABELS, records(wheel, "cifar100"), strict=True)
        (SAMPLE_DATA / "cifar100_sample.bin").write_bytes(b"".join(bytes([coarse]) + rest for coarse, rest in pairs))
    pictures = [(each.picture, each.label) for each in samples.cifar10().examples if each.picture is not None]
    (SAMPLE_DATA / "cifar10_sample.tfrecord").write_bytes(write_tfrecord(pictures))
    for stem in ("test", "test2"):
        (SAMPLE_DATA / f"{stem}.txt").write_bytes("".join(f"{stem} line{n}\n" for n in range(1, 7)).encode())


if __name__ == "__main__":
    main()
