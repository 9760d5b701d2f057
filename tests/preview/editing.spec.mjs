import { expect } from "@playwright/test";
import { writeCrawl } from "./browser.mjs";
import { drag, laneOf, pixelsOf, placeOf, spansOf, spansOn, test, walk } from "./fixtures.mjs";

const labelsOf = ({ takes }) => takes.map(({ feet }) => feet.map(({ heel, toe }) => [spansOf(heel), spansOf(toe)]));

test("contacts are dragged, added, deleted and undone, and the saved edit takes effect", async ({ page, work }) => {
  work.write("in/hero/walk.bvh", walk(4));
  work.write("in/other.bvh", walk(2));
  work.run("clean in -o out --preview --root keep");
  const [cleaned, report] = [work.read("out/hero/walk.bvh"), work.report("out/hero/walk.bvh")];
  const { frames, feet } = report.takes[0];
  const found = spansOf(feet[0].toe);
  const [start, end] = found[1];
  await work.open("out/hero/walk.bvh.html");
  const lane = laneOf(page, "Left toe");
  const dragFrames = async (from, to) => drag(page, await placeOf(lane, from, frames), await placeOf(lane, to, frames));
  const expectSecond = async (...spans) => expect(await spansOn(lane)).toEqual([found[0], ...spans, ...found.slice(2)]);

  await page.mouse.click(...(await placeOf(lane, start + 4.5, frames)));
  await expect(page.locator("#frame")).toHaveText(`${start + 4}`);
  await expect(page.locator("#undo")).toBeDisabled();
  await dragFrames(end - 0.2, end - 4.2);
  await expectSecond([start, end - 4]);
  await dragFrames(start + 0.2, start + 2.2);
  await expectSecond([start + 2, end - 4]);
  await dragFrames(start + 5.5, start + 4.5);
  await expectSecond([start + 1, end - 5]);
  await dragFrames(end - 2.5, end + 0.5);
  await expectSecond([start + 1, end - 5], [end - 3, end + 1]);
  await dragFrames(end - 2.8, end - 7.8);
  await expectSecond([start + 1, end + 1]);
  await page.keyboard.press("Delete");
  await expectSecond();
  for (let times = 0; times < 6; times++) await page.click("#undo");
  await expectSecond([start, end]);
  await expect(page.locator("#status")).toBeEmpty();
  await page.keyboard.press("Control+Shift+z");
  await expectSecond([start, end - 4]);
  await expect(page.locator("#status")).toHaveText("Unsaved edits");

  await work.saveAndRun("in");
  const wanted = labelsOf(report);
  wanted[0][0][1][1] = [start, end - 4];
  expect(labelsOf(work.report("out/hero/walk.bvh"))).toEqual(wanted);
  expect(work.read("out/hero/walk.bvh")).not.toBe(cleaned);
  await expect(page.locator("#facts")).toContainText("corrected");
  await expectSecond([start, end - 4]);
  await page.click("#index");
  await expect(page.locator("#rows tr")).toHaveCount(2);
  await expect(page.locator("#rows .failed")).toHaveCount(0);
});

test("keys alone edit, only corrected takes are saved, and a second save keeps the first", async ({ page, work }) => {
  work.writeFbx("hero.fbx", 3);
  work.run("contacts hero.fbx -o labels --preview");
  const wanted = labelsOf(work.report("labels/hero.fbx"));
  await work.open("labels/hero.fbx.html");
  await page.keyboard.press("t");
  await expect(page.locator("#take")).toHaveJSProperty("selectedIndex", 1);
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false");
  const [start] = wanted[1][1][0][1];
  await page.keyboard.press("ArrowDown");
  await page.locator("#scrubber").fill(`${start + 2}`);
  for (const key of ["e", "i", "ArrowRight", "o", "Delete", "a", "o", "t"]) await page.keyboard.press(key);
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false");
  await page.keyboard.press("Control+z");
  await expect(page.locator("#take")).toHaveJSProperty("selectedIndex", 1);
  await page.keyboard.press("Control+y");
  expect((await work.saveAndRun(".")).takes.map(({ index }) => index)).toEqual([1]);
  await expect(page.locator("#take")).toHaveJSProperty("selectedIndex", 1);
  wanted[1][1][0][1] = [start + 3, start + 4];
  const { takes } = work.report("labels/hero.fbx");
  expect(labelsOf({ takes })).toEqual(wanted);

  work.run(`contacts hero.fbx -o labels --preview --take ${takes[2].name}`);
  await work.open("labels/hero.fbx.html");
  await expect(page.locator("#next")).toContainText("replaces hero.fbx.corrections.json");
  await laneOf(page, "Left toe").locator(".contact").first().click();
  await page.click("#delete");
  await work.saveAndRun(".");
  work.run("contacts hero.fbx -o labels");
  wanted[2][0][1].shift();
  expect(labelsOf(work.report("labels/hero.fbx"))).toEqual(wanted);
});

