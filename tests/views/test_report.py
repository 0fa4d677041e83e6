import base64

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.special import expit

import evalkit as ek

RNG = np.random.default_rng(0)
P = expit(RNG.normal(-1, 2, 1000))
Y = (RNG.random(1000) < P).astype(int)


def page(report):
    return BeautifulSoup(report._repr_html_(), "html.parser")


def test_the_published_run_in_words():
    counts = [141, 7, 28, 27]
    text = page(
        ek.report(np.repeat([0, 0, 1, 1], counts), np.repeat([0.1, 0.8] * 2, counts), threshold=0.5)
    ).get_text()
    for sentence in [
        "Of 203 cases, 55 (27.1%) are positive",
        "always answering “0” is 72.9% accurate",
        "0.491\n0.364 to 0.619\nOf 55 positive cases it finds 27.",
        "Of 34 cases that it flags, it is right about 27.",
        "141true negatives7false positives",
        "28false negatives27true positives",
    ]:
        assert sentence in text


@pytest.mark.parametrize(
    ("y", "scores", "threshold", "expected"),
    [
        (Y, P, None, []),
        (Y, P, 50, ["The threshold flags nobody", "Accuracy is no better than the baseline"]),
        (Y[:100], P[:100], 0.5, ["Too few positives"]),
        (Y, P**3, 0.125, ["Poor calibration"]),
        (Y, P >= 0.5, 0.5, ["The scores are hard labels"]),
        (Y, -P, -0.5, ["The scores look inverted", "Accuracy is no better than the baseline"]),
        (
            Y,
            RNG.normal(size=1000),
            0,
            ["Not clearly better than chance", "Accuracy is no better than the baseline"],
        ),
        (Y, 10 * P, None, ["The threshold was tuned on these cases"]),
    ],
)
def test_warnings_appear_where_they_apply_and_only_there(y, scores, threshold, expected):
    report = ek.report(y, scores, threshold=threshold)
    assert report.warnings == expected
    assert [each.b.text for each in page(report).select(".ek-concern")] == [
        f"Warning: {w}." for w in expected
    ]


def test_a_typed_threshold_is_shown_as_typed():
    assert "Threshold: 0.3456" in page(ek.report(Y, P.round(2), threshold=0.3456)).get_text()


def test_margins_leave_out_calibration_and_say_why():
    assert len(page(ek.report(Y, P)).select("img")) == 5
    margins = page(ek.report(Y, P - 0.5, threshold=0))
    assert len(margins.select("img")) == 3
    assert "some lie outside 0 to 1" in margins.get_text()


def test_the_smallest_input_explains_its_gaps():
    text = page(ek.report([0, 1], [0.3, 0.3], threshold=0.5)).get_text()
    assert "no case was predicted positive" in text
    assert "at least two positives" in text
    assert "nan" not in text.split()


def test_labels_and_titles_stay_text(tmp_path):
    positive, title = "<b>$5 & $x^</b> 病", "</title><script>alert(1)</script>"
    report = ek.report(np.where(Y, positive, "{{ 7*7 }}"), P, pos_label=positive, title=title)
    saved = BeautifulSoup(report.save(tmp_path / "r.html").read_bytes(), "html.parser")
    assert saved.h1.text == saved.title.text == title
    assert f"“{positive}”" in saved.get_text()
    assert "“{{ 7*7 }}”" in saved.get_text()
    assert not saved.select("script, link, iframe")
    sources = [image["src"].split(",") for image in saved.select("img")]
    assert {kind for kind, _ in sources} == {"data:image/svg+xml;base64"}
    assert "truly &lt;b&gt;$5 &amp; $x^&lt;/b&gt; 病" in base64.b64decode(sources[0][1]).decode()


def test_saving_replaces_only_an_unedited_report(tmp_path):
    path, first, second = tmp_path / "r.html", ek.report(Y, P, title="First"), ek.report(Y, P, title="Second")
    first.save(path)
    saved = second.save(path).read_bytes()
    assert b"Second" in saved
    for work in (saved.replace(b"Second", b"My edit"), saved + b"A note", b"An essay"):
        path.write_bytes(work)
        with pytest.raises(FileExistsError, match="kept"):
            first.save(path)
        assert path.read_bytes() == work
