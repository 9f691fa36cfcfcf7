// A new supplier's first hour, on each kind of screen.
import assert from "node:assert/strict";
import { inChromium, inspect, logIn, password, screens } from "./browser.js";
import { connect } from "./mcp.js";

const server = process.argv[2];
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const go = (page, name) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();

async function signUp(page, screen) {
  await page.goto("/");
  await inspect(page, "home");
  await page.getByRole("link", { name: "List your business" }).first().click();
  await page.getByLabel("Business name").fill(`Oak ${screen}`);
  await page.getByLabel("Your email address").fill(`${screen}@example.com`);
  await page.getByLabel("Password").fill(password);
  await inspect(page, "sign-up");
  await press(page, "Create my account");
  await page.getByText("We have emailed you").waitFor();
  await logIn(page, `${screen}@example.com`);
  await inspect(page, "welcome");
}

async function publish(page) {
  await go(page, "Prices");
  await inspect(page, "no-services");
  await page.getByRole("link", { name: "Add a service" }).click();
  await page.getByLabel("Name").fill("Fitted shelving");
  await page.getByLabel("Description").fill("Made to measure in oak or painted tulipwood.");
  await page.locator("[name=price]").fill("45/hr + VAT, minimum 2 hours");
  await page.locator("[name=variant]").fill("Workshop");
  await page.getByText("Read as £45.00 per hour").waitFor();
  await press(page, "Add a variant");
  await page.locator("[name=price]").last().fill("from 320 per day");
  await page.locator("[name=variant]").last().fill("On site");
  await page.locator("[name=question]").fill("Which wood?");
  await page.locator("[name=question_kind]").selectOption("choice");
  await page.locator("[name=choices]").fill("Oak, Tulipwood");
  await inspect(page, "service");
  await press(page, "Save service");
  await page.getByText("From £320.00 per day").waitFor();
  await inspect(page, "services");

  await go(page, "Profile");
  await page.getByLabel("What you do").fill("Joinery for homes and shops. A fictional business.");
  await page.getByLabel("Where you work").fill("York, UK");
  await page.locator("[name=capability]").fill("Sash windows");
  await press(page, "Save profile");
  await page.getByRole("status").waitFor();
  await inspect(page, "profile");
  for (const section of ["Connect", "Settings"]) {
    await go(page, section);
    await page.getByRole("heading", { name: section, exact: true }).waitFor();
    await inspect(page, section.toLowerCase());
  }
}

async function importPrices(page) {
  await page.goto("/admin/services");
  await page.getByRole("link", { name: "Import a price list" }).click();
  const rows = [
    "Oak Joinery price list",
    "",
    "Product,Trade price,Retail price",
    "Oak shelf,41.00,69.00",
    "Ash shelf,37.00,62.00",
  ];
  const file = { name: "prices.csv", mimeType: "text/csv", buffer: Buffer.from(rows.join("\r\n")) };
  await page.locator("[name=file]").setInputFiles(file);
  await inspect(page, "import");
  await press(page, "Preview");
  assert.ok(await page.getByRole("checkbox", { name: "Retail price" }).isChecked());
  await inspect(page, "import-question");
  await page.getByRole("checkbox", { name: "Keep services that are not in this list" }).check();
  await press(page, "Update preview");
  await page.getByText("4 amounts: 2 published, 2 left out").waitFor();
  await inspect(page, "import-preview");
  await press(page, "Publish these prices");
  await page.getByRole("link", { name: "See what agents see" }).click();
  await page.getByText('"amount": "69.00"').waitFor();
  await inspect(page, "agent-view");
}

async function answer(page, slug) {
  const { client, call } = await connect(`${server}/s/${slug}/mcp`);
  await go(page, "Inbox");
  const { conversation_id, access_token } = await call("create_enquiry", {
    subject: "Alcove shelves either side of a chimney breast",
    initial_message:
      "Two alcoves, each about 90 cm wide and 2.4 m high.\nCould you give a price for five shelves a side?",
    service_id: (await call("get_services")).services[0].service_id,
    answers: [{ question_id: "which_wood", answer: "oak" }],
    location: "Bishopthorpe, York",
    budget: "About £900",
  });
  const key = { conversation_id, access_token };
  await page.getByRole("img", { name: "Unread" }).waitFor();
  await inspect(page, "inbox");
  await page.getByRole("link", { name: "Alcove shelves" }).click();

  const box = page.locator("[name=message]");
  await box.pressSequentially("About £840, ");
  await call("send_message", { ...key, message: "The walls are brick." });
  await page.locator("#history").getByText("The walls are brick.").waitFor();
  await page.keyboard.type("fitted.");
  assert.equal(await box.inputValue(), "About £840, fitted.");
  await page.getByRole("button", { name: "Send" }).dblclick();
  await page.locator("#history").getByText("About £840, fitted.").waitFor();
  assert.equal((await call("get_conversation", key)).messages.length, 3);
  await page.getByText("Read by the agent").waitFor();
  await inspect(page, "conversation");
  await client.close();
}

await inChromium(async (open) => {
  for (const [name, screen] of Object.entries(screens)) {
    const page = await open(server, screen);
    await signUp(page, name);
    await publish(page);
    await answer(page, `oak-${name}`);
    await importPrices(page);
    await page.goto(`/s/oak-${name}`);
    await inspect(page, "public-page");
  }
});