test("each character of a take has its own contacts", async ({ page, work }) => {
  const [, hierarchy, motion, rows] = walk(3).match(/(ROOT.*)(MOTION.*Time:\s*\S+\s+)(.*)/s);
  const twin = hierarchy.replace(/(ROOT|JOINT) /g, "$1 Twin_");
  const aside = (row) => row.trim().replace(/^\S+/, (x) => `${Number(x) + 200}`);
  work.write(
    "pair.bvh",
    `HIERARCHY\n${hierarchy}${twin}${motion}${rows.replace(/.+/g, (row) => `${row} ${aside(row)}`)}`,
  );
  work.run("clean pair.bvh -o fixed.bvh --preview");
  const wanted = labelsOf(work.report("fixed.bvh"));
  await work.open("fixed.bvh.html");
  await expect(page.locator("#index")).toBeHidden();
  await page.selectOption("#take", { index: 1 });
  await expect(page.locator("#legs")).toContainText("Twin_");
  await laneOf(page, "Right toe").locator(".contact").first().click();
  await page.click("#delete");
  await work.saveAndRun(".");
  wanted[1][1][1].shift();
  expect(labelsOf(work.report("fixed.bvh"))).toEqual(wanted);
});

test("an edit outside a range is kept, and so are the contacts there", async ({ page, work }) => {
  work.write("in/walk.bvh", walk(4));
  work.run("contacts in -o whole");
  const whole = spansOf(work.report("whole/walk.bvh").takes[0].feet[0].toe).filter(([start]) => start > 40);
  work.run("clean in -o out --preview --range 0:40");
  await work.open("out/walk.bvh.html");
  await expect(page.locator("#ranged")).toBeVisible();
  const lane = laneOf(page, "Left toe");
  await lane.locator(".contact").last().click();
  await page.click("#delete");
  const edited = await spansOn(lane);
  expect(edited.filter(([start]) => start > 40)).toEqual(whole.slice(0, -1));
  await work.saveAndRun("in");
  expect(await spansOn(lane)).toEqual(edited);
  work.run("clean in -o out");
  expect(spansOf(work.report("out/walk.bvh").takes[0].feet[0].toe)).toEqual(edited);
});

async function openLoop(work) {
  work.write("walk.bvh", walk(2));
  const toe = [
    { start: 0, end: 8 },
    { start: 25, end: 35 },
    { start: 52, end: 60 },
  ];
  work.write("given.json", JSON.stringify({ takes: [{ feet: [{ name: "left", toe }] }] }));
  work.run("contacts walk.bvh -o out --preview --loop yes --contacts given.json");
  await work.open("out/walk.bvh.html");
}

test("I and O move one end of a contact, and never collapse it", async ({ page, work }) => {
  await openLoop(work);
  const cases = [
    [30, 40, "i", "Frames 25–34"],
    [30, 20, "o", "Frames 25–34"],
    [30, 34, "i", "Frame 34"],
    [55, 4, "o", "Frames 52–4, over the seam"],
    [55, 12, "o", "Frames 52–12, over the seam"],
    [55, 57, "o", "Frames 52–57"],
    [55, 48, "o", "Frames 52–7, over the seam"],
    [55, 48, "i", "Frames 48–7, over the seam"],
    [55, 3, "i", "Frames 3–7"],
    [55, 12, "i", "Frames 52–7, over the seam"],
  ];
  for (const [chosen, frame, key, result] of cases) {
    await page.locator("#scrubber").fill(`${chosen}`);
    await page.keyboard.press("e");
    await page.locator("#scrubber").fill(`${frame}`);
    await page.keyboard.press(key);
    await expect(page.locator("#selection"), `${key} at ${frame}`).toHaveText(result);
    await page.keyboard.press("Control+z");
  }
});

test("typing in the list of takes edits nothing", async ({ page, work }) => {
  work.writeFbx("hero.fbx", 2);
  work.run("contacts hero.fbx -o out --preview");
  await work.open("out/hero.fbx.html");
  await page.locator("#take").focus();
  await page.keyboard.type("Walk aeio");
  await page.keyboard.press("Delete");
  await expect(page.locator("#undo")).toBeDisabled();
  await expect(page.locator("#loop")).toBeChecked();
});

