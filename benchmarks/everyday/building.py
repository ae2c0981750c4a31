"""Parts from which a workspace and its web site are built."""

import json
import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def write_pdf(path, pages):
    from fpdf import FPDF

    pdf = FPDF()
    pdf.set_font("helvetica", size=10)
    for text in pages:
        pdf.add_page()
        pdf.multi_cell(0, 5, text)
    path.parent.mkdir(parents=True, exist_ok=True)
    pdf.output(path)


def write_workbook(path, rows):
    from openpyxl import Workbook

    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(path)


def git(root, *arguments, author="Author"):
    identity = ["-c", f"user.name={author}", "-c", "user.email=author@example.org"]
    isolated = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    subprocess.run(
        ["git", *identity, *arguments], cwd=root, env=isolated, check=True, capture_output=True
    )


@contextmanager
def web_site(respond):
    """`respond(path, query)` gives HTML, data for JSON, or None. Yields the site's address."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            page = respond(url.path, dict(parse_qsl(url.query)))
            is_html = isinstance(page, str)
            self.send_response(404 if page is None else 200)
            self.send_header(
                "Content-Type", "text/html; charset=utf-8" if is_html else "application/json"
            )
            self.end_headers()
            self.wfile.write(
                (page if is_html else json.dumps(page or {"error": "not found"})).encode()
            )

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
