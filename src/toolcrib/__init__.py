"""Safe, undoable hands on your computer for any language model."""

import os

# These libraries report on their use unless told otherwise before they are imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
