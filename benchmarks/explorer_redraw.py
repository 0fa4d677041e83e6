"""Time the explorer's redraw in a real JupyterLab, with a million simulated rows behind it."""

import tempfile
from pathlib import Path

import nbformat
import numpy as np

from scripts.jupyterlab_driver import browser_page, jupyterlab, run_all

CELL = """
import json, numpy as np, evalkit as ek
rng = np.random.default_rng(0)
y = rng.random(1_000_000) < 0.27
explorer = ek.explore(y, rng.normal(1.8 * y), fp_cost=1, fn_cost=9)
print(f"{len(json.dumps([explorer.get_state(), explorer._repr_mimebundle_()])) / 1000:.0f} kB sent")
explorer
"""

# The event is fired as a frame begins, and the message arrives once that frame has been painted.
MOVE_THROUGH_EVERY_STOP = """async (slider) => {
    const times = [];
    for (let stop = 0; stop <= slider.max; stop++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        slider.value = stop;
        slider.dispatchEvent(new Event("input"));
        const { port1, port2 } = new MessageChannel();
        await new Promise((painted) => { port1.onmessage = painted; port2.postMessage(0); });
        times.push(performance.now() - start);
    }
    return times;
}"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder)) as address, browser_page() as page:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel)
        nbformat.write(notebook, Path(folder, "redraw.ipynb"))
        run_all(page, address.format("redraw.ipynb"))
        times = page.get_by_role("slider", name="Threshold").evaluate(MOVE_THROUGH_EVERY_STOP)
        print(page.locator(".jp-OutputArea-output pre").first.inner_text().strip())
        median, most = np.percentile(times, [50, 95])
        print(
            f"{len(times)} redraws: median {median:.1f} ms, 95th percentile {most:.1f} ms, "
            f"slowest {max(times):.1f} ms"
        )
