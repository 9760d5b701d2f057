// Where the tests and scripts/screenshot.mjs find the program, the sample and the browsers. Playwright's own are not used.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const FOOTPLANT = path.resolve(process.env.FOOTPLANT ?? path.join(ROOT, "build/footplant"));

const SAMPLES = path.join(ROOT, "data/samples");
const [sampleName] = readdirSync(SAMPLES)
  .filter((name) => name.endsWith(".bvh"))
  .sort();
export const SAMPLE = path.join(SAMPLES, sampleName);

/** The browser that the environment's `variable` names, or else the first of `names` on the PATH. */
function findBrowser(variable, names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const places = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env[variable] ?? places.find((place) => existsSync(place));
  if (!found) throw new Error(`There is no ${names[0]} on the PATH; install it, or set ${variable} to a browser`);
  return found;
}

export const launchOptions = {
  executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser"]),
  args: ["--disable-gpu", "--disable-quic"],
};

export const FIREFOX_DOWNLOADS = path.join(ROOT, "build/playwright/downloads");

export const firefoxOptions = () => ({
  executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
  downloadsPath: FIREFOX_DOWNLOADS,
  // Playwright loses track of a page that Back restores from the cache.
  firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 },
});

/** Writes a generated crawl on hands and knees, which drifts. */
export function writeCrawl(file) {
  const env = { ...process.env, PYTHONPATH: path.join(ROOT, "scripts") };
  const script = path.join(ROOT, "tests/interop/floor_moves.py");
  execFileSync(process.env.PYTHON ?? "/usr/bin/python3", ["-B", script, file], { env });
}
