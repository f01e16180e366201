"""A short list to choose from."""

from textual.widgets import OptionList


class Options(OptionList):
    """Page keys go to the ends. Textual's own paging raises in a list that has no room or is not laid out yet."""

    def action_page_up(self) -> None:
        self.action_first()

    def action_page_down(self) -> None:
        self.action_last()
