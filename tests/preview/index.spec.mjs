import fs from "node:fs";
import { expect } from "@playwright/test";
import { fall, laneOf, test, walk } from "./fixtures.mjs";

const namesOn = (page) => page.locator("#rows .name > :first-child");

function indexOfMany(work, clips) {
  work.write("in/walk.bvh", walk(3));
  work.run("clean in -o out --preview");
  // The index reads only the top of each page, so these stand for the pages of earlier runs.
  const top = work.read("out/walk.bvh.html").split("</script>")[0];
  for (let clip = 1; clip < clips; clip++) work.write(`out/set${clip % 50}/clip${clip}.bvh.html`, top);
  work.run("clean in -o out --preview");
}

test("lists failures and the worst first, sorts and filters, after a cached rerun too", async ({ page, work }) => {
  for (const name of ["a", "b", "c"]) work.write(`in/${name}.bvh`, walk(3));
  work.write("in/z.bvh", "HIERARCHY\nROOT");
  const rules = ['files = "b.bvh"\nstrength = 0.1', 'files = "c.bvh"\nstrength = 0.5\nground-speed = 50'];
  work.write("in/footplant.toml", rules.map((rule) => `[[override]]\n${rule}\n`).join(""));
  work.run("clean in -o out --preview", { code: 2 });
  fs.rmSync(work.path("out/index.html"));
  work.run("clean in -o out --preview", { code: 2 });
  await work.open("out/index.html");
  await expect(namesOn(page)).toHaveText(["z.bvh", "b.bvh", "c.bvh", "a.bvh"]);
  const { before, after } = work.report("out/b.bvh").takes[0];
  const row = page.locator("#rows tr").nth(1);
  await expect(row.locator(".number")).toHaveText([before, after].map(({ support }) => (100 * support).toFixed(2)));
  await expect(row).toContainText("travelling");
  await expect(row.getByRole("img")).toHaveAccessibleName(/^[1-9] footprints/);

  await page.getByRole("button", { name: "Clip", exact: true }).click();
  await expect(namesOn(page)).toHaveText(["a.bvh", "b.bvh", "c.bvh", "z.bvh"]);
  await page.selectOption("#show", "failed");
  await expect(namesOn(page)).toHaveText(["z.bvh"]);
  await page.selectOption("#show", "all");
  await page.selectOption("#motion", "travelling");
  await expect(namesOn(page)).toHaveCount(3);
  await page.fill("#search", "NOT_IN_place");
  await expect(namesOn(page)).toHaveText(["c.bvh"]);
});

test("markup, quotes, # and emoji in names show as text, and links and corrections work", async ({ page, work }) => {
  const clips = ["a</script><b>x.bvh", `-it's "#1" 100%20 $HOME?|.bvh`, "<!--<script> 🏃‍♀️ &amp;.bvh"];
  const joint = `</script><img/src=x/onerror=alert(1)>'"#🦶`;
  const take = "</script><i>'#🦶";
  work.write("probe.bvh", walk(2));
  work.run("contacts probe.bvh -o .");
  const knee = work.report("probe.bvh").takes[0].feet[0].joints.knee;
  for (const clip of clips) work.write(`in/${clip}`, walk(2).replace(new RegExp(`JOINT ${knee}\\b`), `JOINT ${joint}`));
  work.writeFbx("takes.fbx", 2);
  work.run("contacts takes.fbx -o .");
  work.write("in/takes.fbx", work.read("takes.fbx").replaceAll(work.report("takes.fbx").takes[0].name, take));
  work.run("clean in -o out#1 --preview");

  await work.open("out#1/index.html");
  for (const clip of clips) {
    await page.getByRole("link", { name: clip, exact: true }).click();
    await expect(page.locator("h1")).toHaveText(clip);
    await expect(page.locator("#legs")).toContainText(joint);
    await expect(page.locator("img")).toHaveCount(0);
    await laneOf(page, "Left toe").locator(".contact").first().click();
    await page.click("#delete");
    await work.saveAndRun("in");
    await expect(page.locator("#facts")).toContainText("corrected");
    await page.click("#index");
  }
  await expect(namesOn(page)).toHaveCount(clips.length + 2);
  await expect(page.locator("#rows")).toContainText(take);
  await page.getByRole("link", { name: "takes.fbx" }).first().click();
  await expect(page.locator("#take option").first()).toHaveText(take);
});

