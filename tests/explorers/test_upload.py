import gzip
from datetime import UTC, datetime

import nbformat
import pytest

from helpers._compat.upload import ScoreUpload
from tests import browser

PETS = "label,<b>x</b> $a_b^$\ncat,0.1\ndog,0.9\ncat,0.3\n"
YES_NO = "label,score\nyes,2\nno,1\nno,0\n"


@pytest.fixture(autouse=True)
def beside_a_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def send(upload, name, text):
    content = memoryview(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    file = {"name": name, "type": "text/csv", "size": len(content), "content": content}
    upload.button.value = (file | {"last_modified": datetime.now(UTC)},)


def test_a_refused_file_never_leaves_the_previous_scores_in_its_place():
    upload, other = ScoreUpload(), ScoreUpload()
    send(upload, "pets.csv", PETS)
    with pytest.raises(ValueError, match="pets.csv was not loaded.*positive="):
        _ = upload.cases
    upload.fields["positive"].value = "dog"
    assert upload.cases.labels.tolist() == [0, 1, 0]
    assert not upload.readout.warnings and len(other.cases.labels) > 1000


def test_the_file_chosen_last_counts(tmp_path):
    (path := tmp_path / "scores.csv").write_text("label,score\n0,1\n1,2\n")
    upload = ScoreUpload()
    send(upload, "first.csv", "label,score\n0,3\n1,4\n")
    upload.path.value = f'"{path}"'
    assert upload.cases.scores.tolist() == [1, 2]
    send(upload, "second.csv.gz", "label,score\n0,5\n1,6\n")
    assert upload.cases.scores.tolist() == [5, 6] and upload.path.value == "second.csv.gz"
    upload.path.value = ""
    assert upload.cases.source == "spam_scores.csv"


def test_a_changed_file_is_read_again(tmp_path):
    (tmp_path / "scores.csv").write_text(YES_NO)
    upload = ScoreUpload()
    upload.path.value = "scores.csv"
    assert len(upload.cases.scores) == 3
    (tmp_path / "scores.csv").write_text(f"{YES_NO}yes,7\n")
    assert len(upload.cases.scores) == 4 and "has 4 scores" in upload.readout.lines[0]


@pytest.mark.parametrize("by_button", [True, False])
def test_no_option_carries_over_to_the_next_file(tmp_path, by_button):
    upload = ScoreUpload()
    send(upload, "first.csv", YES_NO)
    upload.fields["positive"].value = "no"
    assert upload.cases.labels.tolist() == [0, 1, 1]
    if by_button:
        send(upload, "second.csv", YES_NO)
    else:
        (tmp_path / "second.csv").write_text(YES_NO)
        upload.path.value = "second.csv"
    assert upload.cases.labels.tolist() == ScoreUpload().cases.labels.tolist() == [1, 0, 0]


def test_a_new_button_finds_the_file_and_its_options_and_never_falls_back_on_the_sample(tmp_path):
    upload = ScoreUpload()
    assert upload.cases and not list(tmp_path.iterdir())
    send(upload, "pets.csv", PETS)
    upload.fields["positive"].value = "dog"
    tomorrow = ScoreUpload().cases
    assert tomorrow.source == "pets.csv" and tomorrow.labels.tolist() == [0, 1, 0]
    (tmp_path / "pets.csv").unlink()
    with pytest.raises(ValueError, match="pets.csv was not loaded"):
        _ = ScoreUpload().cases


@pytest.mark.parametrize("memory", ["", "[1]", '{"path": '])
def test_a_spoilt_memory_gives_the_sample_under_its_own_name(tmp_path, memory):
    (tmp_path / ".score-upload.json").write_text(memory)
    assert ScoreUpload().readout.lines[0].startswith("The sample file has")


def test_an_upload_overwrites_nothing_and_is_saved_once(tmp_path):
    (tmp_path / "scores.csv").write_text("my notes")
    upload = ScoreUpload()
    for _ in range(2):
        send(upload, "scores.csv", YES_NO)
        assert upload.cases.source == "scores-2.csv" and not upload.button.value
    assert (tmp_path / "scores.csv").read_text() == "my notes"
    assert len(list(tmp_path.glob("*.csv"))) == 2


def test_it_says_whose_results_are_below_until_they_are_renewed():
    upload = ScoreUpload()
    send(upload, "first.csv", YES_NO)
    assert upload.cases and not upload.readout.warnings
    send(upload, "pets.csv", PETS)
    with pytest.raises(ValueError):
        _ = upload.cases
    assert "out of date" in upload.readout.warnings[1] and "first.csv" in upload.readout.warnings[1]
    upload.fields["positive"].value = "dog"
    assert "out of date" in upload.readout.warnings[0]
    assert upload.cases and not upload.readout.warnings


def test_where_nothing_can_be_saved_an_upload_still_loads(tmp_path, monkeypatch):
    (folder := tmp_path / "gone").mkdir()
    monkeypatch.chdir(folder)
    upload = ScoreUpload()
    monkeypatch.chdir(tmp_path)
    folder.rmdir()
    send(upload, "first.csv", YES_NO)
    assert upload.cases.source == "first.csv" and "loses your choice" in upload.readout.warnings[0]


@browser.needs_chromium
def test_in_jupyterlab_a_file_arrives_and_its_names_stay_text(tmp_path):
    source = "from helpers._compat.upload import ScoreUpload\nScoreUpload()"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)], metadata=kernel)
    (course := tmp_path / "course").mkdir()
    nbformat.write(notebook, course / "upload.ipynb")
    with browser.running_lab(course, tmp_path / "state") as lab, browser.browser_page() as page:
        browser.open_notebook(page, lab, "upload.ipynb")
        browser.run_all(page)
        widget = page.locator(".score-upload")
        with page.expect_file_chooser() as chooser:
            widget.get_by_text("Upload a CSV").click()
        file = {"name": "<i>pets<i>.csv", "mimeType": "text/csv", "buffer": PETS.encode()}
        chooser.value.set_files(file)
        browser.expect(widget).to_contain_text("<i>pets<i>.csv was not loaded")
        widget.get_by_label("positive=").fill("dog")
        page.keyboard.press("Enter")
        browser.expect(widget).to_contain_text("3 scores: 1 positive")
        browser.expect(widget).to_contain_text("'<b>x</b> $a_b^$'")

        # Past the 10 MB at which a server's default settings drop it.
        large = b"label,score\n" + b"dog,0.123456789012345678\ncat,0.5\n" * 400_000
        with page.expect_file_chooser() as chooser:
            widget.get_by_text("Upload a CSV").click()
        chooser.value.set_files({"name": "large.csv", "mimeType": "text/csv", "buffer": large})
        browser.expect(widget).to_contain_text("large.csv was not loaded", timeout=120_000)
        browser.expect(widget.get_by_label("positive=")).to_have_value("")
        widget.get_by_label("positive=").fill("dog")
        page.keyboard.press("Enter")
        browser.expect(widget).to_contain_text("800,000 scores", timeout=120_000)


def test_the_upload_reads_groups_and_keeps_the_files_name():
    upload = ScoreUpload()
    send(upload, "bursts.csv", "who,label,score\na,0,1\na,0,2\nb,1,3\n")
    upload.fields["group"].value = "who"
    assert upload.cases.groups.tolist() == list("aab") and upload.cases.source == "bursts.csv"
