import io
import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from derby.editions.library import BUILT_IN_NAME, list_editions
from derby.ui.race.choices import remember

NAME = "<b>Á</b> *花子*"
FAINT_TEXTS = Path(__file__).with_name("faint_texts.js").read_text()


@pytest.mark.slow
def test_an_edition_is_exported_imported_renamed_edited_and_deleted(start_server, page, derby_home):
    def download(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        return started.value.path().read_bytes()

    def upload(data):
        page.locator("input[type=file]").set_input_files(
            {"name": "box.zip", "mimeType": "application/zip", "buffer": data}
        )

    remember(edition=f"{BUILT_IN_NAME} (2)")
    page.goto(f"{start_server().url.rstrip('/')}/editions")
    assert download("Letter PDF").startswith(b"%PDF")
    assert page.evaluate(FAINT_TEXTS) == []
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".stApp")).to_have_css("color-scheme", "dark")
    assert page.evaluate(FAINT_TEXTS) == []
    exported = download("Export")
    assert "edition.json" in zipfile.ZipFile(io.BytesIO(exported)).namelist()

    page.get_by_role("button", name="Import a zip").click()
    upload(exported[:-100])
    expect(page.get_by_text("cut short")).to_be_visible()
    upload(exported)
    expect(page.get_by_text(f"Imported {BUILT_IN_NAME} (2).")).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Rename").click()
    page.get_by_role("textbox", name="Name").fill(NAME)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".dr-edition strong")).to_have_text([BUILT_IN_NAME, NAME])
    assert json.loads((derby_home / "choices.json").read_bytes())["edition"] == NAME

    page.get_by_role("button", name="Edit", exact=True).last.click()
    expect(page.get_by_role("heading", name="Editing")).to_contain_text("*花子*")
    page.get_by_role("link", name="Editions").click()

    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("gone for good")
    assert len(list_editions()) == 2
    page.get_by_role("button", name="Delete it").click()
    expect(page.locator(".dr-edition strong")).to_have_text([BUILT_IN_NAME])
    assert len(list_editions()) == 1
