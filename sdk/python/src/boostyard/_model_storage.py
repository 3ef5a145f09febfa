"""Changes whether a service holds a model, and whether the model needs it."""

from __future__ import annotations

import contextlib

from boostyard._errors import ConflictError, NotFoundError
from boostyard._http import Transport, segment
from boostyard._model import Model
from boostyard._service_predictor import import_file


def reference_of(model: Model | str, transport: Transport) -> str:
    """What a service knows the model by. A `Model` is imported there if need be."""
    if isinstance(model, str):
        return model
    if not isinstance(model, Model):
        raise ValueError(
            f"a {type(model).__name__} is no model; give a Model, its id or such as 'churn@3'"
        )
    if model._is_temporary:
        return str(import_file(transport, model._json())["id"])
    try:
        transport.get(f"/models/{segment(model.id)}")
    except NotFoundError:
        stored = import_file(transport, model._json())
        if transport is not model._transport:
            return str(stored["id"])
        model._description["id"] = stored["id"]
    return model.id


def detach(model: Model) -> None:
    """Fetches all that the model would otherwise ask its service for later."""
    model._json()
    if not model._is_local():
        model._describe_fully()


def make_temporary(model: Model) -> None:
    """Deletes a model that its caller has just trained from the service, and keeps it here.

    To predict, it is then imported as one that the service soon deletes by itself.
    """
    if model._is_temporary:
        return
    model._json()
    # A conflict says that somebody has found a use for it already.
    with contextlib.suppress(ConflictError):
        model._transport.delete(model._route())
        model._is_temporary = True


def reconnect(model: Model, transport: Transport) -> None:
    model._transport = transport
