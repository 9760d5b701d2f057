// Makes the pictures in docs/images from generated clips. It needs build/footplant, Chromium and `npm ci`.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { FOOTPLANT, ROOT, SAMPLE, launchOptions, writeCrawl } from "../tests/preview/browser.mjs";

const WINDOW = { width: 1200, height: 960 };
const SHARE_PLAYED = 0.72;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "footplant-"));
const browser = await chromium.launch(launchOptions);

/** @type {(clip: string, flags: string[], lane: string, picture: string) => Promise<void>} */
async function shoot(clip, flags, lane, picture) {
  const output = path.join(folder, "out");
  execFileSync(FOOTPLANT, ["clean", clip, "-o", output, "--preview", "-q", ...flags]);
  const page = await browser.newPage({ viewport: WINDOW, deviceScaleFactor: 1.5 });
  await page.goto(pathToFileURL(path.join(output, `${path.basename(clip)}.html`)).href);
  await page.selectOption("#layout", "side");
  await page.getByRole("button", { name: lane, exact: true }).click();
  await page.addStyleTag({ content: ".editor { position: static }" });
  const last = Number(await page.getAttribute("#scrubber", "max"));
  await page.fill("#scrubber", `${Math.round(SHARE_PLAYED * last)}`);
  await page.locator("#scrubber").blur();
  const notes = await page.locator(".notes").boundingBox();
  const area = { x: 0, y: 0, width: WINDOW.width, height: notes.y };
  await page.screenshot({ path: path.join(ROOT, "docs/images", picture), clip: area, fullPage: true });
}

try {
  await shoot(SAMPLE, [], "Left toe", "preview.png");
  writeCrawl(path.join(folder, "crawl.bvh"));
  await shoot(path.join(folder, "crawl.bvh"), ["--limbs", "all"], "Left hand", "crawl.png");
  const machines = path.join(ROOT, "tests/robots/machines.py");
  execFileSync(process.env.PYTHON ?? "/usr/bin/python3", ["-B", machines, folder, "120"]);
  fs.renameSync(path.join(folder, "120.csv"), path.join(folder, "g1_walk.csv"));
  await shoot(
    path.join(folder, "g1_walk.csv"),
    ["--robot", path.join(folder, "g1.xml"), "--fps", "30"],
    "Left toe",
    "robot.png",
  );
} finally {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
}