test("a row per take tells its outcome in words, and the order and the filter survive Back", async ({ page, work }) => {
  work.writeFbx("in/hero.fbx", 3);
  work.write("in/walk.bvh", walk(3));
  work.run("contacts in -o names");
  const names = work.report("names/hero.fbx").takes.map(({ name }) => name);
  const rules = [0, 0.5].map((strength, i) => `[[override]]\ntakes = "${names[i + 1]}"\nstrength = ${strength}\n`);
  work.write("in/footplant.toml", rules.join(""));
  work.run("clean in -o out --preview");
  await work.open("out/index.html");
  const takes = page.locator("#rows .name .hint");
  await expect(takes).toHaveText([names[1], names[2], names[0]]);
  await expect(page.locator("#rows .outcome").first()).toHaveText("Unchangedthe strength is set to 0");
  await page.fill("#search", "hero");
  await page.getByRole("button", { name: "Support after" }).click();
  await page.getByRole("link").nth(1).click();
  await expect(page.locator("#take")).toHaveJSProperty("selectedIndex", 2);
  await page.goBack();
  await page.reload();
  await expect(namesOn(page)).toHaveCount(3);
  await expect(takes).toHaveText([names[0], names[2], names[1]]);
  await page.fill("#search", names[2]);
  await expect(takes).toHaveText([names[2]]);
});

test("an index of 5,000 clips makes rows as they are needed", async ({ page, work }) => {
  indexOfMany(work, 5000);
  expect(fs.statSync(work.path("out/index.html")).size).toBeLessThan(4e6);
  await work.open("out/index.html");
  await expect(page.locator("#totals")).toContainText("5,000 clips");
  const atFirst = await namesOn(page).count();
  expect(atFirst).toBeLessThan(200);
  await page.keyboard.press("End");
  await expect.poll(() => namesOn(page).count()).toBeGreaterThan(atFirst);
  await page.fill("#search", "clip4999");
  await expect(namesOn(page)).toHaveText(["set49/clip4999.bvh"]);
});

test("the index is in plain words, and the filter finds every word that it shows", async ({ page, work }) => {
  for (const name of ["sound", "weak", "treadmill"]) work.write(`in/${name}.bvh`, walk(4));
  work.write("in/fall.bvh", fall());
  work.write("in/broken.bvh", "HIERARCHY\nROOT");
  const rules = { weak: "strength = 0.2", sound: "ground-speed = 50", treadmill: 'motion = "in_place"' };
  const overrides = Object.entries(rules).map(([name, rule]) => `[[override]]\nfiles = "${name}.bvh"\n${rule}\n`);
  work.write("in/footplant.toml", overrides.join(""));
  work.run("clean in -o out --preview", { code: 2 });
  await work.open("out/index.html");
  await expect(page.locator("#key")).toContainText("Support is the mean sliding speed");
  await expect(page.locator("#rows")).toContainText("ground speed not applied");
  await expect(page.locator("#rows")).not.toContainText(/_|Left/);

  const names = await namesOn(page).allTextContents();
  expect(names.slice(0, 3)).toEqual(["broken.bvh", "weak.bvh", "fall.bvh"]);
  const rows = page.locator("#rows tr");
  await expect(rows.nth(2).locator(".number")).toHaveText(["–", "–"]);
  const shown = await rows.evaluateAll((all) =>
    all.map((row) => [...row.querySelectorAll("td:not(.number)")].flatMap((cell) => cell.innerText.split("\n"))),
  );
  for (const [place, phrases] of shown.entries()) {
    for (const phrase of phrases) {
      await page.fill("#search", phrase);
      expect(await namesOn(page).allTextContents(), phrase).toContain(names[place]);
    }
  }
  for (const [words, name] of Object.entries({ failed: "broken.bvh", "in place tread": "treadmill.bvh" })) {
    await page.fill("#search", words);
    await expect(namesOn(page)).toHaveText([name]);
  }
  await page.fill("#search", "");
  await page.selectOption("#show", { label: "Still sliding" });
  await expect(namesOn(page)).toHaveText(["weak.bvh"]);
  await page.selectOption("#show", { label: "Unchanged" });
  await page.getByRole("link", { name: "fall.bvh" }).click();
  await expect(page.locator("#facts")).toContainText(/Support–Skate–.*Worst slide–/);
});

test("Back and All clips keep the filter, the order, the place and the focus", async ({ page, work }) => {
  indexOfMany(work, 300);
  await work.open("out/index.html");
  await page.fill("#search", "cleaned");
  await page.selectOption("#motion", "travelling");
  await page.getByRole("button", { name: "Clip", exact: true }).click();
  // It is the last by name, in a row that is made only once it is scrolled to.
  const link = page.getByRole("link", { name: "walk.bvh" });
  await expect.poll(() => page.keyboard.press("End").then(() => link.count())).toBe(1);
  for (const goBack of [() => page.goBack(), () => page.click("#index")]) {
    await link.click();
    await expect(page.locator("#facts")).toContainText("Support");
    await goBack();
    await expect(link).toBeFocused();
    await expect(link).toBeInViewport();
    await expect(page.locator("#search")).toHaveValue("cleaned");
    await expect(page.locator("#motion")).toHaveValue("travelling");
    await expect(page.locator("#by-name")).toHaveAttribute("aria-sort", "ascending");
  }
});
