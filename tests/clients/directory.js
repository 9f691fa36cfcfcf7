// One connection finds suppliers and asks them: the official client, with a buyer and a supplier in Chromium.
import assert from "node:assert/strict";
import { inChromium, inspect, logIn, screens } from "./browser.js";
import { connect } from "./mcp.js";

const [server] = process.argv.slice(2);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const { client, call } = await connect(`${server}/mcp`);

async function sendQuote(open, { supplier, conversation_id }, price) {
  const page = await open(server);
  await logIn(page, `${supplier}@example.com`);
  await page.goto(`/admin/enquiries/${conversation_id}/quotes`);
  await page.locator("[name=description]").first().fill("Boiler service, with a new valve");
  await page.locator("[name=quantity]").first().fill("1");
  await page.locator("[name=unit_price]").first().fill(price);
  await press(page, "Preview");
  await press(page, "Send quote");
  return page;
}

await inChromium(async (open) => {
  const buyers = [await open(server), await open(server, screens.phone)];
  for (const buyer of buyers) {
    await buyer.goto("/");
    await inspect(buyer, "home");
    await buyer.getByLabel("What do you need?").fill("boiler service");
    await buyer.getByLabel("Where?").fill("Leeds");
    await press(buyer, "Search");
    await buyer.getByText("within 25 km of Leeds").waitFor();
    await inspect(buyer, "search");
  }

  const { suppliers } = await call("search_suppliers", { query: "boiler service", location: "Leeds" });
  const slugs = suppliers.map((found) => found.slug).sort();
  assert.equal(slugs.length, 3);
  await call("get_pricing", { supplier: slugs[0] });
  await call("fetch", { id: (await call("search", { query: "boiler" })).results[0].id });
  const { enquiries, refused, buyer_url } = await call("request_quotes", {
    suppliers: [...slugs, "nobody"],
    subject: "Boiler service and a dripping valve",
    initial_message: "What would both cost?",
  });
  assert.equal(refused.length, 1);
  for (const buyer of buyers) await buyer.goto(buyer_url);

  const waiting = call("check_enquiries", {
    enquiries: enquiries.map((enquiry) => ({ ...enquiry, after: enquiry.cursor })),
    wait_seconds: 25,
  });
  await sendQuote(open, enquiries[1], "140");
  assert.equal((await waiting).enquiries[1].quotes[0].total, "140.00");
  const supplier = await sendQuote(open, enquiries[0], "125");
  for (const buyer of buyers) {
    await buyer.bringToFront();
    await buyer.locator(".sum").getByText("£125.00").waitFor();
    await inspect(buyer, "compare");
  }
  await buyers[0].getByRole("link", { name: "Accept, decline or reply" }).first().click();
  await buyers[0].getByText("Accept", { exact: true }).click();
  await press(buyers[0], "Yes, accept this quote");
  await buyers[1].getByText("Accepted", { exact: true }).waitFor();

  await supplier.goto("/admin/profile");
  await supplier.locator("[name=website]").fill("https://alder.example");
  await supplier.locator("[name=website]").press("Enter");
  await supplier.getByText("Saved.").waitFor();
  await supplier.goto("/admin/directory");
  await inspect(supplier, "listing");
  await supplier.setViewportSize(screens.phone.viewport);
  await inspect(supplier, "listing");
  await supplier.getByLabel("List us in the directory").uncheck();
  await press(supplier, "Save");
  await supplier.getByText("Saved.").waitFor();
  assert.equal((await call("search_suppliers", { query: "boiler service" })).suppliers.length, 2);
});
await client.close();
