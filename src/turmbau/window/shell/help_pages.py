"""The guide, the key sheet and the rules, from assets/help/."""

from PySide6.QtWidgets import QTabWidget, QTextBrowser, QWidget

from turmbau.base.language import language, tr
from turmbau.base.resources import asset
from turmbau.window.widgets.basics import button, column, resize_on_screen, row
from turmbau.window.widgets.dialogs import Dialog
from turmbau.window.widgets.keys import with_native_keys

PAGES = ("guide", "keys", "dice", "bricks")


def page_text(name: str) -> str:
    return with_native_keys(asset("help", language(), f"{name}.md").read_text("utf-8"))


class HelpDialog(Dialog):
    def __init__(self, parent: QWidget, first: str) -> None:
        super().__init__(parent, tr("Help"))
        resize_on_screen(self, 760, 600)
        self.tabs = QTabWidget()
        for name in PAGES:
            title, _, text = page_text(name).partition("\n")
            page = QTextBrowser()
            page.document().setDocumentMargin(14)
            page.setMarkdown(text)
            self.tabs.addTab(page, title.removeprefix("# "))
        self.tabs.setCurrentIndex(PAGES.index(first))
        self.setLayout(column(self.tabs, row(None, button(tr("Close"), self.accept)), margin=10))
