"""Settings for a process that is the course's own. Importing the library changes none of them."""

import gc
import sys


def start_quickly() -> None:
    # jsonschema would spend two seconds importing this, to check a format that no schema of Jupyter's has.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # By default, a sixth of the time of the large imports goes on looking for garbage that is not there.
    gc.set_threshold(50_000)
