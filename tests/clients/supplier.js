// The supplier's side of the whole story. It never reloads: all that the agent does must appear by itself.
import { inChromium, logIn } from "./browser.js";

await inChromium(async (open) => {
  const page = await open(process.argv[2]);
  await logIn(page, "acme@example.com");
  await page.getByRole("link", { name: "Could you come next week?" }).click();
  await page.locator("[name=message]").pressSequentially("Tuesday at 9?");
  await page.getByRole("button", { name: "Send" }).click();

  await page.locator("#history").getByText("Tuesday is fine.").waitFor();
  await page.fill("[name=message]", "Booked.");
  await page.keyboard.press("Control+Enter");
  await page.locator("#history").getByText("All settled").waitFor();
});
