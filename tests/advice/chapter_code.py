"""A chapter's own functions, so that a trial tests the code that students read."""

import ast
import json
from types import SimpleNamespace

from forecasting_lib.inputs.datasets import course_files


def code_of(chapter):
    """The source of each code cell."""
    (path,) = (course_files() / "notebooks").glob(f"{chapter:02}-*.ipynb")
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def functions_of(chapter, **names):
    """Run only the chapter's imports and definitions. `names` are the variables that they use."""
    code = "\n".join(code_of(chapter))
    kept = [
        node
        for node in ast.parse(code).body
        if isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)
    ]
    exec(compile(ast.Module(kept, []), f"chapter {chapter}", "exec"), names)
    return SimpleNamespace(**names)
