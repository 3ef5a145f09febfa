"""As in Kubeflow, a failure is a RuntimeError, a bad argument a ValueError."""

from __future__ import annotations

from boostyard._records import TrainJob


class BoostyardError(RuntimeError):
    """Anything that went wrong at the service, or on the way to it."""


class ServiceUnreachableError(BoostyardError):
    """No service was found, or it did not answer."""


class ApiError(BoostyardError):
    """The service refused a request. `code` is stable, such as `job_name_in_use`.

    `field` is the field, parameter or read option at fault, if the service has named one.
    `retry_after` is how many seconds the service asked the client to wait, or 0.
    """

    field: str | None = None
    retry_after: float = 0

    def __init__(self, message: str, status: int = 0, code: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.code = code


class InvalidRequestError(ApiError, ValueError):
    """A parameter, column, field or file is not valid."""


class AccessDeniedError(ApiError):
    """The token is not valid, or lacks a right."""


class NotFoundError(ApiError):
    """The token's team has no such job, dataset, model or artifact."""


class ConflictError(ApiError):
    """A name is in use, or a thing is not in a state that allows this."""


class JobFailedError(BoostyardError):
    """A job that was waited for has failed. `job.error` has the cause."""

    def __init__(self, message: str, job: TrainJob | None = None) -> None:
        super().__init__(message)
        self.job = job


class JobCancelledError(BoostyardError):
    """A job that was waited for has been cancelled."""


def refusal(status: int, code: str, message: str) -> ApiError:
    kinds: dict[int, type[ApiError]] = {
        400: InvalidRequestError,
        401: AccessDeniedError,
        403: AccessDeniedError,
        404: NotFoundError,
        409: ConflictError,
        413: InvalidRequestError,
        422: InvalidRequestError,
    }
    return kinds.get(status, ApiError)(message, status, code)
