"""As much of the Hugging Face Hub as its client needs to download files, on loopback."""

import contextlib
import hashlib
import http.server
import threading
from urllib.parse import unquote

from huggingface_hub import constants

COMMIT = "0123456789" * 4


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        repository, _, place = unquote(self.path[1:]).partition("/resolve/")
        revision, _, name = place.partition("/")
        folder, content = self.server.repositories.get(repository), b""
        if folder is None:
            status, headers = 404, {"X-Error-Code": "RepoNotFound"}
        elif revision not in ("main", "v1", COMMIT):
            status, headers = 404, {"X-Error-Code": "RevisionNotFound"}
        elif not (folder / name).is_file():
            status, headers = 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT}
        else:
            content = (folder / name).read_bytes()
            tag = hashlib.sha256(content).hexdigest()
            status, headers = 200, {"ETag": f'"{tag}"', "X-Repo-Commit": COMMIT}
        self.send_response(status)
        for header in (headers | {"Content-Length": len(content)}).items():
            self.send_header(*header)
        self.end_headers()
        if content and self.command == "GET":
            self.server.downloads.append(name)
            self.wfile.write(content)

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def mock_hub(repositories, cache, monkeypatch):
    """Serves a folder for each repository, to this process and its children. Yields downloads."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.repositories, server.downloads = repositories, []
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("HF_HOME", str(cache))
        monkeypatch.setenv("HF_HUB_CACHE", str(cache / "hub"))
        # The client has read those variables already.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache / "hub"))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server.downloads
        finally:
            server.shutdown()
