import fs from "node:fs";
import { expect } from "@playwright/test";
import { drag, laneOf, pixelsOf, placeOf, spansOf, spansOn, test, walk } from "./fixtures.mjs";

async function openWalk(work, command = "clean") {
  work.write("walk.bvh", walk(4));
  work.run(`${command} walk.bvh -o out --preview`);
  await work.open("out/walk.bvh.html");
  return work.report("out/walk.bvh").takes[0];
}

const frameOn = async (page) => Number(await page.locator("#frame").textContent());

test("plays, pauses, steps, scrubs and loops, by mouse and by keys", async ({ page, work }) => {
  const { frames } = await openWalk(work);
  const frame = page.locator("#frame");
  const atRest = await pixelsOf(page, "#stage");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await expect.poll(() => frameOn(page)).toBeGreaterThan(5);
  await page.keyboard.press("Space");
  await expect(page.locator("#play")).toHaveAccessibleName("Play");
  await page.locator("#scrubber").fill("20");
  expect(await pixelsOf(page, "#stage")).not.toBe(atRest);
  await page.click("#forward");
  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("ArrowLeft");
  await expect(frame).toHaveText("30");
  for (const [track, to] of [
    ["#ruler", 41],
    ["#knee canvas", 7],
    ["#warning-track", 55],
  ]) {
    await page.mouse.click(...(await placeOf(page.locator(track), to + 0.5, frames)));
    await expect(frame).toHaveText(`${to}`);
  }
  await page.locator("#overhead").click();
  await expect(frame).not.toHaveText("55");

  await page.locator("#scrubber").fill(`${frames - 3}`);
  await page.keyboard.press("Space");
  await expect.poll(() => frameOn(page)).toBeLessThan(frames / 2);
  await page.keyboard.press("Space");
  await page.keyboard.press("l");
  await page.locator("#scrubber").fill(`${frames - 3}`);
  await page.keyboard.press("Space");
  await expect(page.locator("#play")).toHaveAccessibleName("Play");
  await expect(frame).toHaveText(`${frames - 1}`);
});

test("slow motion keeps to the clock", async ({ page, work }) => {
  await page.clock.install();
  const { fps } = await openWalk(work);
  await page.clock.pauseAt(Date.now() + 3600000);
  await page.selectOption("#rate", "0.25");
  await page.keyboard.press("Space");
  await page.clock.runFor(1000);
  expect(Math.abs((await frameOn(page)) - fps / 4)).toBeLessThanOrEqual(1.5);
});

test("every control of the camera and the layout changes the picture", async ({ page, work }) => {
  await openWalk(work);
  await page.locator("#scrubber").fill("50");
  const seen = new Set([await pixelsOf(page, "#stage")]);
  const controls = {
    orbit: () => drag(page, [300, 250], [380, 280]),
    zoom: () => page.mouse.wheel(0, -100),
    feet: () => page.getByLabel("Feet", { exact: true }).check(),
    side: () => page.selectOption("#layout", "side"),
    before: () => page.selectOption("#layout", "before"),
    after: () => page.keyboard.press("v"),
    dark: () => page.emulateMedia({ colorScheme: "dark" }),
    stay: async () => {
      await page.locator("#scrubber").fill("40");
      await page.getByLabel("Follow").uncheck();
      await page.locator("#scrubber").fill("50");
    },
  };
  for (const [name, use] of Object.entries(controls)) {
    await use();
    await expect.poll(async () => seen.has(await pixelsOf(page, "#stage")), name).toBe(false);
    seen.add(await pixelsOf(page, "#stage"));
  }
});

test("shows the report's contacts and measures, and a toe that slid and now stands", async ({ page, work }) => {
  const { feet, before, after } = await openWalk(work);
  expect(await spansOn(laneOf(page, "Left heel"))).toEqual(spansOf(feet[0].heel));
  expect(await spansOn(laneOf(page, "Right toe"))).toEqual(spansOf(feet[1].toe));
  const [slid, slides] = [before, after].map(({ slide }) => (100 * slide).toFixed(2));
  await expect(page.locator("#facts")).toContainText(`${slid} → ${slides} cm/s`);

  const { start, end } = feet[1].toe[1];
  await page.getByRole("button", { name: "Right toe" }).click();
  await page.locator("#scrubber").fill(`${Math.floor((start + end) / 2)}`);
  await expect(page.locator("#speed .title")).toHaveText("right toe speed");
  const reading = async (plot) => (await page.locator(`${plot} .reading`).textContent()).match(/-?[\d.]+/g).map(Number);
  const [speedBefore, speedAfter] = await reading("#speed");
  expect(speedBefore).toBeGreaterThan(3);
  expect(speedAfter).toBeLessThan(0.5);
  expect(Math.abs((await reading("#height"))[1])).toBeLessThan(1);
});

