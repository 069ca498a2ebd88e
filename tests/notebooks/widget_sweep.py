"""A pytest plugin: after nbval has run a lecture's cells, drive its widgets in the same kernel."""

import json
from pathlib import Path

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from pgmcourse.course.authoring.refresh import WIDGET_VIEW

DRIVER = Path(__file__).with_name("widget_driver.py").read_text(encoding="utf-8")
SWEEP_SECONDS = 900


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and collector.path.parent.name == "lectures" and report.passed:
        report.result.append(WidgetSweep.from_parent(collector, name="widgets", cells=list(report.result)))
    return report


class WidgetSweep(pytest.Item):
    """Every control of every widget that the lecture showed works over its whole range."""

    def __init__(self, *, cells: list[IPyNbCell], **arguments):
        super().__init__(**arguments)
        self.cells = [cell for cell in cells if not cell.options["skip"]]

    def runtest(self):
        for cell in self.cells:
            if cell.test_outputs is None:  # it was deselected, as by `-k widgets`
                cell.runtest()
        bundles = [output.get("data", {}) for cell in self.cells for output in cell.test_outputs]
        shown = [bundle[WIDGET_VIEW]["model_id"] for bundle in bundles if WIDGET_VIEW in bundle]
        if not shown:
            pytest.fail("the lecture shows no widget", pytrace=False)
        if faults := json.loads(self._printed_by(f"{DRIVER}\nreport({shown})")):
            pytest.fail("\n".join(faults), pytrace=False)

    def _printed_by(self, source):
        if not self.parent.kernel.is_alive():
            pytest.fail("the lecture's kernel has died", pytrace=False)
        messages = []
        reply = self.parent.kernel.kc.execute_interactive(
            source, allow_stdin=False, timeout=SWEEP_SECONDS, output_hook=messages.append
        )["content"]
        if reply["status"] != "ok":
            pytest.fail("\n".join(reply["traceback"]), pytrace=False)
        return "".join(message["content"]["text"] for message in messages if message["msg_type"] == "stream")

    def reportinfo(self):
        return self.path, 0, f"{self.path.name}::{self.name}"
