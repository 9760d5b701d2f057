import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import { FIREFOX_DOWNLOADS, FOOTPLANT, ROOT, SAMPLE } from "./browser.mjs";

/** The sliding sample, played forward and back for `seconds`, at `fps` if that is given. */
export function walk(seconds, fps) {
  const [, head, frameTime, body] = fs.readFileSync(SAMPLE, "utf8").match(/(.*)Frames:.*Frame Time:\s*(\S+)\s+(.*)/s);
  const rows = body.trim().split("\n");
  const cycle = [...rows, ...rows.slice(1, -1).reverse()];
  const dt = fps ? 1 / fps : Number(frameTime);
  const kept = Array.from({ length: Math.round(seconds / dt) }, (_, frame) => cycle[frame % cycle.length]);
  return `${head}Frames: ${kept.length}\nFrame Time: ${dt}\n${kept.join("\n")}\n`;
}

/** The sample, whose legs walk on while it falls. */
export function fall() {
  let frame = 0;
  return walk(1).replace(/^(-?[\d.]+ )(\S+)/gm, (_, x, y) => x + (Number(y) + 600 - 490 * (frame++ / 30) ** 2));
}

/** Returns the name and the text of what the browser downloads. */
async function pressSave(page) {
  if (page.context().browser().browserType().name() !== "firefox") {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    return { name: download.suggestedFilename(), text: fs.readFileSync(await download.path(), "utf8") };
  }
  // Playwright gives no event for a download of a stock Firefox.
  fs.rmSync(FIREFOX_DOWNLOADS, { recursive: true, force: true });
  fs.mkdirSync(FIREFOX_DOWNLOADS, { recursive: true });
  await page.click("#save");
  let download;
  await expect(() => {
    const [name] = fs.readdirSync(FIREFOX_DOWNLOADS).filter((file) => file.endsWith(".json"));
    download = { name, text: fs.readFileSync(path.join(FIREFOX_DOWNLOADS, name), "utf8") };
    expect(download.text).toMatch(/\n}\n$/);
  }).toPass();
  return download;
}

/** Runs the real program in a scratch folder. */
class Workspace {
  constructor(folder, page) {
    this.folder = folder;
    this.page = page;
  }

  path(name) {
    return path.join(this.folder, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  call(program, words, { code = 0 } = {}) {
    const done = spawnSync(program, words, { cwd: this.folder, encoding: "utf8" });
    expect(done.status, done.stderr).toBe(code);
  }

  run(line, options) {
    this.lastLine = line;
    this.call(FOOTPLANT, [...line.split(" "), "-q"], options);
  }

  /** An ASCII FBX whose takes are all the sample. */
  writeFbx(name, takes) {
    this.write(name, "");
    const script = path.join(ROOT, "scripts/make_fbx.py");
    this.call(process.env.PYTHON ?? "/usr/bin/python3", [script, SAMPLE, name, "--ascii", "--takes", `${takes}`]);
  }

  report(clip) {
    return JSON.parse(this.read(`${clip}.contacts.json`));
  }

  async open(name) {
    await this.page.goto(pathToFileURL(this.path(name)).href);
    await expect(this.page.locator("#stage, #rows tr").first()).toBeVisible();
  }

  /** Presses Save, and keeps the download as `name`, or as the name that this makes of the browser's. */
  async save(name, page = this.page) {
    const download = await pressSave(page);
    const saved = typeof name === "string" ? name : name(download.name);
    this.write(saved, download.text);
    return saved;
  }

  /**
   * Does as the page says: saves the corrections, moves them beside the original that it names within the input
   * `folder`, runs the last command again, and reloads. Returns what was saved.
   */
  async saveAndRun(folder) {
    const original = path.join(folder, await this.page.locator("#original").textContent());
    expect(fs.existsSync(this.path(original))).toBe(true);
    const saved = await this.save((name) => path.join(path.dirname(original), name));
    await expect(this.page.locator("#next")).toBeInViewport();
    this.run(this.lastLine);
    await this.page.reload();
    await expect(this.page.locator("#facts")).toBeVisible();
    return JSON.parse(this.read(saved));
  }
}

/** Every test fails on a console error or warning, and on any request but that for a page itself. */
export const test = base.extend({
  work: async ({ page }, use, info) => {
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "dialog",
      (dialog) => (dialog.type() === "beforeunload" || faults.push(dialog.message())) && dialog.accept(),
    );
    page.on("request", (request) => {
      const isPage = request.isNavigationRequest() && request.url().startsWith("file:");
      if (!isPage) faults.push(request.url());
    });
    await use(new Workspace(info.outputPath(), page));
    expect(faults).toEqual([]);
  },
});

/** What a canvas shows, to compare. */
export const pixelsOf = (page, selector) => page.locator(selector).evaluate((canvas) => canvas.toDataURL());

/** Where `frame` is in a lane or plot, while the whole take is on the time axis. It may have a fraction. */
export async function placeOf(track, frame, frames) {
  await track.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await track.boundingBox();
  return [x + (width * frame) / frames, y + height / 2];
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

export const laneOf = (page, name) => page.getByRole("group", { name, exact: true });

/** The contacts that a lane shows, as [start, end]. */
export async function spansOn(lane) {
  const titles = await lane.locator(".contact").evaluateAll((bars) => bars.map((bar) => bar.title));
  return titles.map((title) => title.match(/\d+/g).map(Number)).map(([first, last = first]) => [first, last + 1]);
}

export const spansOf = (contacts) => contacts.map(({ start, end }) => [start, end]);
