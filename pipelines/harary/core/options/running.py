"""Options that say where and how a job runs. None of them changes a result."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from .base import Options


class RunOptions(Options):
    device: Literal["auto", "cpu", "gpu"] = Field(
        "auto", description="Where to compute. auto takes a GPU when the job is large enough to gain."
    )
    overwrite: bool = Field(False, description="Replace results of another input or other settings.")
    verify: bool = Field(False, description="Check each result by another method.")


class MessageOptions(Options):
    quiet: bool = Field(False, description="Show only warnings, errors and the answer.")
    log_format: Literal["text", "json"] = Field(
        "text", description="The form of messages. json writes one event a line, for schedulers."
    )


class ClusterOptions(Options):
    workers: int | None = Field(None, ge=1, description="Start this many Dask workers on this host.")
    scheduler: str | None = Field(None, description="Address or scheduler file of a running Dask cluster.")
    tls_ca_file: Path | None = Field(None, description="Certificate authority of a TLS cluster.")
    tls_cert: Path | None = Field(None, description="This client's certificate for a TLS cluster.")
    tls_key: Path | None = Field(None, description="This client's private key for a TLS cluster.")
    dashboard: bool = Field(False, description="Serve Dask's dashboard for these workers, on loopback.")
    cluster_timeout: float = Field(
        30.0, gt=0, description="Seconds to wait for the scheduler, or for a worker when there is none."
    )
    checkpoint_every: float = Field(60.0, gt=0, description="Seconds between saves of the progress.")

    @model_validator(mode="after")
    def _one_cluster(self) -> Self:
        if self.workers is not None and self.scheduler is not None:
            raise ValueError("give workers or scheduler, not both")
        if len({file is None for file in (self.tls_ca_file, self.tls_cert, self.tls_key)}) > 1:
            raise ValueError("TLS needs all of tls_ca_file, tls_cert and tls_key")
        if self.dashboard and self.workers is None:
            raise ValueError("dashboard needs workers: a cluster that is already running serves its own")
        return self
