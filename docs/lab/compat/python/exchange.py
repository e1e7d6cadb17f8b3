"""Talks to the server with redis-py, given a port and 2 or 3, and prints what it saw."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import redis


def exchange(port: int, protocol: int) -> dict[str, object]:
    client = redis.Redis(host="127.0.0.1", port=port, protocol=protocol, decode_responses=True)
    client.set("greeting", "hello\r\nthere", ex=60)
    seen: dict[str, object] = {
        "value": client.get("greeting"),
        "missing": client.get("nothing") is None,
        "counts": client.pipeline().incr("n").incr("n").execute(),
        "expired": client.blpop("jobs", 0.01) is None,
    }

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.blpop, "jobs", 0)
        while client.info("clients")["blocked_clients"] != 1:
            pass
        client.rpush("jobs", "first")
        seen["popped"] = waiting.result()

    with client.pubsub() as subscription:
        subscription.subscribe("news")
        events = subscription.listen()
        next(events)  # the confirmation
        client.publish("news", "extra")
        seen["message"] = next(events)["data"]
    return seen


print(json.dumps(exchange(port=int(sys.argv[1]), protocol=int(sys.argv[2]))))
