"""A stand-in for a phone's camera app: a Motion JPEG stream on loopback, which can stall."""

import threading
import time
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from typing import Self


class PhoneStream:
    """Sends what it is given to `play`, and then repeats the last picture, as compression does with a still table."""

    def __init__(self, first_jpeg: bytes, fps: float, path: str = "/video") -> None:
        self.stalled = False  # connections stay open and nothing is sent
        self.connections = 0
        self.connected_at = 0.0
        self.cpu_seconds = 0.0  # spent on sending, for benchmarks to leave out
        self._jpeg, self._fps = first_jpeg, fps
        self._coming: SimpleQueue[bytes] = SimpleQueue()
        self._closed = threading.Event()
        stream = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                if self.path.partition("?")[0] == path:
                    stream._send(self)
                else:
                    self.send_response(200)
                    self.send_header("Content-Type", "text/html")
                    self.end_headers()
                    self.wfile.write(b"<!doctype html><title>Camera app</title>")

            def log_message(self, format: str, *args: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def play(self, jpegs: Iterable[bytes]) -> None:
        for jpeg in jpegs:
            self._coming.put(jpeg)

    def _send(self, client: BaseHTTPRequestHandler) -> None:
        self.connections += 1
        connection = self.connections
        due = self.connected_at = time.monotonic()
        try:
            client.send_response(200)
            client.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            client.end_headers()
            while connection == self.connections and not self._closed.wait(max(0.0, due - time.monotonic())):
                due += 1 / self._fps
                if self.stalled:
                    continue
                self._jpeg = self._jpeg if self._coming.empty() else self._coming.get()
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(self._jpeg)}\r\n\r\n"
                client.wfile.write(head.encode() + self._jpeg + b"\r\n")
                self.cpu_seconds = time.thread_time()
        except ConnectionError:
            pass  # the viewer has hung up
