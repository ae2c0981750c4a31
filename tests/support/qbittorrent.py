"""A real qBittorrent on loopback, with everything off that would look for other machines."""

import base64
import hashlib
import socket
import subprocess
import time

from support.site import free_port

PASSWORD = "canary 7&pass=word"
_SETTINGS = """
[LegalNotice]
Accepted=true
[Network]
PortForwardingEnabled=false
[BitTorrent]
Session\\DHTEnabled=false
Session\\DisableAutoTMMByDefault=false
Session\\PeXEnabled=false
Session\\LSDEnabled=false
Session\\AddTrackersEnabled=false
Session\\InterfaceAddress=127.0.0.1
Session\\Port={peer_port}
Session\\DefaultSavePath={folder}/saved
[Preferences]
Advanced\\updateCheck=false
Connection\\ResolvePeerCountries=false
Connection\\ResolvePeerHostNames=false
WebUI\\UseUPnP=false
WebUI\\Address=127.0.0.1
WebUI\\Port={port}
WebUI\\Username=owner
WebUI\\Password_PBKDF2="@ByteArray({password})"
"""
_PLUGIN = """#VERSION: 1.0
from novaprinter import prettyPrinter

class shelf:
    url, name, supported_categories = "http://shelf.invalid", "Shelf", {"all": ""}

    def search(self, what, cat="all"):
        prettyPrinter({"link": "magnet:?xt=urn:btih:" + "c" * 40, "name": what, "size": "2 MB",
                       "seeds": 3, "leech": 0, "engine_url": self.url})
"""


class RealQbittorrent:
    def __init__(self, folder):
        port, peer_port = free_port(), free_port()
        salt = bytes(16)
        key = hashlib.pbkdf2_hmac("sha512", PASSWORD.encode(), salt, 100_000)
        password = b":".join(map(base64.b64encode, (salt, key))).decode()
        settings = _SETTINGS.format(
            port=port, peer_port=peer_port, folder=folder, password=password
        )
        files = {"config/qBittorrent.conf": settings, "data/nova3/engines/shelf.py": _PLUGIN}
        for name, text in files.items():
            (file := folder / "qBittorrent" / name).parent.mkdir(parents=True)
            file.write_text(text)
        self.host, self.saved = f"127.0.0.1:{port}", folder / "saved"
        self.saved.mkdir()
        words = ["qbittorrent-nox", f"--profile={folder}"]
        self._process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT)
        while self._process.poll() is None and not _listens(port):
            time.sleep(0.05)

    def close(self):
        self._process.kill()
        self._process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def torrent_of(name, content):
    """A private torrent of one small file, with no tracker."""
    return b"d4:infod6:lengthi%de4:name%d:%s12:piece lengthi16384e6:pieces20:%s7:privatei1eee" % (
        len(content),
        len(name),
        name.encode(),
        hashlib.sha1(content).digest(),
    )
