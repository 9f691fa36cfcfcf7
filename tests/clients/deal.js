// From enquiry to deal: a supplier and a buyer in Chromium, their agent on the official client, and real mail.
import assert from "node:assert/strict";
import { inChromium, inspect, logIn, screens } from "./browser.js";
import { mailbox } from "./mailbox.js";
import { connect } from "./mcp.js";

const [server, mailSocket] = process.argv.slice(2);
const mailTo = mailbox(mailSocket);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const { client, call } = await connect(`${server}/s/acme/mcp`);

await inChromium(async (open) => {
  const [supplier, buyer] = [await open(server), await open(server, screens.phone)];
  const { conversation_id, access_token, cursor, buyer_url } = await call("create_enquiry", {
    subject: "Boiler service and a dripping valve",
    initial_message: "My user would like the yearly service, and the valve under the boiler replaced.",
    service_id: (await call("get_services", { query: "boiler" })).services[0].service_id,
    contact_name: "A fictional buyer",
    contact_email: "buyer@example.com",
  });
  const key = { conversation_id, access_token };

  const confirmation = await mailTo("buyer@example.com", "Confirm");
  assert.ok(!confirmation.text.includes("valve"));
  await buyer.goto(confirmation.link);
  await inspect(buyer, "confirm");
  await press(buyer, "Confirm my address");
  await buyer.getByText("Your address is confirmed").waitFor();
  const photo = { name: "valve.png", mimeType: "image/png", buffer: await buyer.screenshot() };
  await buyer.locator("[name=files]").setInputFiles(photo);
  await buyer.fill("[name=message]", "Here is a photo.");
  await press(buyer, "Send");

  await logIn(supplier, "acme@example.com");
  await supplier.getByRole("link", { name: "Here is a photo." }).click();
  await supplier.waitForFunction(() => document.querySelector(".file img")?.naturalWidth > 0);
  await supplier.getByRole("link", { name: "Quote", exact: true }).click();
  await supplier.getByLabel("Service").selectOption({ label: "Labour: £45.00 per hour" });
  await supplier.getByLabel("How many").fill("1.5");
  await press(supplier, "Add to the quote");
  await supplier.locator("[name=description]").nth(2).fill("Isolation valve");
  await supplier.locator("[name=unit_price]").nth(2).fill("12.49");
  await supplier.getByLabel("Tax rate").fill("20");
  await supplier.getByLabel("Terms").fill("Payment within 14 days of the visit.");
  await press(supplier, "Preview");
  await supplier.getByText("£197.99").waitFor();
  await inspect(supplier, "quote-builder");
  const waiting = call("get_conversation", { ...key, after: cursor + 1, wait_seconds: 25 });
  await press(supplier, "Send quote");
  assert.equal((await waiting).quotes[0].total, "197.99");
  assert.equal((await mailTo("buyer@example.com", "£197.99")).link, buyer_url);

  await call("send_message", { ...key, message: "Could you do a little better?" });
  await supplier.locator("#history").getByText("a little better").waitFor();
  await supplier.getByRole("link", { name: "Revise" }).click();
  await supplier.getByLabel("Discount").fill("10%");
  await press(supplier, "Preview");
  await press(supplier, "Send quote");
  await mailTo("buyer@example.com", "£178.19");

  await buyer.getByText("Superseded").waitFor();
  await buyer.getByText("Accept", { exact: true }).click();
  await inspect(buyer, "buyer");
  await press(buyer, "Yes, accept this quote");
  await supplier.locator("#history").getByText("Q-0002 for £178.19 was accepted").waitFor();
  await inspect(supplier, "deal");

  const line = await buyer.locator(".copyable code").innerText();
  const [, id, token] = line.match(/conversation_id (\S+) and access_token (\S+)/);
  const { memory } = await call("get_context", { conversation_id: id, access_token: token });
  assert.equal(memory.accepted_quote.total, "178.19");
  const again = await call("respond_to_quote", {
    ...key,
    quote_id: memory.accepted_quote.quote_id,
    decision: "accept",
  });
  assert.equal(again.quote.status, "accepted");

  await supplier.getByRole("link", { name: "Print" }).click();
  await supplier.getByRole("heading", { name: "Quote Q-0002" }).waitFor();
  await inspect(supplier, "quote");
  assert.equal((await supplier.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length, 1);
  await supplier.goto(buyer_url);
  await inspect(supplier, "buyer");

  await buyer.goto("/s/acme");
  await buyer.getByRole("link", { name: "Enquire about Labour" }).click();
  await buyer.getByRole("heading", { name: "Enquire about Labour" }).waitFor();
  await buyer.getByLabel("Details").fill("A tap, too.");
  await press(buyer, "Send enquiry");
  await buyer.getByText("Your enquiry is sent").waitFor();
});
await client.close();
