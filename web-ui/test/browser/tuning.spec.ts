import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  confirm,
  download,
  expect,
  expectSound,
  fact,
  runShownCode,
  skipWithoutChromium,
  test,
} from "./fixtures";
import { CHECKOUT, PYTHON } from "./service";

skipWithoutChromium();

const ROWS = 400;
const TABLE = readFileSync(join(CHECKOUT, "examples/churn.csv"), "utf8")
  .split("\n", ROWS + 1)
  .join("\n");

test("a search is started and explored, and its best trial is cloned as a cross-validation", async ({
  page,
  service,
}) => {
  const { id } = await service.call("POST", "/datasets?filename=few.csv", TABLE);
  const field = (label) => page.getByLabel(label, { exact: true });
  const start = page.getByRole("button", { name: "Start job" });

  await test.step("the form refuses an empty range beside it", async () => {
    await page.goto(`/ui/new-job?dataset=${id}`);
    await page.getByRole("button", { name: "Search", exact: true }).click();
    await page.getByText("Folds", { exact: true }).click();
    await page.getByLabel("out-of-fold").check();
    for (const name of ["eta", "max_depth"]) {
      await field("Parameter to search").selectOption(name);
      await page.getByRole("button", { name: "Add" }).click();
    }
    await field("eta: kind of values").selectOption("log");
    await field("max_depth: kind of values").selectOption("choices");
    await field("Method").selectOption("random");
    const texts = {
      Name: "tuned",
      Trials: "6",
      Rounds: "30",
      "Compare by": "auc",
      "Number of folds": "3",
      "eta: from": "0.6",
      "eta: to": "0.5",
      "max_depth: values, with commas": "2, 3",
    };
    for (const [label, text] of Object.entries(texts)) {
      await field(label).fill(text);
    }
    await start.click();
    await expect(field("Parameter to search")).toHaveAccessibleDescription(/range of eta.*is empty/);
    await expectSound(page);
    await field("eta: from").fill("0.05");
    await start.click();
    await expect(page).toHaveTitle(/^Complete · tuned/);
  });

  const { best } = (await service.call("GET", "/jobs/tuned")).trials;
  await expect(fact(page, "Score")).toHaveText(
    new RegExp(`^${Number(best.score.toPrecision(5))} ±.* auc \\(best of 6, so optimistic\\)$`),
  );
  await expect(page.getByRole("img", { name: "Best score over time" })).toBeVisible();
  const winner = (await download(page, "Download model")).text;
  const predictions = (await download(page, "Out-of-fold predictions")).text.trim().split("\n");
  expect([predictions.length, predictions[0].split(",")[0]]).toEqual([ROWS + 1, "fold"]);

  await test.step("the trials sort, from the keyboard too", async () => {
    await page.getByRole("link", { name: "Trials", exact: true }).click();
    const numbers = page.getByRole("button", { name: /^Show trial/ });
    await expect(numbers.first()).toHaveText(`${best.number}`);
    await page.getByRole("button", { name: "Trial", exact: true }).press("Enter");
    await expect(numbers).toHaveText(["1", "2", "3", "4", "5", "6"]);
    await numbers.last().press("Enter");
    await expect(page.getByRole("heading", { name: "Trial 6" })).toBeVisible();
    await expect(page.locator(".trial-line:not(.chosen)")).toHaveCount(6);
    await expectSound(page);
  });

  await test.step("the best trial's clone, started by its command, has the winner's score and bytes", async () => {
    await page.getByRole("link", { name: `Clone trial ${best.number} as a job` }).click();
    await page.getByRole("button", { name: "CLI" }).click();
    await runShownCode(page, service, "bash");
    await page.goto("/ui/jobs/tuned-2");
    await expect(fact(page, "Score")).toContainText(`${Number(best.score.toPrecision(5))} cv auc`);
    expect((await download(page, "Download model")).text).toBe(winner);
    const legends = page
      .locator("figure", { has: page.getByRole("heading", { name: "auc" }) })
      .locator(".legend");
    await expect(legends).toHaveText([/^train/, /^cv.*±/]);
    await page.getByLabel("Each fold").check();
    await expect(legends).toHaveCount(5);

    await page.goto("/ui/compare?jobs=tuned,tuned-2");
    await expect(page.getByRole("row", { name: "Rank" })).toHaveText("RankBestBest");
    await expect(page.locator(".curves h3")).toHaveText(["cv auc", "train auc"]);
  });

  await test.step("a search that its Python starts is live, and keeps its best when it is cancelled", async () => {
    await page.goto("/ui/new-job?from=tuned");
    for (const [label, text] of Object.entries({
      Name: "endless",
      Trials: "1000",
      Rounds: "2000",
      "Stop early after": "2000",
    })) {
      await field(label).fill(text);
    }
    await page.getByRole("button", { name: "Python" }).click();
    const script = await page.getByRole("figure", { name: "the request" }).textContent();
    const cancelled = expect(service.runScript(PYTHON, script)).rejects.toThrow(/cancel/i);
    await page.getByRole("link", { name: "Jobs" }).first().click();
    await page.getByRole("link", { name: "endless" }).click();
    await page.getByRole("link", { name: "Trials", exact: true }).click();
    const rows = page.getByRole("button", { name: /^Show trial/ });
    await expect(rows.first()).toBeVisible();
    await expect(rows.nth(await rows.count())).toBeAttached();
    await confirm(page, "Cancel", "Cancel job");
    await cancelled;
    await page.getByRole("link", { name: "Overview" }).click();
    await expect(page).toHaveTitle(/^Cancelled/);
    await expect(page.getByRole("heading", { name: /^Best so far: trial \d+$/ })).toBeVisible();
    await expect(page.getByRole("link", { name: "Clone as a job" })).toBeVisible();
  });
});