test("a warning leads to its frames", async ({ page, work }) => {
  work.write("walk.bvh", walk(4));
  work.run("clean walk.bvh -o out --preview --range 20:100 --ground-speed 50");
  await work.open("out/walk.bvh.html");
  await expect(page.locator("#warning-track [title^=not_in_place]")).toBeVisible();
  await page.locator("#warnings li", { hasText: "not_in_place" }).getByRole("button").click();
  await expect(page.locator("#frame")).toHaveText("20");
});

test("warnings that overlap are drawn apart", async ({ page, work }) => {
  work.write("walk.bvh", walk(4));
  work.run("clean walk.bvh -o out --preview --range 20:100 --ground-speed 50 --strength 0.2");
  await work.open("out/walk.bvh.html");
  const bars = await page.locator("#warning-track .warning").all();
  const boxes = await Promise.all(bars.map((bar) => bar.boundingBox()));
  const pairs = boxes.flatMap((one, i) => boxes.slice(0, i).map((other) => [one, other]));
  const meet = (at, size) => (pair) =>
    Math.max(...pair.map((box) => box[at])) + 1 < Math.min(...pair.map((box) => box[at] + box[size]));
  const atOneTime = pairs.filter(meet("x", "width"));
  expect(atOneTime).not.toEqual([]);
  expect(atOneTime.filter(meet("y", "height"))).toEqual([]);
});

test("Worst slide leads to a slide that no contact covers", async ({ page, work }) => {
  // The whole body is shoved sideways from frame 60 to 70, and the only contact is far from there.
  let frame = 0;
  const shove = (x) => `${Number(x) + 6 * Math.min(Math.max(frame++ - 60, 0), 10)}`;
  work.write("walk.bvh", walk(4).replace(/^-?[\d.]+/gm, shove));
  work.write("given.json", JSON.stringify({ takes: [{ feet: [{ name: "left", toe: [{ start: 5, end: 8 }] }] }] }));
  work.run("contacts walk.bvh -o out --preview --contacts given.json");
  await work.open("out/walk.bvh.html");
  await page.locator("#facts div", { hasText: "Worst slide" }).getByRole("button").click();
  const { worst_support: worst } = work.report("out/walk.bvh").takes[0].before;
  expect(await frameOn(page)).toBe(worst.frame);
  expect(Math.abs(worst.frame - 65)).toBeLessThanOrEqual(5);
  await expect(page.locator("#speed .title")).toHaveText(`${worst.foot} toe speed`);
  expect(Number.parseFloat(await page.locator("#speed .reading").textContent())).toBeGreaterThan(100);
});

test("contacts gives the page without an after", async ({ page, work }) => {
  await openWalk(work, "contacts");
  await expect(page.locator("#layout")).toBeHidden();
  await expect(page.locator("body")).not.toContainText(/\d → \d/);
  await page.click("#index");
  await expect(page.locator("#by-before")).toBeVisible();
  await expect(page.locator("#by-after")).toBeHidden();
});

test("nothing overflows a narrow window", async ({ page, work }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  work.write(`${"long_name_".repeat(9)}.bvh`, walk(2));
  work.run("clean . -o out --preview");
  for (const name of fs.readdirSync(work.path("out")).filter((file) => file.endsWith(".html"))) {
    await work.open(`out/${name}`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
  }
});

test("a ten-minute clip opens on a part, and can be shown whole", async ({ page, work }) => {
  work.write("long.bvh", walk(600, 60));
  work.run("clean long.bvh -o out --preview");
  expect(fs.statSync(work.path("out/long.bvh.html")).size).toBeLessThan(10e6);
  await work.open("out/long.bvh.html");
  const contacts = spansOf(work.report("out/long.bvh").takes[0].feet[0].toe);
  const lane = laneOf(page, "Left toe");
  await page.keyboard.press("End");
  await expect(page.locator("#frame")).toHaveText("35999");
  const shown = await spansOn(lane);
  expect(shown.length).toBeLessThan(contacts.length / 10);
  expect(shown.at(-1)).toEqual(contacts.at(-1));
  for (let times = 0; times < 6; times++) await page.keyboard.press("-");
  expect(await spansOn(lane)).toEqual(contacts);
  await page.keyboard.press("Space");
  await expect.poll(() => frameOn(page)).toBeLessThan(10000);
});
