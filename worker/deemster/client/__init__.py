"""Publish requests, wait for answers and consume results, blocking or with asyncio."""

from deemster.client.asynchronous import AsyncClient, AsyncDelivery
from deemster.client.blocking import Client, Delivery
from deemster.client.publishing import Receipt
from deemster.streams.errors import (
    BacklogError,
    QueueError,
    SetupError,
    UnavailableError,
    WaitError,
)
from deemster.streams.settings import Settings

__all__ = [
    "AsyncClient",
    "AsyncDelivery",
    "BacklogError",
    "Client",
    "Delivery",
    "QueueError",
    "Receipt",
    "Settings",
    "SetupError",
    "UnavailableError",
    "WaitError",
]
