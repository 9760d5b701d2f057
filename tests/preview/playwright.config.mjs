import path from "node:path";
import { defineConfig } from "@playwright/test";
import { ROOT, firefoxOptions, launchOptions } from "./browser.mjs";

export default defineConfig({
  outputDir: path.join(ROOT, "build/playwright"),
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  // Generous, since they only bound a hang: no test is about time.
  timeout: 180000,
  expect: { timeout: 20000 },
  use: { viewport: { width: 1280, height: 900 } },
  projects: [
    { name: "chromium", use: { launchOptions } },
    {
      name: "firefox",
      testMatch: "saving.spec.mjs",
      // This channel drives a stock Firefox, through WebDriver BiDi. Playwright 1.65 needs a command that
      // Firefox ESR 153 lacks, so package.json keeps to 1.64.
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: firefoxOptions() },
    },
  ],
});
