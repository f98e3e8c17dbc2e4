"""The report on a real run's recording or log, with the shuffle lab's pictures."""

import hashlib
from collections.abc import Sequence

import streamlit as st

from pipeline_sim.auditing.files import report_on
from pipeline_sim.auditing.logs.table import MOST_RECORDS
from pipeline_sim.auditing.pictures import pictures_of
from pipeline_sim.auditing.recording import is_zip
from pipeline_sim.auditing.wording import Item, Said
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import language, t
from pipeline_sim.formats.limits import NoRoom
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to
from pipeline_sim.ui.server import memory, uploads
from pipeline_sim.ui.server.uploads import Upload
from pipeline_sim.ui.shuffle import gallery
from pipeline_sim.web.shuffle.picture import Figure

_HEAVY_BYTES = 2_000_000
_LOOKS = {"sound": ("green", "check_circle"), "faulty": ("red", "error"), "unknown": ("orange", "help")}


def log_uploader(label: str, key: str, hint: str | None = None) -> list[Upload]:
    """Streamlit empties an uploader when its page is left, so the files are kept beside it."""
    state, kept = st.session_state, _kept(key)

    def keep() -> None:
        state[kept] = uploads.listed(key)

    showing = uploads.uploader(label, key, on_change=keep, help=hint, earlier=state.get(kept, ()))
    uploads.show_refusals(key)
    if not showing and state.get(kept):
        names = plain(", ".join(upload.name for upload in state[kept]))
        st.button(t("Remove {names}", names=names), key=f"{key}-remove", on_click=keep)
    return showing or state.get(kept, [])


def _kept(key: str) -> str:
    return f"{key} kept"


def draw_report(content: bytes, name: str) -> None:
    """Draw the report on one log, or say why it can't be read."""
    draw_joined_report([Upload(name, content, hashlib.sha256(content).hexdigest())])


def draw_joined_report(files: Sequence[Upload], uploader: str = "") -> None:
    records, is_recording = None, is_zip(files[0].content)
    if not is_recording:
        label, hint = t("Records in the data"), t("With this, lost records are counted too.")
        records = st.number_input(label, 1, MOST_RECORDS, value=None, help=hint, width=230, key="audit-records")

    def read() -> tuple[Said, list[Figure]]:
        """Keep the words and the pictures, and let the table go."""
        with st.spinner(t("Auditing…")):
            pause(heavy=is_recording or sum(len(file.content) for file in files) > _HEAVY_BYTES)
            room = max(0, memory.room_for_files())
            report = report_on([(file.name, file.content) for file in files], records, room)
            return report.said(), pictures_of(report.table)

    try:
        said, pictures = memory.private((report_on, *(file.id for file in files), records, language.get()), read)
    except NoRoom:
        st.error(t("This is more than the server has memory for. Run `pipeline-sim audit` on your own machine."))
    except InputError as error:
        if uploader and len(files) == 1 and records is None:  # so nothing else can be at fault
            uploads.refuse(uploader, files[0], error.args)
            st.session_state.pop(_kept(uploader), None)
        st.error(plain(error), icon=":material/error:")
    else:
        _draw(said, pictures)


def _draw(said: Said, pictures: list[Figure]) -> None:
    colour, icon = _LOOKS[said.verdict]
    st.markdown(f"#### :{colour}[:material/{icon}: {said.headline}]", anchors=False)
    if said.loaders:
        st.caption("  \n".join(map(plain, said.loaders)))
    told: set[str] = set()
    for item in said.items:
        with st.container(border=True, gap="xsmall"):
            _draw_finding(item, told)
    for doubt in said.doubts:
        st.warning(plain(doubt))
    st.markdown(plain(said.mixing))
    for picture in pictures:
        gallery.draw(picture, key=f"log-{picture.kind}")
    if said.waiting:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.text(said.waiting)
            link_to("feeding", t("See these costs as a timeline"), said.feeding)
    st.caption("  \n".join(map(plain, said.small_print)))


def _draw_finding(item: Item, told: set[str]) -> None:
    st.markdown(plain(item.says) if item.slight else f"**{plain(item.says)}**")
    if item.is_elsewhere:
        st.caption(plain(t("Training: {loader}", loader=item.loader)))
    for cause in item.causes:
        title = t("Likely cause: {cause}.", cause=cause.title)
        if cause.mistake in told:
            st.markdown(plain(title))
            continue
        told.add(cause.mistake)
        st.markdown(f"{plain(title)} {plain(cause.because)}  \n{plain(t('Fix: {fix}', fix=cause.fix))}")
        if cause.example:
            link_to(cause.example.page, t("Watch this mistake"), cause.example.query)
