"""A file server on loopback that misbehaves on request, and catalogs that point at it."""

import hashlib
import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@dataclass
class Server:
    folder: Path
    url: str = ""
    # One fault a request, in order: an HTTP status, a status with its Retry-After header as a
    # pair, "cut", "cut-unannounced" or "stall".
    faults: list = field(default_factory=list)
    supports_ranges: bool = True
    # (path, Range header) of every request.
    requests: list = field(default_factory=list)
    closing: threading.Event = field(default_factory=threading.Event)

    def catalog(self, hashes=True):
        """TOML for LEXREL_CATALOG that declares every served file, as `<collection>/<name>`."""
        lines = []
        for collection in sorted(path for path in self.folder.iterdir() if path.is_dir()):
            lines += [f'["{collection.name}"]', f'base = "{self.url}/{collection.name}"']
            for file in sorted(path for path in collection.rglob("*") if path.is_file()):
                name = json.dumps(file.relative_to(collection).as_posix())
                digest = hashlib.sha256(file.read_bytes()).hexdigest()
                lines.append(f"files.{name}.size = {file.stat().st_size}")
                lines += [f'files.{name}.sha256 = "{digest}"'] if hashes else []
        return "\n".join(lines) + "\n"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        state = self.server.state
        wanted = self.headers["Range"]
        state.requests.append((self.path, wanted))
        fault = state.faults.pop(0) if state.faults else None
        file = state.folder / self.path.lstrip("/")
        if fault == "stall":
            state.closing.wait()
        elif isinstance(fault, tuple):
            self.send_response(fault[0])
            self.send_header("Retry-After", fault[1])
            self.end_headers()
        elif isinstance(fault, int) or not file.is_file():
            self.send_error(fault if isinstance(fault, int) else 404)
        else:
            self._send(file.read_bytes(), wanted if state.supports_ranges else None, fault)

    def _send(self, content, wanted, fault):
        start = int(wanted.removeprefix("bytes=").rstrip("-")) if wanted else 0
        if wanted and start >= len(content):
            self.send_error(416)
            return
        body = content[start:]
        self.send_response(206 if wanted else 200)
        if wanted:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        if fault != "cut-unannounced":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault else body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve(folder):
    """Serve the files under `folder`, laid out like a mirror, and yield the `Server`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as httpd:
        httpd.state = Server(Path(folder), f"http://127.0.0.1:{httpd.server_port}")
        thread = threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True)
        thread.start()
        try:
            yield httpd.state
        finally:
            httpd.state.closing.set()
            httpd.shutdown()
            thread.join()
