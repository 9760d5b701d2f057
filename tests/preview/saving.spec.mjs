// Every saved correction reaches the output, in any order of visits. These run in Firefox too.

import fs from "node:fs";
import { expect } from "@playwright/test";
import { laneOf, spansOf, spansOn, test } from "./fixtures.mjs";

const CORRECTIONS = "in/hero.fbx.corrections.json";
const COMMAND = "clean in -o out --preview";

/** The contacts of each take's left toe. */
const toesIn = (work) => work.report("out/hero.fbx").takes.map(({ feet }) => spansOf(feet[0].toe));

/** Returns the takes' names, and what was found. */
function cleanThreeTakes(work) {
  work.writeFbx("in/hero.fbx", 3);
  work.run(COMMAND);
  return [work.report("out/hero.fbx").takes.map(({ name }) => name), toesIn(work)];
}

async function openFromIndex(page, name) {
  await page
    .locator("#rows tr", { has: page.getByText(name, { exact: true }) })
    .getByRole("link")
    .click();
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false");
}

async function deleteFirstContact(page) {
  await laneOf(page, "Left toe").locator(".contact").first().click();
  await page.click("#delete");
}

for (const [way, leave] of Object.entries({
  Back: (page) => page.goBack(),
  "All clips": (page) => page.click("#index"),
})) {
  test(`the last download has the corrections of earlier visits, by ${way}`, async ({ page, work }) => {
    const [names, found] = cleanThreeTakes(work);
    await work.open("out/index.html");
    for (const place of [2, 0, 2]) {
      await openFromIndex(page, names[place]);
      await deleteFirstContact(page);
      await work.save(CORRECTIONS);
      await leave(page);
    }
    work.run(COMMAND);
    expect(toesIn(work)).toEqual([found[0].slice(1), found[1], found[2].slice(2)]);
  });
}

test("a reload shows what was saved, until it is discarded", async ({ page, work }) => {
  const [names, found] = cleanThreeTakes(work);
  await work.open("out/hero.fbx.html");
  await deleteFirstContact(page);
  await work.save(CORRECTIONS);
  await page.reload();
  await expect(page.locator("#pending-takes")).toHaveText(names[0]);
  expect(await spansOn(laneOf(page, "Left toe"))).toEqual(found[0].slice(1));
  await page.click("#discard");
  await page.reload();
  await expect(page.locator("#save")).toBeDisabled();
  expect(await spansOn(laneOf(page, "Left toe"))).toEqual(found[0]);
});

test("two tabs save each other's corrections", async ({ page, work }) => {
  const [names, found] = cleanThreeTakes(work);
  await work.open("out/hero.fbx.html");
  await deleteFirstContact(page);
  const other = await page.context().newPage();
  await other.goto(`${page.url().split("#")[0]}#take=1`);
  await deleteFirstContact(other);
  await work.save(CORRECTIONS, other);
  await page.bringToFront();
  await expect(page.locator("#pending-takes")).toHaveText(names[1]);
  await work.save(CORRECTIONS);
  work.run(COMMAND);
  expect(toesIn(work)).toEqual([found[0].slice(1), found[1].slice(1), found[2]]);
});

test("a run that was given an older download leaves the newer one waiting", async ({ page, work }) => {
  const [, found] = cleanThreeTakes(work);
  await work.open("out/hero.fbx.html");
  for (const name of [CORRECTIONS, "mislaid.json"]) {
    await deleteFirstContact(page);
    await work.save(name);
  }
  work.run(COMMAND);
  await page.reload();
  await expect(page.locator("#pending")).toBeVisible();
  await work.saveAndRun("in");
  expect(toesIn(work)[0]).toEqual(found[0].slice(2));
  await expect(page.locator("#pending")).toBeHidden();
});

test("a correction that was used, and then deleted, does not come back", async ({ page, work }) => {
  const [, found] = cleanThreeTakes(work);
  await work.open("out/hero.fbx.html");
  await deleteFirstContact(page);
  await work.saveAndRun("in");
  expect(toesIn(work)[0]).toEqual(found[0].slice(1));
  fs.rmSync(work.path(CORRECTIONS));
  work.run(COMMAND);
  await page.reload();
  await expect(page.locator("#save")).toBeDisabled();
  expect(await spansOn(laneOf(page, "Left toe"))).toEqual(found[0]);
});

test("a browser with no storage says so, and still saves", async ({ page, work }) => {
  const [, found] = cleanThreeTakes(work);
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    }),
  );
  await work.open("out/hero.fbx.html");
  await deleteFirstContact(page);
  await work.save(CORRECTIONS);
  await expect(page.locator("#forgetful")).toBeInViewport();
  await expect(page.locator("#earlier")).toBeHidden();
  work.run(COMMAND);
  expect(toesIn(work)[0]).toEqual(found[0].slice(1));
});
