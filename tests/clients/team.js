// A working day in the inbox, and every page of the settings, on each kind of screen.
import assert from "node:assert/strict";
import { inChromium, inspect, logIn, password, screens } from "./browser.js";
import { mailbox } from "./mailbox.js";
import { connect } from "./mcp.js";

const [server, mailSocket] = process.argv.slice(2);
const mailTo = mailbox(mailSocket);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const see = (page, text) => page.getByText(text).first().waitFor();

async function choose(page, menu, item) {
  await page.locator(".toolbar summary", { hasText: menu }).click();
  await press(page, item);
  await page.locator(".menu[open]").waitFor({ state: "detached" });
}

async function setting(page, title) {
  await page.goto("/admin/settings");
  await page.getByRole("link", { name: title }).click();
  await page.getByRole("heading", { name: title, level: 1 }).waitFor();
}

async function setUp(owner, colleague, slug) {
  await setting(owner, "Opening hours");
  await owner.getByLabel("Monday").fill("9-5");
  await owner.getByLabel("Time zone").fill("Europe/London");
  await press(owner, "Save hours");
  await see(owner, "Saved.");
  await inspect(owner, "hours");
  await setting(owner, "Saved replies");
  await owner.getByLabel("Title").fill("Photos");
  await owner.getByLabel("Reply", { exact: true }).fill("Hi {name}, could you send a photo?");
  await press(owner, "Save reply");
  await see(owner, "Saved.");
  await inspect(owner, "saved-replies");
  await setting(owner, "Team");
  await owner.getByLabel("Their email address").fill(`mate-${slug}@example.com`);
  await press(owner, "Send invitation");
  await see(owner, "Invited: Member");
  await inspect(owner, "team");

  await colleague.goto((await mailTo(`mate-${slug}@example.com`, "invited")).link);
  await colleague.getByLabel("Choose a password").fill(password);
  await inspect(colleague, "join");
  await press(colleague, "Join the team");
  await see(colleague, "You have joined");
  await inspect(colleague, "log-in");
  await logIn(colleague, `mate-${slug}@example.com`);
}

async function work(owner, colleague, slug, { call }) {
  const enquiry = { subject: "Radiator is cold", initial_message: "Only the top gets warm.", contact_name: "A tenant" };
  const { conversation_id, access_token } = await call("create_enquiry", enquiry);
  await call("create_enquiry", { subject: "Cheap followers", initial_message: "Buy now." });
  const { link } = await mailTo(`${slug}@example.com`, "Only the top gets warm.");

  // The draft outlives a reload and an expired login.
  await owner.goto(link);
  await owner.locator(".composer summary").click();
  await owner.getByRole("link", { name: "Photos" }).click();
  await owner.reload();
  await owner.context().clearCookies();
  await press(owner, "Send");
  await owner.fill("[name=email]", `${slug}@example.com`);
  await owner.fill("[name=password]", password);
  await press(owner, "Log in");
  await owner.waitForFunction(
    () => document.getElementById("message")?.value === "Hi A tenant, could you send a photo?",
  );

  await colleague.goto(link);
  await colleague.fill("[name=message]", "It probably needs a flush.");
  await press(colleague, "Send");
  await owner.locator("#history").getByText("needs a flush").waitFor();
  await press(owner, "Send");
  await see(owner, "Somebody else replied");
  await press(owner, "Send");
  await owner.locator("#history").getByText("could you send a photo?").waitFor();
  await owner.reload();
  assert.equal(await owner.inputValue("[name=message]"), "");

  await owner.keyboard.press("n");
  await owner.keyboard.type("They were slow to pay last time.");
  await press(owner, "Add note");
  await colleague.locator("#history").getByText("slow to pay").waitFor();
  await choose(owner, "Assign", `Assign to mate-${slug}@example.com`);
  await owner.waitForLoadState();
  await owner.keyboard.press("l");
  await owner.keyboard.type("heating");
  await inspect(owner, "menu");
  await owner.keyboard.press("Enter");
  await owner.locator(".badges").getByText("heating").waitFor();
  await inspect(owner, "notes");
  assert.equal((await call("get_conversation", { conversation_id, access_token })).messages.length, 3);
  await choose(owner, "Snooze", "Snooze for a day");

  await owner.goto("/admin");
  await owner.getByLabel("Tick Cheap followers").check();
  await owner.getByLabel("With the ticked enquiries").selectOption("close:spam");
  await inspect(owner, "bulk");
  await press(owner, "Apply");
  await see(owner, "Closed: spam");
  await owner.waitForLoadState();
  await owner.keyboard.press("/");
  await owner.keyboard.type("flush");
  await owner.keyboard.press("Enter");
  await owner.getByRole("link", { name: "Radiator is cold" }).waitFor();
  await owner.waitForLoadState();
  await owner.keyboard.press("j");
  await see(owner, "Snoozed until");
}

await inChromium(async (open) => {
  for (const [slug, screen] of Object.entries(screens)) {
    const [owner, colleague, agent] = [
      await open(server, screen),
      await open(server, screen),
      await connect(`${server}/s/${slug}/mcp`),
    ];
    await agent.call("get_services", { query: "heat pump" });
    await logIn(owner, `${slug}@example.com`);
    await setUp(owner, colleague, slug);
    await work(owner, colleague, slug, agent);
    await agent.client.close();
    await setting(owner, "Your own tools");
    await owner.getByLabel("A name for the key").fill("Laptop");
    await press(owner, "Create key");
    await see(owner, "not shown again");
    await inspect(owner, "tools");
    const rest = ["insight", "settings", "notifications", "account", "account/two-step", "business", "audit"];
    for (const path of [...rest.map((name) => `/admin/${name}`), "/reset", "/nowhere", `/s/${slug}`]) {
      await owner.goto(path);
      await inspect(owner, path.split("/").pop());
    }
  }
});
