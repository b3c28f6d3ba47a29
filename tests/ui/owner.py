"""An owner at the teaching pages."""

import numpy as np
from playwright.sync_api import expect

from derby.teach.draft_file import load_draft
from derby.teach.draft_folder import kept_picture


class Owner:
    """Uses the pages, and counts every click."""

    def __init__(self, page):
        self.page, self.clicks = page, 0

    def press(self, name, role="button", within=None):
        self.clicks += 1
        (within or self.page).get_by_role(role, name=name, exact=True).click()

    def sees(self, heading):
        expect(self.page.get_by_role("heading", name=heading)).to_be_visible()

    def upload(self, *files):
        self.clicks += 4  # the button, then the first file, the last file and Open in the system's dialog
        self.page.locator("input[type=file]").set_input_files(files)

    def on_screen(self, points, picture=None):
        side = load_draft().sides[0]
        height, width = kept_picture(picture or (side.photo if side.stage == "corners" else side.picture)).shape[:2]
        box = self.page.locator("figure:has(svg)").bounding_box()
        return (np.array(points) * (box["width"] / width, box["height"] / height) + (box["x"], box["y"])).tolist()

    def click_board(self, points, picture=None):
        """As fast as the browser takes them, without waiting for the page."""
        for x, y in self.on_screen(points, picture):
            self.clicks += 1
            self.page.mouse.click(x, y)

    def click_photo(self, points):
        self.click_board(points, load_draft().open_photo)

    def drag(self, start, end):
        start, end = self.on_screen([start, end])
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()
        self.settle()

    def settle(self):
        expect(self.page.locator("main[aria-busy=false]")).to_be_attached()
