import { expect } from "@playwright/test";
import { drag, laneOf, placeOf, spansOf, spansOn, test, walk } from "./fixtures.mjs";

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

  await expect(page.locator("#command")).toContainText("--root keep");
  await work.saveAndRun("in");
  const wanted = labelsOf(report);
  wanted[0][0][1][1] = [start, end - 4];
  expect(labelsOf(work.report("out/hero/walk.bvh"))).toEqual(wanted);
  expect(work.read("out/hero/walk.bvh")).not.toBe(cleaned);
  await page.reload();
  await expect(lane).toBeVisible();
  await expectSecond([start, end - 4]);
  await page.click("#index");
  await expect(page.locator("#rows tr")).toHaveCount(2);
});

test("keys alone edit, and every take is saved", async ({ page, work }) => {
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
  await work.saveAndRun(".");
  wanted[1][1][0][1] = [start + 3, start + 4];
  expect(labelsOf(work.report("cleaned/hero.fbx"))).toEqual(wanted);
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
