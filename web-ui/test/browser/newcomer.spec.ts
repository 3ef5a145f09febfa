import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  choose,
  confirm,
  delay,
  download,
  expect,
  expectSound,
  fact,
  skipWithoutChromium,
  test,
} from "./fixtures";

skipWithoutChromium();
test.describe.configure({ mode: "serial" });

/** As a German spreadsheet saves it. No cell tells the decimal mark or the order of the dates. */
function exported(from, to, city = "Köln") {
  const rows = Array.from({ length: to - from }, (_, index) => {
    const n = from + index;
    const [area, month, vip] = [1001 + ((n * 7919) % 8000), 1 + (n % 12), n % 3 === 0];
    const price = 2 * area + 900 * month + (vip ? 5000 : 0);
    const cells = [
      (n * 37) % 1009,
      area.toLocaleString("de"),
      `0${1 + (n % 9)}.${String(month).padStart(2, "0")}.2024`,
      vip,
      n % 7 ? 20 + (n % 40) : -999,
      n % 2 ? city : "Bonn",
      price.toLocaleString("de"),
    ];
    return `${cells.join(";")}\n`;
  });
  return `customer_id;area;signup;vip;age;city;price\n${rows.join("")}`;
}

const TRAINING = Buffer.from(`${exported(0, 200)}Total;;;;;;\n`, "latin1");
const NEW_ROWS = exported(300, 340, "Ulm");
const shortly = (value) => Number(value).toLocaleString("en-US", { maximumSignificantDigits: 5 });
let model = "";
let predictions = [];

test("a European export with sentinels goes from upload to a scored file, with the command's numbers", async ({
  page,
  service,
}) => {
  const click = (name) => page.getByRole("button", { name }).first().click();
  const field = (name) => page.getByLabel(name, { exact: true });

  await test.step("each message's fix is one click, and Enter starts no job", async () => {
    await page.getByRole("link", { name: "New job" }).first().click();
    await choose(page, "Drop a file here", { "export.csv": TRAINING });
    for (const fix of ["Set encoding to windows-1252", "Set totals to drop", "Set decimal to comma"]) {
      await click(fix);
    }
    await expect(field("Dataset").locator(":checked")).toContainText("decimal=comma");
    await expectSound(page);
    await click("Read -999 as missing");
    await expect(field("Dataset").locator(":checked")).toContainText("missing=-999");
    await click("Read differently");
    await field("date_order").selectOption("dmy");
    await field("missing").press("Enter");
    await expect(page.getByRole("row", { name: "signup" })).toContainText("2024-01-01 to 2024-12-09");
    await expect(page.getByLabel("Use customer_id as")).toHaveValue("ignore");
  });

  await test.step("a validation file has its own upload, and its deletion shows", async () => {
    const training = await field("Dataset").inputValue();
    await choose(page, "Drop a validation file", { "later.csv": exported(200, 260) });
    await page
      .getByRole("region", { name: "Rounds and validation" })
      .getByRole("button", { name: "Set decimal to comma" })
      .first()
      .click();
    await expect(field("Validation dataset").locator(":checked")).toContainText(/later.csv.*decimal=comma/);
    await expect(field("Dataset")).toHaveValue(training);
    await field("Name").fill("prices");
    await field("Rounds").fill("30");
    await field("Stop early after").fill("");
    await field("Name").press("Enter");

    await service.call("DELETE", `/datasets/${await field("Validation dataset").inputValue()}`);
    await page.getByRole("link", { name: "Agents" }).click();
    await expect(page.getByRole("heading", { name: "Agents", level: 1 })).toBeVisible();
    await page.goBack();
    await expect(field("Name")).toHaveValue("prices");
    await expect(field("Validation dataset")).toHaveAccessibleDescription(/has been deleted/);
    await expect(page.getByRole("button", { name: "Start job" })).toBeDisabled();
    await field("Validation dataset").selectOption("");
  });

  await test.step("a folded error unfolds, and two clicks make one job", async () => {
    await page.getByText("Queueing and retries").click();
    await field("Attempts").fill("0");
    await page.getByText("Queueing and retries").click();
    await click("Start job");
    await expect(field("Attempts")).toBeVisible();
    await field("Attempts").fill("");
    await field("Name").fill("");
    const jobs = async () => (await service.call("GET", "/jobs")).items.length;
    const before = await jobs();
    await page.getByRole("button", { name: "Start job" }).evaluate((button) => {
      button.click();
      button.click();
    });
    await page.getByRole("link", { name: "Open model" }).click();
    expect(await jobs()).toBe(before + 1);
    await expect(fact(page, "Label")).toHaveText("price");
    await expect(fact(page, "Dataset")).toContainText("export.csv");
    model = page.url().split("/").at(-1);
  });

  await page.getByRole("link", { name: "Score a file" }).click();
  await field("Columns to copy").fill("customer_id");
  await choose(page, "Drop a file to score", { "new.csv": NEW_ROWS });
  await expect(page.getByText("categories that the model does not know")).toBeVisible();
  await expect(page.getByRole("table", { name: "First rows" }).locator("tbody tr")).toHaveCount(20);
  await expectSound(page);
  const scored = await download(page, "Download all");
  expect(scored.name).toMatch(/^new-job-\w+-predictions.csv$/);

  writeFileSync(join(service.folder, "export.csv"), TRAINING);
  writeFileSync(join(service.folder, "new.csv"), NEW_ROWS);
  const reading = "--encoding windows-1252 --totals drop --decimal comma --date-order dmy --missing=-999";
  await service.run(
    ...`node export.csv ${reading} --label price --ignore customer_id --validation-fraction 0.2 --rounds 30 -p eta=0.1`.split(
      " ",
    ),
  );
  expect(scored.text).toBe(await service.run("predict", "model.json", "new.csv", "--keep", "customer_id"));

  await page
    .getByLabel("Or score a dataset")
    .selectOption((await service.call("GET", `/models/${model}`)).dataset);
  await expect(page.getByText("the first rows of export.csv")).toBeVisible();
  predictions = (await download(page, "Download all")).text
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => Number(line.split(",")[1]));
  expect(predictions).toHaveLength(200);
});

