"""Keeps a job supplied with agents that hold all its partitions between them."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from distributed import CancelledError, Client, Future, KilledWorker, fire_and_forget, wait

from boostyard._errors import BoostyardError
from boostyard.dask._command import Service
from boostyard.dask._share import ShareLostError, WorkerShare
from boostyard.dask._tables import Partition

_POLL_SECONDS = 0.05
_LEAVING_SECONDS = 10
_GONE = "a partition is lost, and Dask cannot compute it again; scattered data has no recipe"


@dataclass
class _Member:
    """A worker in the gang. Its tasks run there or nowhere."""

    address: str
    share: Future
    partitions: list[Partition] = field(default_factory=list)
    writes: list[Future] = field(default_factory=list)
    agent: Future | None = None

    def tasks(self) -> list[Future]:
        return [self.share, *self.writes, *([self.agent] if self.agent else [])]


class Gang:
    """The client's side of it. Nothing here waits for a task of a worker that may have died."""

    def __init__(self, client: Client, partitions: Sequence[Partition]) -> None:
        self._client = client
        self._datasets = sorted({partition.table.dataset for partition in partitions})
        self._homeless = list(partitions)
        self._members: dict[str, _Member] = {}

    def __len__(self) -> int:
        return len(self._members)

    def is_whole(self) -> bool:
        """Drops the members that are lost, and raises what keeps any other from working."""
        living = self._client.nthreads()
        for member in list(self._members.values()):
            if member.address not in living or _is_lost(member):
                del self._members[member.address]
                self._homeless += member.partitions
        return not self._homeless

    def gather(self, while_waiting: Callable[[], None]) -> None:
        """Has each partition written on a worker that holds it, once Dask has computed it."""
        while not self.is_whole() or not all(
            write.done() for member in self._members.values() for write in member.writes
        ):
            self._house_those_computed()
            while_waiting()
            time.sleep(_POLL_SECONDS)
        # A write that has just ended may have failed.
        if not self.is_whole():
            self.gather(while_waiting)

    def start_agents(self, service: Service) -> None:
        for member in self._members.values():
            if member.agent is None:
                member.agent = self._submit(
                    member.address, WorkerShare.run_agent, member.share, service
                )

    def disband(self) -> None:
        """Once the job has ended, its agents leave by themselves."""
        agents = [member.agent for member in self._members.values() if member.agent]
        with contextlib.suppress(TimeoutError, asyncio.TimeoutError):
            wait(agents, _LEAVING_SECONDS)
        living = self._client.nthreads()
        for member in self._members.values():
            if member.agent is None and member.address in living:
                fire_and_forget(self._submit(member.address, WorkerShare.delete, member.share))
        self._members.clear()

    def _house_those_computed(self) -> None:
        if not self._homeless:
            return
        try:
            holders = self._client.who_has([partition.data for partition in self._homeless])
        except CancelledError as error:
            raise BoostyardError(_GONE) from error
        waiting, self._homeless = self._homeless, []
        for partition in waiting:
            addresses = holders.get(partition.data.key)
            if addresses:
                self._house(partition, min(addresses, key=self._load))
            else:
                if partition.data.status == "error":
                    partition.data.result()
                self._homeless.append(partition)

    def _load(self, address: str) -> int:
        return len(self._members[address].partitions) if address in self._members else 0

    def _house(self, partition: Partition, address: str) -> None:
        if address not in self._members:
            share = self._submit(address, WorkerShare.create, self._datasets)
            self._members[address] = _Member(address, share)
        member, table = self._members[address], partition.table
        roles = [[[rows.data, rows.start, rows.stop] for rows in role] for role in partition.roles]
        contents = (partition.file, partition.data, roles, table.columns, table.value_columns)
        member.partitions.append(partition)
        member.writes.append(self._submit(address, WorkerShare.write, member.share, *contents))

    def _submit(self, address: str, task: Callable[..., Any], *arguments: Any) -> Future:
        future: Future = self._client.submit(task, *arguments, workers=[address], pure=False)
        return future


def _is_lost(member: _Member) -> bool:
    for task in member.tasks():
        if task.status == "cancelled":
            raise BoostyardError(_GONE)
        error = task.exception() if task.status == "error" else None
        if isinstance(error, (ShareLostError, KilledWorker)):
            return True
        if error is not None:
            kind = ValueError if isinstance(error, ValueError) else BoostyardError
            raise kind(f"on the Dask worker {member.address}, {error}") from error
    return member.agent is not None and member.agent.status == "finished"
