import path from "node:path";
import { defineConfig } from "@playwright/test";
import { ROOT, launchOptions } from "./browser.mjs";

export default defineConfig({
  outputDir: path.join(ROOT, "build/playwright"),
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  // Generous, since they only bound a hang: no test is about time.
  timeout: 180000,
  expect: { timeout: 20000 },
  use: { launchOptions, viewport: { width: 1280, height: 900 } },
});
