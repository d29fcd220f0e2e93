"""The workers of a Dask cluster, doing the same jobs as threads do."""

import logging
import pickle
import platform
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from threading import Event
from typing import Any

import antlab
from antlab import engine
from antlab.errors import InputError
from antlab.experiments.jobs import Job, do_job
from antlab.experiments.store import Outcome
from antlab.experiments.sweep import Pending

_SECONDS_TO_CONNECT = 5
_SECONDS_TO_ANSWER = 30
_SAME_EVERYWHERE = "Install the same antlab[cluster] for the scheduler and every worker."


def _version() -> str:
    return f"antlab {antlab.__version__} (engine {engine.ENGINE_VERSION})"


def _do_remotely(version: str, pickled_job: bytes) -> list[Outcome]:
    # Every job checks, since workers join at any time. It is still pickled so that another
    # version meets this check before it meets classes that it does not know.
    if version != _version():
        raise InputError(f"a worker runs {_version()}, and this is {version}. {_SAME_EVERYWHERE}")
    return do_job(pickle.loads(pickled_job), Event())


class Cluster:
    seconds_a_job = 1.0  # Dask spends some 14 ms on a task

    def __init__(self, client: Any, address: str, patience: float) -> None:
        self._client, self._address, self._patience = client, address, patience
        self._executor = client.get_executor(pure=False)
        self._threads, self._counted_at, self._last_seen = 0, 0.0, time.monotonic()

    def threads(self) -> int:
        """Asked of the scheduler twice a second: with no workers, jobs would wait for ever."""
        if time.monotonic() >= self._counted_at + 0.5:
            self._threads = sum(self._ask("ncores").values())
            self._counted_at = time.monotonic()
        if self._threads:
            self._last_seen = time.monotonic()
        elif time.monotonic() >= self._last_seen + self._patience:
            raise InputError(
                f"the scheduler at {self._address} has had no workers for {self._patience:g} s. "
                f"Start one with `dask worker {self._address}`, or raise --wait."
            )
        return max(1, self._threads)

    def submit(self, job: Job) -> Pending:
        with self._contact():
            pending: Pending = self._executor.submit(_do_remotely, _version(), pickle.dumps(job))
        return pending

    def outcomes(self, finished: Pending) -> list[Outcome]:
        from distributed import KilledWorker

        if finished.cancelled():
            raise self._lost()
        match finished.exception():
            case None | InputError():
                return finished.result()
            case KilledWorker():
                raise InputError(
                    "the same runs were lost with several workers in turn. They may lack memory, "
                    "or run another version of antlab; see their logs."
                )
            case error:
                problem = f"{type(error).__name__}: {error}".splitlines()[0][:120].rstrip(".")
                raise InputError(f"the cluster cannot run antlab: {problem}. {_SAME_EVERYWHERE}")

    def stop(self) -> None:
        """Closing the client is what cancels its jobs."""

    def check_versions(self) -> None:
        """Dask itself only warns, though jobs between unlike versions may hang."""
        ours = {"distributed": metadata.version("distributed"), "python": platform.python_version()}
        theirs = self._ask("versions")["packages"]
        for package, version in ours.items():
            if str(theirs.get(package)).split(".")[:2] != version.split(".")[:2]:
                raise InputError(
                    f"the scheduler at {self._address} runs {package} {theirs.get(package)}, "
                    f"and this is {version}. {_SAME_EVERYWHERE}"
                )

    def _ask(self, question: str) -> Any:
        with self._contact():
            request = getattr(self._client.scheduler, question)
            return self._client.sync(request, callback_timeout=_SECONDS_TO_ANSWER)

    @contextmanager
    def _contact(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # what Dask raises depends on how far its client has shut down
            raise self._lost() from None

    def _lost(self) -> InputError:
        return InputError(f"the scheduler at {self._address} has stopped answering.")


@contextmanager
def connect(address: str, patience: float) -> Iterator[Cluster]:
    """The cluster at `address`, which may be without workers for `patience` seconds."""
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'antlab[cluster]'.") from None

    # Each fault is told in one line, in place of Dask's tracebacks.
    for name in ("distributed", "tornado", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module="distributed")
    client: Any = distributed.Client
    try:
        client = client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except ValueError:
        raise InputError(f"{address} is no address. Write it as in tcp://host:8786.") from None
    except Exception:
        raise InputError(
            f"no Dask scheduler answers at {address}. Check the address that `dask scheduler` "
            "printed, and that both sides run the same version of Dask."
        ) from None
    try:
        cluster = Cluster(client, address, patience)
        cluster.check_versions()
        yield cluster
    finally:
        with suppress(Exception):
            client.close(timeout=0.3)
