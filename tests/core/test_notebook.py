import subprocess
import sys
from xml.etree import ElementTree

CELL = """
import sys, xgb_core
X, y = xgb_core.load_dataset("dosage")
trace = xgb_core.fit(X, y, n_estimators=1, max_depth=2, reg_lambda=0, base_score=0.5)
assert "xgb_viz" not in sys.modules
sys.stdout.buffer.write(trace.rounds[0].trees[0]._repr_svg_().encode())
"""


def test_a_tree_displays_as_its_diagram_with_only_the_core_imported():
    svg = ElementTree.fromstring(
        subprocess.run([sys.executable, "-c", CELL], capture_output=True, check=True).stdout
    )
    text = " ".join(svg.itertext())
    assert svg.tag == "{http://www.w3.org/2000/svg}svg"
    assert "< 15" in text and "120.3" in text  # StatQuest's first split and its gain
