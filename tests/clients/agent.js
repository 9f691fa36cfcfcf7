// The whole story on the official TypeScript client, while supplier.js answers in a browser.
import assert from "node:assert/strict";
import { connect } from "./mcp.js";

const { client, tools, call } = await connect(...process.argv.slice(2));
assert.equal(client.getServerVersion().title, "acme Ltd");
assert.ok(tools.some((tool) => tool.name === "create_enquiry"));
assert.ok((await call("get_provider_info")).accepts_enquiries);
assert.equal((await call("get_capabilities")).capabilities[0].name, "Gas");
const { service_id } = (await call("get_services", { query: "boiler" })).services[0];
assert.equal((await call("get_pricing", { service_id })).prices[0].amount, "85.00");
assert.ok((await client.callTool({ name: "get_pricing", arguments: { service_id: "nope" } })).isError);

const enquiry = { subject: "Boiler service", initial_message: "Could you come next week?", service_id };
let { conversation_id, access_token, cursor } = await call("create_enquiry", {
  ...enquiry,
  request_id: crypto.randomUUID(),
});
const key = { conversation_id, access_token };

async function nextReplies() {
  for (let attempt = 0; attempt < 4; attempt++) {
    const news = await call("get_conversation", { ...key, after: cursor, wait_seconds: 25 });
    cursor = news.cursor;
    const replies = news.messages.filter((message) => message.author === "supplier");
    if (replies.length) return replies.map((message) => message.text);
  }
  assert.fail("no reply came");
}

assert.deepEqual(await nextReplies(), ["Tuesday at 9?"]);
assert.equal((await call("send_message", { ...key, message: "Tuesday is fine." })).unread, 0);
assert.deepEqual(await nextReplies(), ["Booked."]);
assert.equal((await call("close_enquiry", { ...key, reason: "All settled" })).state, "closed");
assert.equal((await call("get_conversation", key)).messages.length, 4);
await client.close();
