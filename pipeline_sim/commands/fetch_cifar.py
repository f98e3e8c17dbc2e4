"""`pipeline-sim fetch-cifar`: download the binary version of CIFAR-10, check it, and unpack it."""

import argparse
import hashlib
import http.client
import shlex
import signal
import sys
import tarfile
import tempfile
import urllib.error
import urllib.request
from pathlib import Path
from shutil import copyfileobj

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.formats.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, MB, check_unpacked

URL = "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz"
MD5 = "c32a1d4ab5d03f1284b67883e8d87530"
FOLDER = "cifar-10-batches-bin"
FILES = (*(f"data_batch_{number}.bin" for number in range(1, 6)), "test_batch.bin", "batches.meta.txt")
TIMEOUT_SECONDS = 30
CHUNK_BYTES = 256 * 1024
BAR_WIDTH = 30
INTERRUPTED = 130


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path("data"), metavar="DIR", help="default: data")
    parser.add_argument("--url", default=URL, help="a mirror of the archive")
    parser.add_argument("--md5", default=MD5, help="the checksum that the archive must have")


def execute(options: argparse.Namespace) -> None:
    if not options.url.startswith(("https://", "http://")):
        raise InputError(f"--url must start with https:// or http://, not {quoted(options.url)}.")
    target = options.folder / FOLDER
    if all((target / name).is_file() for name in FILES):
        print(f"CIFAR-10 is already in {target}.")
    elif target.exists():
        raise InputError(f"{target} exists, but lacks some of the files. Move it away, or name another folder.")
    else:
        # Being told to stop is handled as Ctrl-C is, so that the half-written files are removed then too.
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            _fetch(options.url, options.md5.lower(), target)
        except KeyboardInterrupt:
            print("Stopped. Nothing was kept.", file=sys.stderr)
            raise SystemExit(INTERRUPTED) from None
        finally:
            signal.signal(signal.SIGTERM, previous)
        print(f"CIFAR-10 is in {target}.")
    print(f"To use it: pipeline-sim serve --data {shlex.quote(str(options.folder))}")


def _fetch(url: str, md5: str, target: Path) -> None:
    """Work in a hidden folder beside the target, so that one rename makes the finished set appear."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fetch-", dir=target.parent) as scratch:
            archive, unpacked = Path(scratch, "archive.tar.gz"), Path(scratch, FOLDER)
            if (found := _download(url, archive)) != md5:
                raise InputError(f"The download's MD5 checksum is {found}, not {md5}. Nothing was kept.")
            _unpack(archive, unpacked)
            unpacked.rename(target)
    except OSError as error:
        raise InputError(f"{target.parent} can't be written to: {error.strerror}.") from None


def _download(url: str, path: Path) -> str:
    """Save a URL, and return the MD5 of what came."""
    digest = hashlib.md5(usedforsecurity=False)
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response, path.open("wb") as file:
            total, shown = response.length or 0, ""
            try:
                while chunk := response.read1(CHUNK_BYTES):
                    digest.update(chunk)
                    file.write(chunk)
                    if max(total, file.tell()) > MAX_FILE_BYTES:
                        raise ValueError(f"it is larger than the limit of {MAX_FILE_BYTES // MB} MB")
                    if (bar := _progress_bar(file.tell(), total)) != shown:
                        print(f"\r{bar}", end="", file=sys.stderr, flush=True)
                        shown = bar
            finally:
                print(file=sys.stderr)
            if file.tell() < total:
                raise ValueError(f"it broke off after {file.tell():,} of {total:,} bytes")
    except (OSError, ValueError, http.client.HTTPException) as error:
        reason = error.reason if type(error) is urllib.error.URLError else error
        raise InputError(f"{url} can't be downloaded: {reason}. Nothing was kept.") from None
    return digest.hexdigest()


def _progress_bar(done: int, total: int) -> str:
    if not total:
        return f"{done // 10**6} MB"
    return f"[{'#' * (BAR_WIDTH * done // total):<{BAR_WIDTH}}] {100 * done // total:3}% of {total / 10**6:.0f} MB"


def _unpack(archive: Path, folder: Path) -> None:
    """Write only the expected files, under our own names: no path in the archive is trusted."""
    wanted = {f"{FOLDER}/{name}": folder / name for name in FILES}
    folder.mkdir()
    try:
        with tarfile.open(archive, "r|gz") as tar:
            for member in tar:
                check_unpacked(member.offset_data + member.size, MAX_UNPACKED_BYTES)
                if member.name in wanted and member.isfile() and (content := tar.extractfile(member)):
                    with wanted.pop(member.name).open("wb") as file:
                        copyfileobj(content, file)
    except tarfile.TarError as error:
        raise InputError(f"The download isn't a sound .tar.gz archive: {error}. Nothing was kept.") from None
    if wanted:
        raise InputError(f"The archive lacks {next(iter(wanted))}. Nothing was kept.")
