import nbformat

from evalkit.classroom.command import main


def test_it_writes_the_lessons_and_their_files(tmp_path, root):
    assert main(["copy", str(tmp_path / "a class")]) == 0
    written = {path.relative_to(tmp_path / "a class"): path for path in tmp_path.rglob("*") if path.is_file()}
    assert sum(name.suffix == ".ipynb" for name in written) == 11
    assert {name.name for name in written if name.suffix == ".csv"} == {"digits_predictions.csv"}
    assert all(path.read_bytes() == (root / name).read_bytes() for name, path in written.items())


def test_it_keeps_a_students_work_and_says_so(tmp_path, capsys):
    work = tmp_path / "notebooks" / "01_confusion_matrix.ipynb"
    work.parent.mkdir()
    work.write_text("my answers")
    assert main(["copy", str(tmp_path)]) == 0
    assert work.read_text() == "my answers"
    assert [line for line in capsys.readouterr().out.splitlines() if line.startswith("kept")] == [
        f"kept {work} (already there)"
    ]


def test_a_handout_lacks_the_solutions_and_nothing_else(tmp_path, root):
    assert main(["copy", "--no-solutions", str(tmp_path)]) == 0
    for lesson in (root / "notebooks").glob("*.ipynb"):
        full, handout = (nbformat.read(path, 4) for path in (lesson, tmp_path / "notebooks" / lesson.name))
        nbformat.validate(handout)
        assert (
            handout.cells
            == [cell for cell in full.cells if "<summary>Solution" not in cell.source]
            != full.cells
        )


def test_a_file_in_place_of_the_folder_is_a_plain_error(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert main(["copy", str(tmp_path / "taken")]) == 1
    assert "taken" in capsys.readouterr().err
