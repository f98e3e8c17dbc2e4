import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from pipeline_sim.ui.server.internals import keep_downloads


@pytest.mark.parametrize(("seconds", "kept"), [(3600, True), (0, False)])
def test_a_download_outlasts_other_viewers_reruns_until_its_time_is_up(seconds, kept):
    storage = MemoryMediaFileStorage("/media")
    store = MediaFileManager(storage)
    keep_downloads(store, seconds)
    store.execute_deferred(store.add_deferred(lambda: "a page", "text/html", "1.0", "run.html"))
    for _ in range(5):
        store.remove_orphaned_files()  # as the end of each rerun does
    assert bool(storage._files_by_id) == kept
