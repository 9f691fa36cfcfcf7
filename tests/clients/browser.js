import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const password = process.env.TRADEDOOR_TEST_PASSWORD;
export const screens = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true, colorScheme: "dark" },
};

/** Runs `story` with a way to open pages, and fails on any script error or breach of the security policy. */
export async function inChromium(story) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
  const errors = [];
  try {
    await story(async (baseURL, screen = screens.desktop) => {
      const page = await browser.newPage({ baseURL, ...screen });
      page.setDefaultTimeout(30_000);
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => message.text().includes("Content Security") && errors.push(message.text()));
      return page;
    });
  } finally {
    await browser.close();
  }
  assert.deepEqual(errors, []);
}

export async function logIn(page, email) {
  await page.goto("/login");
  await page.fill("[name=email]", email);
  await page.fill("[name=password]", password);
  await page.getByRole("button", { name: "Log in" }).click();
  await page.waitForURL("**/admin");
}

/** The page is accessible and fits its screen. With TRADEDOOR_SCREENSHOTS set, a picture goes to that folder. */
export async function inspect(page, name) {
  await page.waitForLoadState();
  const { width } = page.viewportSize();
  if (process.env.TRADEDOOR_SCREENSHOTS) {
    await page.screenshot({ path: join(process.env.TRADEDOOR_SCREENSHOTS, `${name}-${width}.png`), fullPage: true });
  }
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  const found = violations.map((violation) => `${violation.id}: ${violation.nodes[0].html}`);
  assert.deepEqual(found, [], name);
  const widest = await page.evaluate(() =>
    Math.max(document.documentElement.scrollWidth, document.querySelector("main").scrollWidth),
  );
  assert.ok(widest <= width, `${name} is ${widest} wide`);
}
