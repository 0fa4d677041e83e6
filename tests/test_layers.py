import re
import subprocess
import sys

LAYERS = ["inputs", "numbers", "views", "classroom"]


def test_imports_point_one_way(root):
    for height, layer in enumerate(LAYERS):
        sources = [path.read_text(encoding="utf-8") for path in (root / "evalkit" / layer).rglob("*.py")]
        imported = set(re.findall(r"(?:from|import) evalkit\b\.?(\w*)", "\n".join(sources)))
        assert layer in imported
        assert imported <= set(LAYERS[: height + 1])
        draws = re.search(r"(from|import) (matplotlib|anywidget)", "\n".join(sources))
        assert bool(draws) == (layer == "views")


def test_importing_evalkit_loads_nothing_heavy():
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import sys, evalkit; print(*sys.modules)"], text=True
    )
    assert not {"matplotlib", "sklearn", "scipy", "anywidget", "ipywidgets", "IPython"} & set(loaded.split())
