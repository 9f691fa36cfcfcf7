"""An agent that wakes on a schedule and keeps nothing but an id and a token.

    pip install mcp
    python polling_agent.py http://127.0.0.1:8080/s/aire-heating/mcp enquiry.json "Could you service my boiler?"

The first run sends the enquiry. Each later run, from cron for instance, reports what is new. A real agent would hand
`system_prompt`, `memory` and `next_steps` to a model; this one prints. It never accepts a quote: that is the user's.
"""

import asyncio
import json
import sys
import uuid
from pathlib import Path
from typing import Any

from mcp import Client


async def call(client: Client, tool: str, **arguments: object) -> dict[str, Any]:
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        sys.exit(f"{tool} failed: {result.content}")
    return dict(result.structured_content)


async def enquire(client: Client, state: Path, request_id: str, need: str) -> None:
    opened = await call(client, "create_enquiry", subject=need[:200], initial_message=need, request_id=request_id)
    state.write_text(json.dumps({name: opened[name] for name in ("conversation_id", "access_token")}))
    print(f"Sent. You can follow it at {opened['buyer_url']}")


async def catch_up(client: Client, key: dict[str, str]) -> None:
    context = await call(client, "get_context", **key)
    cursor, has_more = json.loads(context["memory"].get("notes", "{}")).get("reported", 0), True
    while has_more:
        news = await call(client, "get_conversation", **key, after=cursor)
        cursor, has_more = news["cursor"], news["has_more"]
        for message in news["messages"]:
            if message["author"] == "supplier":
                print(f"Supplier: {message['text']}")
    for quote in context["memory"]["open_quotes"]:
        print(f"Open quote: {quote['total']} {quote['currency']}, at {context['memory']['enquiry']['buyer_url']}")
    await call(client, "save_notes", **key, notes=json.dumps({"reported": cursor}))
    print(f"Look again in {context['check_after_seconds']} seconds.")


async def main(url: str, state: Path, need: str) -> None:
    if not state.exists():
        # Saved before the call, so that a crash in the middle cannot send the enquiry twice.
        state.touch(mode=0o600)
        state.write_text(json.dumps({"request_id": str(uuid.uuid4())}))
    saved = json.loads(state.read_text())
    async with Client(url) as client:
        await (enquire(client, state, saved["request_id"], need) if "request_id" in saved else catch_up(client, saved))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], Path(sys.argv[2]), sys.argv[3]))
