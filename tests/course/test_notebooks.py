import os
import shutil
import subprocess
import sys

import nbformat
import pytest


@pytest.fixture(scope="module")
def lessons(root):
    return {
        path.name: nbformat.read(path, 4) for path in sorted((root / "notebooks").glob("[0-9][0-9]_*.ipynb"))
    }


def test_a_changed_number_fails_nbval(root, tmp_path):
    for name in ("pyproject.toml", "conftest.py", "tests/nbval_sanitize.cfg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(root / name, tmp_path / name)
    text = (root / "notebooks" / "01_confusion_matrix.ipynb").read_text(encoding="utf-8")
    assert text.count("scikit-learn 0.800") == 1
    (tmp_path / "changed.ipynb").write_text(
        text.replace("scikit-learn 0.800", "scikit-learn 0.801"), encoding="utf-8"
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYTEST_ADDOPTS"}
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "changed.ipynb"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert b" 1 failed, " in run.stdout
    assert b"scikit-learn 0.801" in run.stdout


def test_saved_outputs_come_from_the_real_data_and_need_no_kernel(lessons):
    for name, lesson in lessons.items():
        outputs = str([cell.get("outputs") for cell in lesson.cells])
        assert "SIMULATED" not in outputs, name
        assert "widget-view" not in outputs, name


def test_every_cell_has_its_place_in_the_slides_and_every_figure_its_alt_text(lessons):
    for name, lesson in lessons.items():
        for cell in lesson.cells:
            assert cell.metadata.slideshow.slide_type in ("slide", "subslide", "fragment", "-", "skip"), name
            if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
                assert cell.metadata.get("alt"), name


def test_each_lesson_ends_with_key_points_and_links_to_the_next(lessons):
    for lesson, following in zip(lessons.values(), [*list(lessons)[1:], next(iter(lessons))], strict=True):
        assert "## Key points" in lesson.cells[-1].source
        assert f"({following})" in lesson.cells[-1].source
