"""The home page's settings: the few that matter, and the rest folded away."""

from contextlib import nullcontext
from uuid import uuid4

import streamlit as st

from pipeline_sim.core.controls import Caption, Group, Menu, Shortcut
from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.fields import declared
from pipeline_sim.core.library import Library
from pipeline_sim.core.link import PRESET
from pipeline_sim.core.words import language, t
from pipeline_sim.ui import own_data
from pipeline_sim.ui.form import Form


def draw(form: Form, library: Library) -> tuple[DataFile, ...]:
    """Draw the settings, and return the viewer's own files if the run is on those."""
    _presets(form, library)
    form.show("data")
    files = own_data.picker() if form["data"] == "own" else ()
    unused = library.unused(form.values) + ("files",) * (form["data"] == "own")
    for group in library.groups(form.values):
        if form.visible(group.needs):
            _group(form, group, unused)
    return files


def _presets(form: Form, library: Library) -> None:
    """Two menus share one setting. Once something has been changed, neither claims the run."""
    form.offered[PRESET] = t("Start from")
    if not form.visible(PRESET):
        return
    defaults, titles = form.settings.defaults(form[PRESET]), vars(form.settings[PRESET])["options"]
    edited = any(form[name] != defaults[name] for name in declared(library.kind) if name != "choices")
    state = st.session_state
    menus = (
        (t("Start from"), t("Your own settings") if edited else t("Pick an example")),
        (t("Common mistakes"), t("Pick a mistake")),
    )
    for is_mistake, (label, placeholder) in enumerate(menus):
        labels = {name: str(title) for name, title in titles.items() if (name in library.mistakes) == is_mistake}
        showing = form[PRESET] if form[PRESET] in labels and not edited else None
        menu = f"preset-{is_mistake}-{library.name}-{language.get()}"
        # A browser that hasn't drawn an edit yet still sends the preset, as if the viewer had picked it again.
        # So a menu whose value changes by any other means gives way to a new one, and is no longer heard.
        key = state.get(menu)
        if not key or state.get(key, showing) != showing:
            key = state[menu] = f"{menu}-{uuid4().hex}"
        state[key] = showing
        st.selectbox(
            label,
            labels,
            None,
            labels.__getitem__,
            key,
            placeholder=placeholder,
            on_change=_start_from,
            args=(form, menu, key),
        )


def _start_from(form: Form, menu: str, key: str) -> None:
    if key == st.session_state[menu]:
        own = {"data": "own"} if form["data"] == "own" else {}
        form.replace({PRESET: st.session_state[key] or form[PRESET]} | own)


def _group(form: Form, group: Group, unused: tuple[str, ...]) -> None:
    """Draw only the settings that have a meaning, given the others."""
    items = [item for item in group.items if item not in unused]
    names = [item for item in items if isinstance(item, str)]
    place = form.fold(group.title, str(group.items[0]), *names) if group.title else nullcontext()
    if not place:
        return
    with place:
        for item in items:
            match item:
                case str():
                    form.show(item)
                case Caption():
                    st.caption(item.text)
                case Shortcut() if _allowed(form, item):
                    st.button(item.label, on_click=form.change, args=(item.changes,), width="stretch")
                case Menu() if _allowed(form, item.options[item.chosen]):
                    _menu(form, item)


def _allowed(form: Form, shortcut: Shortcut) -> bool:
    return all(map(form.visible, shortcut.changes))


def _menu(form: Form, menu: Menu) -> None:
    key = f"menu-{menu.label}"
    st.session_state[key] = menu.chosen
    st.selectbox(
        menu.label,
        menu.options,
        format_func=lambda name: menu.options[name].label,
        key=key,
        on_change=lambda: form.change(menu.options[st.session_state[key]].changes),
    )
