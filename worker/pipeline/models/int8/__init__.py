"""Run a torch model's large layers in 8-bit integers, on ONNX Runtime."""

import os

# Or it reports to Microsoft from the moment that it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
