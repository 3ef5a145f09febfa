"""Where the service is, and how to sign in."""

from __future__ import annotations

import functools
import logging
import os
import re
import socket
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from boostyard._errors import ServiceUnreachableError

_HOME = ".boostyard"


@dataclass(frozen=True)
class BackendConfig:
    """What is left out comes from its BOOSTYARD_* variable, or else from a local service's home.

    Args:
        url: Such as `https://boostyard.example.com:8470`.
        token: The bearer token. No pickle holds it: what is unpickled finds one as if none were
            given.
        home: The home of a local service; `~/.boostyard` by default.
        ca_certificate: A PEM file to trust in place of the usual authorities.
        retry_seconds: How long a call outlasts an outage: by default 120 once the service has
            answered this client, and 5 before.
    """

    url: str | None = None
    token: str | None = field(default=None, repr=False)
    home: str | os.PathLike[str] | None = None
    ca_certificate: str | os.PathLike[str] | None = None
    retry_seconds: float | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "token": None}

    # Copying would go through __getstate__, and scikit-learn's clone needs the token.
    def __copy__(self) -> BackendConfig:
        return replace(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> BackendConfig:
        return replace(self)


@dataclass(frozen=True)
class Endpoint:
    url: str
    token: str | None = field(repr=False)
    ca_certificate: str | None

    @property
    def is_loopback(self) -> bool:
        return _is_loopback(self.url)


def is_local(config: BackendConfig | None = None) -> bool:
    """Whether no service is configured or running, so that the local engine takes the calls."""
    if config is not None and (config.url or config.token or config.home):
        return False
    if _setting(None, "URL"):
        return False
    if home := _setting(None, "HOME"):
        # A service that has run in a chosen home counts as configured, even while it is down.
        return not any(_is_in(home, name) for name in ("url", "token"))
    home = default_home()
    if not _is_in(home, "url"):
        return True
    url = _read(Path(home, "url"))
    if url is not None and _has_died(url):
        _warn_of_death(url, home)
        return True
    return url is None


def default_home() -> str:
    """The account's if it exists, unless a service is running in that of $HOME.

    The Java SDK's `DefaultHome` must choose alike.
    """
    usual = os.path.expanduser(f"~/{_HOME}")
    accounts = _accounts_home()
    if accounts is None or accounts == usual or not os.path.exists(accounts):
        return usual
    url = _read(Path(usual, "url")) if _is_in(usual, "url") else None
    return accounts if url is None or _has_died(url) else usual


def _accounts_home() -> str | None:
    return _home_of(os.getuid()) if hasattr(os, "getuid") else None


@functools.cache
def _home_of(user: int) -> str | None:
    """Every prediction asks, and the accounts may be on a server."""
    import pwd

    try:
        return os.path.join(pwd.getpwuid(user).pw_dir, _HOME)
    except KeyError:
        return None


def _is_in(home: str, name: str) -> bool:
    return os.access(f"{os.path.expanduser(home)}/{name}", os.F_OK)


def _has_died(url: str) -> bool:
    """A service that was killed has left its address in its home."""
    parts = urlsplit(url)
    try:
        socket.create_connection((parts.hostname, parts.port or 0), timeout=1).close()
    except ConnectionRefusedError:
        return True
    except (OSError, ValueError):
        pass
    return False


@functools.cache
def _warn_of_death(url: str, home: str) -> None:
    logging.getLogger("boostyard").warning(
        "the service at %s is no longer running, so the local engine is used; "
        "delete %s/url to silence this",
        url,
        home,
    )


def locate(config: BackendConfig) -> Endpoint:
    """Reads the home anew, since a service that was restarted may have another port."""
    home = Path(_setting(config.home, "HOME") or default_home()).expanduser()
    local_url = _read(home / "url")
    url = _setting(config.url, "URL") or local_url
    if url is None:
        raise ServiceUnreachableError(
            f"no service is running in {home}; start one with 'boostyard serve', "
            "or set BOOSTYARD_URL"
        )
    url = _checked_url(url)
    token = _setting(config.token, "TOKEN")
    # The home's token belongs to this machine's service, so it is offered to no other.
    if token is None and (url == local_url or _is_loopback(url)):
        token = _read(home / "token")
    if token is not None and not re.fullmatch("[!-~]+", token):
        raise ValueError("the token has a space or a character that no token has")
    return Endpoint(url, token, _setting(config.ca_certificate, "CA_CERTIFICATE"))


def _setting(given: str | os.PathLike[str] | None, variable: str) -> str | None:
    return os.fspath(given or os.environ.get("BOOSTYARD_" + variable, "")).strip() or None


def _read(file: Path) -> str | None:
    try:
        return file.read_text(encoding="utf-8").strip() or None
    except FileNotFoundError:
        return None


def _checked_url(url: str) -> str:
    if "@" in url:
        raise ValueError("the service's URL has a user or password in it; give a token instead")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f"the service's URL is {url!r}; write it like http://host:8470")
    return url.rstrip("/")


def _is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
