"""Widgets for a page's settings. The address bar holds the values; widgets only show them and edit it."""

from collections.abc import Callable, Container, Mapping
from typing import Any, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Choice, Field, Number, Switch, Whole
from pipeline_sim.core.link import PRESET, VIEW_PARAMETERS, Settings
from pipeline_sim.core.words import language, t
from pipeline_sim.ui.markdown import plain
from pipeline_sim.web.pages.reading import Reading

_LARGEST_IN_BROWSER = 2**53 - 1
_LATEST_LINK = "latest link"


class Form(Reading):
    """Reads the link, and reports its problems at the place on the page where the form is made."""

    def __init__(self, settings: Settings, hosted: bool = False) -> None:
        """A `hosted` page's view shows the link's problems by itself."""
        st.session_state[_LATEST_LINK] = query = st.query_params.to_dict()
        super().__init__(settings, query)
        self.shown: dict[str, str] = {}  # setting -> its widget's key
        self.offered: dict[str, str] = {}  # setting -> label, for those that a link may hide
        self._problems = st.container()
        for problem in [] if hosted else self.problems:
            self.report(problem)
        for name in query:
            if name in self.values and len(set(st.query_params.get_all(name))) > 1:
                self.report(t("The link gives {name} more than once. The last value is used.", name=name))

    def report(self, problem: object) -> None:
        self._problems.error(plain(problem), icon=":material/error:")

    def show(self, *names: str, **options: Any) -> None:
        """Draw settings in the current container. `options` go to Streamlit's widget, such as `disabled`."""
        for name in names:
            field = self.settings[name]
            self.offered[name] = str(field.label or name)
            if name not in self.hidden:
                # The browser remembers a choice by its label, so each language needs a widget of its own.
                self.shown[name] = f"{name}-{language.get()}"
                self._draw(field, self.shown[name], options)

    def fold(self, title: str, key: str, *names: str, needed: bool = False) -> DeltaGenerator | None:
        """Draw a fold for some settings, and return it if it is open: filling closed ones would slow every rerun.

        A `needed` one starts open, and is always returned.
        """
        self.offered |= {name: str(self.settings[name].label or name) for name in names}
        if not self.visible(*names):
            return None
        fold = st.expander(title, needed, key=f"fold-{key}", on_change=keep_edits)
        return fold if fold.open or needed else None

    def choose(
        self,
        name: str,
        widget: Callable[..., object],
        labels: Mapping[Any, object],
        chosen: Callable[[Any], None] | None = None,
        showing: Any = None,
        **options: Any,
    ) -> None:
        """Draw a setting with a widget, or with options, that its field doesn't imply. `chosen` replaces `change`."""
        self.offered[name] = str(self.settings[name].label or name)
        if self.visible(name):
            key, texts = f"{name}-{language.get()}", {option: str(text) for option, text in labels.items()}
            value = self[name] if showing is None else showing  # one widget may stand for several settings
            st.session_state[key] = value if value in texts else next(iter(texts))
            react = chosen or (lambda value: self.change({name: value}))
            options |= {"key": key, "on_change": lambda: react(st.session_state[key])}
            widget(self.offered[name], list(texts), format_func=texts.__getitem__, **options)

    def buttons(self, name: str, *, small: bool = False, among: Container[str] | None = None) -> None:
        """Draw a choice as a row of buttons, which wraps on a phone."""
        options = cast(Choice, self.settings[name]).options
        labels = {option: text for option, text in options.items() if among is None or option in among}
        widget = st.pills if small else st.segmented_control
        self.choose(name, widget, labels, required=True, wrap=True, label_visibility="collapsed")

    def change(self, changes: Mapping[str, Any], step: int | None = None) -> None:
        """Change some settings. Use it as a callback, or follow it with `st.rerun()`."""
        self.replace(self.values | dict(changes), step)

    def replace(self, values: Mapping[str, Any], step: int | None = None) -> None:
        """Like `change`, but every other setting returns to its default."""
        self.go(self.settings.write(values) | ({"step": str(step)} if step else {}))

    def go(self, query: dict[str, str]) -> None:
        """Put other settings in the link, as `Settings.write` returns them."""
        kept = {name: st.query_params[name] for name in ("v", "lang", "hide") if name in st.query_params}
        put_in_address(query | self.carried | kept)

    def _edited(self, name: str) -> None:
        if name == PRESET and self.settings.presets:
            self.replace({PRESET: st.session_state[self.shown[PRESET]]})
            return
        # Every widget is read, because a quick second edit can arrive before the address bar has the first.
        values = {other: value for other, value in self.values.items() if other not in self.settings.fleeting}
        unreadable = {}
        for other, key in self.shown.items():
            field, value = self.settings[other], st.session_state.get(key, values[other])
            try:
                values[other] = field.parse(value) if isinstance(value, str) else field.check(value)
            except InputError:
                unreadable[other] = str(value)  # into the link as typed, where the next run reports it
        self.go(self.settings.write(values) | unreadable)

    def _draw(self, field: Field, key: str, options: dict[str, Any]) -> None:
        value = self.values[field.name]
        label = self.offered[field.name]
        shared = {"key": key, "help": _help(field), "on_change": self._edited, "args": (field.name,)}
        options = shared | options
        match field:
            case Switch():
                _put(key, value)
                st.toggle(label, **options)
            case Choice():
                labels = {option: str(text) for option, text in field.options.items()}
                _put(key, value)
                st.selectbox(label, list(labels), format_func=labels.__getitem__, **options)
            case Number():
                _put(key, float(value))
                bounds = float(field.low), float(field.high)
                st.number_input(label, *bounds, step=float(field.step), value=float(value), format="%g", **options)
            case Whole() if abs(value or 0) <= _LARGEST_IN_BROWSER:
                # An emptied box goes back to `value`, or else to its minimum.
                options |= {"value": None, "placeholder": str(field.if_none)} if field.if_none else {"value": value}
                _put(key, value)
                # The box refuses a value past its limit without a word, so one that needs a reason is let through.
                # So is one with no limit to speak of, or the box would name the largest number that a browser knows.
                bounded = not field.beyond and max(field.high, -field.low) < _LARGEST_IN_BROWSER
                low, high = (field.low, field.high) if bounded else (None, None)
                st.number_input(label, low, high, step=1, **options)
            case _:
                _put(key, self.query.get(field.name, field.to_text(value)))
                st.text_input(label, **options)


def put_in_address(link: dict[str, str]) -> None:
    st.session_state[_LATEST_LINK] = link
    st.query_params.from_dict(link)


def keep_edits() -> None:
    """The callback for a control that reruns the page and changes no setting.

    Clicking it sends what was being typed, and then the click, with a link that doesn't have that edit yet.
    """
    latest, sent = st.session_state[_LATEST_LINK], st.query_params.to_dict()
    if any(name not in VIEW_PARAMETERS for name, _ in latest.items() ^ sent.items()):
        st.query_params.from_dict(latest)


def _help(field: Field) -> str | None:
    if field.hint and isinstance(field, Whole | Number) and field.high < _LARGEST_IN_BROWSER:
        return t("{hint} It must be {expected}.", hint=field.hint, expected=field.expected())
    return str(field.hint) or None


def _put(key: str, value: object) -> None:
    # Setting an unchanged value would still overwrite what the viewer is typing.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
