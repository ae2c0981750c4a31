"""The embedded engine beside a llama-server: uv run python benchmarks/engines.py GGUF PROGRAM"""

import os
import socket
import subprocess
import sys
import time

import httpx2
from harness import model_server, print_row

PROMPT = "The committee met on Tuesday and agreed to postpone the vote. " * 25


def measure(name, url):
    key = {"Authorization": f"Bearer {os.environ['TOOLCRIB_MODEL_API_KEY']}"}
    body = {"prompt": PROMPT, "n_predict": 32, "cache_prompt": False, "ignore_eos": True}
    with httpx2.Client(
        base_url=url.removesuffix("/v1"), headers=key, timeout=300, trust_env=False
    ) as http:
        for _ in range(2):  # The first run reads the weights in.
            timings = http.post("/completion", json=body).json()["timings"]
    print_row(name, timings["prompt_per_second"], timings["predicted_per_second"])


def main(model, program):
    print_row("Engine", "Prompt, tokens a second", "Reply, tokens a second")
    with model_server(model, 4096) as url:
        measure("Embedded", url)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-m", model, "-c", "4096", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            time.sleep(6)
            measure("llama-server", f"http://127.0.0.1:{port}")
        finally:
            server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
