"""A real server with few open files and little memory. These fail if what ui/server/internals.py uses has changed."""

import asyncio
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from copy import deepcopy

import psutil
import pytest
from streamlit.proto.Common_pb2 import FileURLs

from pipeline_sim.ui.server import internals
from scripts.browsing import ROOT, STREAMLIT, serving
from scripts.viewer import look, viewer

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on open files to lower")

FIVE_MB = bytes(3073 * 1700)
SWEEP = "/shuffle?records=2000000&epochs=3&view=sweep&b.buffer_size=2000000"  # a minute's work


@pytest.fixture(scope="module")
def server():
    flags = ("--server.maxUploadSize=6", "--server.disconnectedSessionTTL=1")
    command = ("sh", "-c", 'ulimit -Sn 64; exec "$@"', "sh", *STREAMLIT, "app.py", *flags)
    with serving(command, environment={"PIPELINE_SIM_MEMORY": "14"}) as running:
        yield running


def play(scene):
    async def in_a_room():
        async with asyncio.timeout(60), AsyncExitStack() as room:
            await scene(room)

    with ThreadPoolExecutor(1) as pool:  # Playwright may be holding this thread's event loop
        pool.submit(asyncio.run, in_a_room()).result()


async def arrive(server, room, link="/?data=own"):
    person = await room.enter_async_context(viewer(server, link))
    await person.run()
    return person


def uploads_held(server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{server.url}/_stcore/metrics?families=cache_memory_bytes") as answer:
        lines = answer.read().decode().splitlines()
    return sum(int(line.split()[-1]) for line in lines if "UploadedFileManager" in line)


def test_more_viewers_fit_than_the_limit_on_open_files_allowed(server):
    async def scene(room):
        people = [await arrive(server, room) for _ in range(25)]
        assert not any(person.errors for person in people)
        assert psutil.Process(server.pid).num_fds() > 64

    play(scene)


def test_it_says_how_many_viewers_fit_if_the_limit_cannot_be_raised():
    prepare = (sys.executable, "-c", "from pipeline_sim.ui.server import upkeep; upkeep.prepare()")
    command = ("sh", "-c", 'ulimit -n 1024; exec "$@"', "sh", *prepare)
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "1,024 open files allow about 152 viewers" in said


@pytest.mark.parametrize("link", ["/?data=own", "/layout?data=own", "/shuffle?view=log", "/check"])
def test_every_uploader_states_the_servers_limit(server, link):
    uploaders = [each.file_uploader for each in look(server, link).elements if each.HasField("file_uploader")]
    assert {uploader.max_upload_size_mb for uploader in uploaders} == {6}


def test_files_past_the_budget_are_turned_away_and_memory_comes_back(server):
    async def scene(room):
        second = await arrive(server, room)
        async with AsyncExitStack() as early:
            first = await arrive(server, early)
            await first.upload({"a.bin": FIVE_MB, "b.bin": FIVE_MB, "c.bin": FIVE_MB})
            assert ["Too large" in error for error in first.errors] == [True]
            assert [file["name"] for file in first.stage["files"]] == ["a.bin", "b.bin"]

            await second.upload({"d.bin": FIVE_MB, "e.pdf": b"%PDF-1.4"})
            await second.run()
            assert ["busy" in second.errors[0], "PDF" in second.errors[1]] == [True, True]
            assert uploads_held(server) == 2 * len(FIVE_MB)
        while uploads_held(server):
            await asyncio.sleep(0.2)
        await second.upload({"f.bin": FIVE_MB})
        assert [file["name"] for file in second.stage["files"]] == ["f.bin"]

    play(scene)


def test_a_rerun_does_not_copy_an_upload():
    file = internals.UploadedFile(internals.UploadedFileRec("id", "a.bin", "", FIVE_MB), FileURLs())
    assert deepcopy([file])[0].getvalue() is FIVE_MB


def test_heavy_work_says_that_it_waits_and_ends_when_its_viewers_have_gone(server):
    def spent():
        return sum(psutil.Process(server.pid).cpu_times()[:2])

    def waits(person):
        return any("waiting for its turn" in each.spinner.text for each in person.elements)

    async def scene(room):
        async with AsyncExitStack() as crowd:
            people = [await crowd.enter_async_context(viewer(server, f"{SWEEP}&seed={seed}")) for seed in range(4)]
            runs = asyncio.gather(*(person.run() for person in people))
            while not any(map(waits, people)):
                await asyncio.sleep(0.1)
            assert (await arrive(server, room, "/?library=queues")).stage["steps"]
            assert not runs.done()
            runs.cancel()
            with suppress(asyncio.CancelledError):
                await runs
        left, before = spent(), 0
        while spent() - before > 0.02:
            before = spent()
            await asyncio.sleep(0.5)
        assert spent() - left < 10

    play(scene)
