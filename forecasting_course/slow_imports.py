"""Importing this first saves over a second in each process that reads a notebook or serves JupyterLab.

If it can, jsonschema imports rfc3987_syntax, which builds dozens of parsers on the spot. They check
the "iri" formats, which none of Jupyter's schemas has.
"""

import sys

sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
