"""The other browser tests rely on this to show that a page needs no network."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scripts.jupyterlab_driver import offline_page

pytestmark = pytest.mark.browser


def test_a_request_to_any_other_name_is_refused_and_noted(browser):
    served, blocked = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.append(self.path)
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = offline_page(browser, blocked)
        page.goto(f"http://127.0.0.1:{server.server_port}/near")
        far = f"http://localhost:{server.server_port}/far"
        reached = page.evaluate("url => fetch(url, {mode: 'no-cors'}).then(() => true, () => false)", far)
        page.context.close()
        server.shutdown()
    assert (reached, blocked) == (False, [far])
    assert "/near" in served
    assert "/far" not in served
