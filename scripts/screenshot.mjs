// Makes docs/images/preview.png from the sample clip. It needs build/footplant, Chromium and `npm ci`.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { FOOTPLANT, ROOT, SAMPLE, launchOptions } from "../tests/preview/browser.mjs";

const WINDOW = { width: 1200, height: 960 };
const SHARE_PLAYED = 0.72;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "footplant-"));
const browser = await chromium.launch(launchOptions);
try {
  execFileSync(FOOTPLANT, ["clean", SAMPLE, "-o", folder, "--preview", "-q"]);
  const page = await browser.newPage({ viewport: WINDOW, deviceScaleFactor: 1.5 });
  await page.goto(pathToFileURL(path.join(folder, `${path.basename(SAMPLE)}.html`)).href);
  await page.selectOption("#layout", "side");
  const last = Number(await page.getAttribute("#scrubber", "max"));
  await page.fill("#scrubber", `${Math.round(SHARE_PLAYED * last)}`);
  await page.locator("#scrubber").blur();
  const notes = await page.locator(".notes").boundingBox();
  const clip = { x: 0, y: 0, width: WINDOW.width, height: notes.y };
  await page.screenshot({ path: path.join(ROOT, "docs/images/preview.png"), clip, fullPage: true });
} finally {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
}
