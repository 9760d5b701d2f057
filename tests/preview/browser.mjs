// Where the tests and scripts/screenshot.mjs find the program, the sample and Chromium. Playwright's own browsers are not used.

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

function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const places = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env.CHROMIUM ?? places.find((place) => existsSync(place));
  if (!found) throw new Error("There is no chromium on the PATH; install it, or set CHROMIUM to a browser");
  return found;
}

export const launchOptions = { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] };
