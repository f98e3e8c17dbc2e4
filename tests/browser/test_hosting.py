"""The set-ups of docs/hosting.md: nginx in front of two replicas, many viewers, and a restart."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from scripts.browsing import ROOT, free_port, serving, settle, wait_for
from tests.browser.stage import downloaded, expect_step, picture, press, run_of, set_number


@contextmanager
def nginx(program, folder, replicas):
    """Run docs/nginx.conf with only its ports and paths changed, and yield its port."""
    port = free_port()
    changes = {
        "listen 80;": f"listen 127.0.0.1:{port};",
        "127.0.0.1:8501;": f"127.0.0.1:{replicas[0].port};",
        "127.0.0.1:8502;": f"127.0.0.1:{replicas[1].port};",
    } | dict.fromkeys((" /run/", " /var/log/nginx/", " /var/lib/nginx/"), f" {folder}/")
    text = (ROOT / "docs/nginx.conf").read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    assert re.findall(r"^\s*listen (.*);", text, re.MULTILINE) == [f"127.0.0.1:{port}"]
    (folder / "nginx.conf").write_text(text)
    # As one process it stays this user's, and leaves no worker behind.
    alone = "daemon off; master_process off;"
    process = subprocess.Popen([program, "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr", "-g", alone])
    try:
        wait_for(f"http://127.0.0.1:{port}/sim/_stcore/health", process)
        yield port
    finally:
        process.kill()
        process.wait()


@contextmanager
def hosted(folder):
    """Run two replicas with the variables that the manual gives, and nginx in front of them."""
    program = shutil.which("nginx", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
    if not program:
        pytest.skip("nginx is not installed: apt-get install nginx")
    with ExitStack() as stack:
        stops = [stack.enter_context(ExitStack()) for _ in range(2)]
        variables = dict(re.findall(r"export (\w+)=(.*)", (ROOT / "docs/hosting.md").read_text("utf-8")))
        command = (sys.executable, "-m", "pipeline_sim", "serve")
        replicas = [stop.enter_context(serving(command, base="sim", environment=variables)) for stop in stops]
        port = stack.enter_context(nginx(program, folder, replicas))
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}/sim", port=port, replicas=replicas, stops=stops)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with hosted(tmp_path_factory.mktemp("nginx")) as running:
        yield running


def get(site, path, **headers):
    connection = HTTPConnection("127.0.0.1", site.port, timeout=60)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    return SimpleNamespace(status=response.status, headers=response.headers, body=response.read())


def viewers(site):
    """Count each replica's open connections. nginx closes all but the WebSockets."""
    connections = [psutil.Process(replica.pid).net_connections() for replica in site.replicas]
    return [sum(each.status == psutil.CONN_ESTABLISHED for each in some) for some in connections]


def upload(page, name, content):
    page.locator(".st-key-own_uploader input[type=file]").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )
    expect(page.locator(".stage")).to_contain_text(name)


def test_nginx_compresses_the_scripts(site):
    script = re.search(r'<script[^>]* src="\.(/static/[^"]+)"', get(site, "/sim/").body.decode())[1]
    plain, packed = get(site, f"/sim{script}"), get(site, f"/sim{script}", **{"Accept-Encoding": "gzip"})
    assert packed.headers["Content-Encoding"] == "gzip"
    assert gzip.decompress(packed.body) == plain.body
    assert len(packed.body) < len(plain.body) / 2


def test_the_websocket_is_compressed(site):
    with connect(f"ws://127.0.0.1:{site.port}/sim/_stcore/stream", proxy=None, open_timeout=60) as socket:
        assert "permessage-deflate" in socket.response.headers["Sec-WebSocket-Extensions"]


def test_the_sub_path_without_its_slash_keeps_the_settings(site):
    assert get(site, "/sim?v=1&step=3").headers["Location"] == "/sim/?v=1&step=3"


def test_a_deep_link_opens_and_share_gives_the_public_address(visit, site):
    page = visit(f"{site.url}/layout?record=3&step=2")
    expect(page.get_by_role("heading", level=1)).to_have_text("From bytes to picture")
    expect(page.locator(".position")).to_contain_text("2 /")
    press(page, "Share")
    expect(page.get_by_role("dialog").locator("code").first).to_have_text(f"{site.url}/layout?v=1&record=3&step=2")


