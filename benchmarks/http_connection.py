"""One kept-alive HTTP connection with Chromium's headers. It is light, since it shares the server's cores."""

import asyncio
import gzip
from urllib.parse import urlsplit

HEADERS = {
    "accept": "*/*",
    "accept-encoding": "gzip, deflate, br, zstd",
    "accept-language": "en-GB",
    "connection": "keep-alive",
    "sec-ch-ua": '"Not:A-Brand";v="8", "Chromium";v="156"',
    "sec-ch-ua-mobile": "?0",
    "sec-ch-ua-platform": '"Linux"',
    "sec-fetch-dest": "empty",
    "sec-fetch-mode": "cors",
    "sec-fetch-site": "same-origin",
    "user-agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0",
}


class HttpConnection:
    def __init__(self, url: str) -> None:
        self.address = urlsplit(url)
        self.headers = HEADERS | {"host": self.address.netloc, "origin": url, "referer": f"{url}/"}
        self.headers["cookie"] = "boostlab_work=1"
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def fetch(self, path: str, body: bytes | None = None) -> tuple[int, bytes]:
        """The status and the content. It is a POST if there is a body."""
        if self.streams:
            try:
                return await self.exchange(*self.streams, path, body)
            except (asyncio.IncompleteReadError, ConnectionError):
                self.close()  # the server closes an idle connection, and a browser then opens another
        self.streams = await asyncio.open_connection(self.address.hostname, self.address.port)
        return await self.exchange(*self.streams, path, body)

    async def exchange(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, path: str, body: bytes | None
    ) -> tuple[int, bytes]:
        described = {"content-type": "text/plain;charset=UTF-8", "content-length": len(body)} if body else {}
        lines = [f"{'POST' if body else 'GET'} {path} HTTP/1.1"]
        lines += [f"{name}: {value}" for name, value in (self.headers | described).items()]
        writer.write("\r\n".join([*lines, "", ""]).encode() + (body or b""))
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().strip().splitlines()
        headers = dict(line.split(": ", 1) for line in lines)
        content = await reader.readexactly(int(headers["content-length"]))
        return int(status.split()[1]), gzip.decompress(content) if "content-encoding" in headers else content

    def close(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None