test("the focus stays on a visible control", async ({ page, work }) => {
  work.writeFbx("hero.fbx", 2);
  work.run("clean hero.fbx -o out --preview");
  await page.setViewportSize({ width: 1280, height: 600 });
  await work.open("out/hero.fbx.html");
  const focused = page.locator(":is(button, a, select, summary):focus");
  await laneOf(page, "Left toe").locator(".contact").first().click();
  for (const id of ["delete", "undo", "redo", "save"]) {
    await page.locator(`#${id}`).press("Enter");
    await expect(focused, id).toBeInViewport();
  }
  await expect(page.locator("#status")).toHaveText("Saved");
  await page.getByRole("button", { name: "Right heel" }).press("t");
  await expect(page.locator("#take")).toHaveJSProperty("selectedIndex", 1);
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false");
  await expect(focused).toBeInViewport();
  await page.keyboard.press("Control+z");
  await expect(page.locator("#take")).toHaveJSProperty("selectedIndex", 0);
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false");
  await expect(focused).toBeInViewport();
  await page.locator("#index").press("Control+s");
  await expect(focused).toBeInViewport();
});

test("a contact over the seam is one bar", async ({ page, work }) => {
  await openLoop(work);
  const lane = laneOf(page, "Left toe");
  await expect(lane.locator(".contact")).toHaveCount(2);
  await drag(page, await placeOf(lane, 3.5, 60), await placeOf(lane, 6.5, 60));
  await expect(page.locator("#selection")).toHaveText("Frames 55–10, over the seam");
  await drag(page, await placeOf(lane, 10.8, 60), await placeOf(lane, 12.8, 60));
  const { takes } = await work.saveAndRun(".");
  expect(spansOf(takes[0].feet[0].toe).flat()).toEqual([0, 13, 25, 35, 55, 60]);
  await page.mouse.click(...(await placeOf(lane, 57.5, 60)));
  await page.keyboard.press("Delete");
  expect(await spansOn(lane)).toEqual([[25, 35]]);
});

test("Save shows at 1280 by 800, and keys orbit the view", async ({ page, work }) => {
  work.writeFbx("hero.fbx", 2);
  work.run("clean hero.fbx -o out --preview --range 0:60");
  await page.setViewportSize({ width: 1280, height: 800 });
  await work.open("out/hero.fbx.html");
  await expect(page.locator("#save")).toBeInViewport({ ratio: 1 });
  const seen = [await pixelsOf(page, "#stage")];
  await page.locator("#stage").focus();
  for (const key of ["4", "8", "ArrowLeft", "5"]) {
    await page.keyboard.press(key);
    seen.push(await pixelsOf(page, "#stage"));
  }
  expect(new Set(seen).size).toBe(4);
  expect(seen[4]).toBe(seen[0]);
  await expect(page.locator("#frame")).toHaveText("0");
});

test("a support has a lane, and is corrected and saved as a foot is", async ({ page, work }) => {
  work.write("in/crawl.bvh", "");
  writeCrawl(work.path("in/crawl.bvh"));
  work.run("clean in -o out --preview --limbs all");
  const supportsOf = () =>
    Object.fromEntries(work.report("out/crawl.bvh").takes[0].supports.map((one) => [one.name, spansOf(one.contacts)]));
  const [found, { frames }] = [supportsOf(), work.report("out/crawl.bvh").takes[0]];
  await work.open("out/crawl.bvh.html");
  const [hand, elbow] = [laneOf(page, "Left hand"), laneOf(page, "Right elbow")];
  expect(await spansOn(hand)).toEqual(found.left_hand);
  await expect(elbow).toHaveCount(0);

  const [start, end] = found.left_hand[1];
  await page.mouse.click(...(await placeOf(hand, (start + end) / 2, frames)));
  await expect(page.locator("#speed .title")).toHaveText("left hand speed");
  await expect(page.locator("#knee .title")).toHaveText("left elbow bend");
  const [before, after] = (await page.locator("#speed .reading").textContent()).match(/[\d.]+/g).map(Number);
  expect([before > 8, after < 1]).toEqual([true, true]);
  await page.keyboard.press("Delete");
  await page.check("#all-lanes");
  await drag(page, await placeOf(elbow, 10.5, frames), await placeOf(elbow, 15.5, frames));
  await page.uncheck("#all-lanes");
  await expect(laneOf(page, "Left elbow")).toHaveCount(0);

  const wanted = { ...found, left_hand: found.left_hand.toSpliced(1, 1), right_elbow: [[10, 16]] };
  await work.save("waiting.json");
  await page.reload();
  await expect(elbow).toBeVisible();
  expect(await spansOn(hand)).toEqual(wanted.left_hand);
  await work.saveAndRun("in");
  expect(supportsOf()).toEqual(wanted);
  expect(await spansOn(elbow)).toEqual(wanted.right_elbow);
  await expect(page.locator("#pending")).toBeHidden();
});