def test_viewers_at_one_address_reach_both_replicas_and_can_upload_and_download_on_each(visit, site):
    served = set()
    for number in range(25):  # each lands on a replica at random, so three are usually enough
        page = visit(f"{site.url}/?data=own&num_epochs=1")
        upload(page, f"viewer{number}.txt", b"a line\n" * (number + 6))
        press(page, "Share")
        assert json.loads(downloaded(page, "Scenario (JSON)").read_text("utf-8-sig"))["files"] == [number + 6]
        assert f"viewer{number}.txt:1" in downloaded(page, "Trace (CSV)").read_text("utf-8-sig")
        served |= {replica for replica, count in enumerate(viewers(site)) if count}
        if served == {0, 1}:
            break
    assert served == {0, 1}


def test_an_upload_may_be_larger_than_nginx_allows_by_default(visit, site):
    page = visit(f"{site.url}/?data=own")
    upload(page, "large.bin", (ROOT / "sample_data/cifar10_sample.bin").read_bytes() * 100)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Records: 2,000")


def test_when_a_replica_stops_its_viewer_carries_on_with_the_other(visit, tmp_path):
    with hosted(tmp_path) as site:
        page = visit(f"{site.url}/?batch_size=3&step=9")
        counts = viewers(site)
        with page.expect_websocket(timeout=60_000):
            site.stops[counts.index(max(counts))].close()
        expect_connected(page)
        expect_step(page, run_of(batch_size="3"), 9)
        set_number(page, "batch_size", 5)
        press(page, "Share")
        assert json.loads(downloaded(page, "Scenario (JSON)").read_text("utf-8-sig"))["batching"]["batch_size"] == 5


def test_no_viewer_sees_anothers_upload(visit):
    link = "/?data=own&num_epochs=1"
    first = visit(link)
    upload(first, "notes.txt", b"amber\n" * 8)
    second = visit(first.url)
    expect(second.get_by_text("files are never part of a link")).to_be_visible()
    expect(second.get_by_text("notes.txt")).to_have_count(0)
    # The same name, size and settings, so that any cache that took the two runs for one would show it.
    upload(second, "notes.txt", b"birch\n" * 8)
    for page, own, others in (second, "birch", "amber"), (first, "amber", "birch"):
        set_number(page, "batch_size", 2)
        expect(page.locator(".stage")).to_contain_text(own)
        expect(page.get_by_text(others)).to_have_count(0)
        press(page, "Share")
        assert others not in downloaded(page, "Offline page").read_text("utf-8-sig")


def expect_connected(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=90_000)
    settle(page)


def test_after_a_restart_a_page_and_a_link_show_the_same_view_and_lost_uploads_are_asked_for(visit):
    run = run_of(preset="two_readers", batch_size="3")
    with serving() as before:
        uploader = visit(f"{before.url}/?data=own")
        upload(uploader, "before.txt", b"a line\n" * 8)
        page = visit(f"{before.url}/?preset=two_readers")
        set_number(page, "batch_size", 3)
        page.get_by_role("slider").fill("30")
        expect_step(page, run, 30)
        expect(page).to_have_url(re.compile("step=30"))
        link, seen = page.url, picture(page)
    expect(page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    press(page, "Step forward")  # the player needs no server
    expect_step(page, run, 31)
    press(page, "Step back")
    with serving(port=before.port):
        expect_connected(page)
        for each in page, visit(link):
            expect_step(each, run, 30)
            expect(each.locator(".stage")).to_have_text(seen, use_inner_text=True)
            expect(each.get_by_role("spinbutton", name="batch_size")).to_have_value("3")
            expect(each).to_have_url(link)
        set_number(page, "capacity", 9)
        expect(page.locator(".difference")).to_contain_text("→ 9")
        expect(uploader.get_by_text("files are never part of a link")).to_be_visible(timeout=90_000)
        upload(uploader, "after.txt", b"a line\n" * 8)
