"""Makes a model from its file."""

from __future__ import annotations

import os
import re
import uuid
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from boostyard._config import BackendConfig
from boostyard._http import Transport
from boostyard._local.engine import start
from boostyard._local.models import ModelFile
from boostyard._model import Model
from boostyard._service_predictor import import_file

# In UBJSON, the length of the first name would follow the brace.
_JSON_START = re.compile(rb'\s*\{\s*"')


def load_model(source: str | os.PathLike[str] | bytes | bytearray) -> Model:
    """Opens a model file of ours or of XGBoost's, in JSON or UBJSON, by its path or its bytes."""
    is_content = isinstance(source, (bytes, bytearray))
    file = bytes(source) if is_content else Path(source).expanduser().read_bytes()  # type: ignore[arg-type]
    transport = Transport(BackendConfig())
    if not transport.is_local():
        stored = import_file(transport, file, temporary=True)
        model = Model(transport, stored | {"is_unstored": True})
        model._json()
        return model
    start()
    model = model_from_bytes(file if _JSON_START.match(file) else ModelFile(file).convert("json"))
    model._describe_fully()
    return model


def model_from_bytes(file: bytes, config: BackendConfig | None = None) -> Model:
    """The file is JSON. Nothing reads it until the model is used."""
    return Model(Transport(config or BackendConfig()), description_of_file(file), file)


def description_of_file(file: bytes) -> dict[str, Any]:
    """Of a model that no service has, as far as it is known without reading the file."""
    return {
        "id": str(uuid.uuid4()),
        "is_unstored": True,
        "job": None,
        "metrics": {},
        "importances": None,
        "size_bytes": len(file),
        "created_at": datetime.now(timezone.utc).isoformat(),
    }
