"""A worker as FastStream's tutorial would write it, with deemster's engine and default settings."""

import asyncio
import os
from typing import Any

from faststream import FastStream
from faststream.redis import RedisBroker, RedisStreamMessage, StreamSub

from deemster.messages.answer import answer

PREFIX = os.environ["DEEMSTER_PREFIX"]

broker = RedisBroker(os.environ["DEEMSTER_REDIS_URL"])


@broker.subscriber(stream=StreamSub(f"{PREFIX}.requests.judge", group="workers", consumer="one"))
@broker.publisher(stream=f"{PREFIX}.results")
async def handle(message: RedisStreamMessage) -> Any:
    return answer(message.body, "judge")


if __name__ == "__main__":
    asyncio.run(FastStream(broker).run())
