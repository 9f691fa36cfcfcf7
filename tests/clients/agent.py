"""The whole story on the official Python client, while supplier.js answers in a browser."""

import asyncio
import sys
import uuid

from mcp import Client


async def main(url, version):
    async with Client(url, mode="legacy" if version == "2025-11-25" else "auto") as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        async def reply_after(cursor):
            for _ in range(4):
                news = await call("get_conversation", **key, after=cursor, wait_seconds=25)
                cursor = news["cursor"]
                if replies := [m["text"] for m in news["messages"] if m["author"] == "supplier"]:
                    return replies, cursor
            raise AssertionError("no reply came")

        assert client.protocol_version == version
        assert client.server_info.title == "acme Ltd"
        assert "create_enquiry" in [tool.name for tool in (await client.list_tools()).tools]
        assert (await call("get_provider_info"))["accepts_enquiries"]
        assert (await call("get_capabilities"))["capabilities"][0]["name"] == "Gas"
        service_id = (await call("get_services", query="boiler"))["services"][0]["service_id"]
        assert (await call("get_pricing", service_id=service_id))["prices"][0]["amount"] == "85.00"
        assert (await client.call_tool("get_pricing", {"service_id": "nope"})).is_error

        opened = await call(
            "create_enquiry",
            subject="Boiler service",
            initial_message="Could you come next week?",
            service_id=service_id,
            request_id=str(uuid.uuid4()),
        )
        key = {name: opened[name] for name in ("conversation_id", "access_token")}
        replies, cursor = await reply_after(opened["cursor"])
        assert replies == ["Tuesday at 9?"]
        assert (await call("send_message", **key, message="Tuesday is fine."))["unread"] == 0
        assert (await reply_after(cursor))[0] == ["Booked."]
        assert (await call("close_enquiry", **key, reason="All settled"))["state"] == "closed"
        assert [m["seq"] for m in (await call("get_conversation", **key))["messages"]] == [1, 2, 3, 4]


asyncio.run(main(*sys.argv[1:]))
