"""Tabs that are wiped and used again. A new one spends most of a test's time compiling Streamlit's scripts."""

from collections import defaultdict
from unittest import mock

_LASTING = ("add_init_script", "route", "on")  # a tab on which a test calls one of these can't be wiped


class Tab:
    """A viewer's page, which shares no cookies or storage with any other."""

    def __init__(self, context, kind):
        self.kind = kind
        self.page = context.new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("request", lambda request: self._note_outside(request.url))
        for name in _LASTING:
            setattr(self.page, name, mock.Mock(wraps=getattr(self.page, name)))

    def _note_outside(self, url):
        if not url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            self.faults.append(f"outside request: {url}")

    def can_be_wiped(self):
        return not any(getattr(self.page, name).called for name in _LASTING)

    def wipe(self):
        self.page.evaluate("localStorage.clear(); sessionStorage.clear()")
        self.page.goto("about:blank")
        self.page.mouse.move(0, 0)
        self.page.context.clear_cookies()
        self.faults.clear()


class Tabs:
    def __init__(self, browser, home):
        self._browser = browser
        self._home = f"{home}/"
        self._spare = defaultdict(list)  # by the options that only a new tab can be given

    def take(self, address, size, color_scheme="light", reduced_motion="no-preference", **options):
        kind = repr(sorted(options.items()))
        if self._spare[kind] and address.startswith(self._home):
            tab = self._spare[kind].pop()
        else:
            tab = Tab(self._browser.new_context(**options), kind)
        tab.page.set_viewport_size({"width": size[0], "height": size[1]})
        tab.page.emulate_media(color_scheme=color_scheme, reduced_motion=reduced_motion)
        return tab

    def give_back(self, tab):
        if tab.can_be_wiped() and tab.page.url.startswith(self._home):
            tab.wipe()
            self._spare[tab.kind].append(tab)
        else:
            tab.page.context.close()
