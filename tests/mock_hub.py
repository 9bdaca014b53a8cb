"""As much of the Hugging Face Hub as its client needs to download files, on loopback."""

import contextlib
import hashlib
import http.server
import json
import threading
from urllib.parse import unquote, urlsplit

from huggingface_hub import constants

COMMIT = "0123456789" * 4


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = unquote(urlsplit(self.path).path).removeprefix("/api/models")
        user, repository, route, revision, name = [*path.split("/", 5)[1:], *[""] * 4][:5]
        folder, content = self.server.repositories.get(f"{user}/{repository}"), b""
        error = None
        if folder is None:
            error = "RepoNotFound"
        elif revision not in ("", "main", "v1", COMMIT):
            error = "RevisionNotFound"
        elif not (folder / name).exists():
            error = "EntryNotFound"
        elif route == "resolve":
            content = (folder / name).read_bytes()
        elif route == "tree":
            files = [one.name for one in (folder / name).iterdir()]
            listed = [{"type": "file", "path": one, "size": 1, "oid": "0"} for one in files]
            content = json.dumps(listed).encode()
        else:
            content = json.dumps({"id": f"{user}/{repository}", "sha": COMMIT}).encode()
        self.send_response(404 if error else 200)
        self.send_header("X-Error-Code", error or "")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", len(content))
        self.end_headers()
        if content and self.command == "GET":
            self.server.downloads += [name] if route == "resolve" else []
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