test("its rows, trees and fit are shown as the model reads them", async ({ page, service }) => {
  await page.goto(`/ui/models/${model}/predict`);
  await expect(page.getByLabel("area")).toHaveValue("1001");
  await expect(page.getByLabel("signup")).toHaveValue("2024-01-01");
  await expect(fact(page, "Value")).toHaveText(shortly(predictions[0]));
  const answer = await delay(page, "**/predict");
  await page.getByRole("button", { name: "Another row" }).click();
  await expect(page.locator(".prediction")).toHaveCount(0);
  answer();
  await expect(fact(page, "Value")).toHaveText(shortly(predictions[1]));
  await page.reload();
  await expect(fact(page, "Value")).toHaveText(shortly(predictions[1]));
  await page.getByLabel("area").fill("1e60");
  await expect(page.getByLabel("area")).toHaveAccessibleDescription(/rows\[0]/);

  await page.getByRole("link", { name: "Trees" }).click();
  await expect(page.locator(".tree")).toContainText(/signup < 2024-\d\d-\d\d/);
  await expect(page.locator(".tree")).toContainText("vip is false");
  const draw = await delay(page, /tree\?index=1/);
  await page.getByRole("button", { name: "Next tree" }).click();
  await expect(page.locator(".tree")).toHaveCount(0);
  draw();

  const { dataset, job } = await service.call("GET", `/models/${model}`);
  await page.goto(`/ui/models/${model}/evaluate?dataset=${dataset}`);
  const actual = exported(0, 200)
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => Number(line.split(";").at(-1).replace(".", "")));
  const mae = predictions.reduce((sum, value, row) => sum + Math.abs(value - actual[row]), 0) / actual.length;
  await expect(fact(page, "MAE")).toHaveText(shortly(mae));
  await expect(page.getByText("was trained on this file")).toBeVisible();
  await page.getByRole("button", { name: "signup" }).click();
  await expect(page.getByRole("img", { name: "Dependence on signup" })).toContainText("2024-");
  await expectSound(page);

  await test.step("a label that can be read in two ways is pointed out", async () => {
    await choose(page, "Drop a file here", { "later.csv": exported(200, 260) });
    await expect(page.getByRole("status").filter({ hasText: "'price'" })).toBeVisible();
    await page.getByRole("button", { name: "Set decimal to comma" }).click();
    await expect(page.getByLabel("Dataset").locator(":checked")).toContainText(/later.csv.*decimal=comma/);
    // Prices are near 17,000. Read as 17.000, they would be missed by as much.
    await expect(fact(page, "MAE")).toHaveText(/^(\d,)?\d{3}(\.|$)/);
  });

  await test.step("its file is imported, here as a quantile model with dart's weights", async () => {
    const file = await download(page, "Download JSON");
    expect(file.name).toBe(`${job}.json`);
    await confirm(page, "Delete", "Delete model");
    const changed = JSON.parse(file.text);
    changed.learner.gradient_booster.model.trees[0].sum_hessian.fill(0);
    changed.learner.gradient_booster = {
      name: "dart",
      gbtree: changed.learner.gradient_booster,
      weight_drop: Array(30).fill(0.5),
    };
    changed.learner.objective = {
      name: "reg:quantileerror",
      quantile_loss_param: { quantile_alpha: "[0.9]" },
    };
    await choose(page, "Import a model", { "dart.json": JSON.stringify(changed) });
    await page.getByRole("link", { name: "Trees" }).click();
    await expect(page.getByText("dart's weight 0.5 included")).toBeVisible();
    expect((await service.call("GET", `/models/${page.url().split("/").at(-2)}/signature`)).alphas).toEqual([
      0.9,
    ]);
  });

  await test.step("a model without contributions still predicts", async () => {
    await page.getByRole("link", { name: "Try a prediction" }).click();
    await expect(fact(page, "Value")).toHaveText(/\d/);
    await expect(page.getByText("There are no contributions")).toContainText("hessian sums");
  });

  await page.goto(`/ui/jobs/${job}`);
  await expect(page.getByText("Its model has been deleted.")).toBeVisible();
  await expect(page.getByRole("link", { name: "Open model" })).toHaveCount(0);
});
