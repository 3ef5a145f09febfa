import {
  confirm,
  download,
  expect,
  expectSound,
  fact,
  MARKUP,
  runShownCode,
  skipWithoutChromium,
  test,
} from "./fixtures";
import { PYTHON } from "./service";

skipWithoutChromium();
test.describe.configure({ mode: "serial" });

const ROWS = 50;
const TABLE = [
  "id,x,z,y",
  ...Array.from({ length: ROWS }, (_, row) => `r${row},${row},${row % 7},${row + 9 * (row % 7)}`),
].join("\n");

let dataset = "";

test("models are registered, compared, promoted and rolled back", async ({ page, service }) => {
  dataset = (await service.call("POST", "/datasets?filename=prices.csv", TABLE)).id;
  const train = (name, features, more) =>
    service.call("POST", "/jobs", {
      name,
      data: { train: dataset, label: "y", features },
      num_boost_round: 5,
      ...more,
    });
  await Promise.all([train("narrow", ["x"], { register: "price" }), train("wide", ["x", "z"])]);
  const dialog = page.getByRole("dialog");
  const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  const champion = async () => (await service.call("GET", "/registry/price")).aliases.champion;

  await test.step("one job registers its model, and another's is registered from its page", async () => {
    await page.goto("/ui/jobs/narrow");
    await expect(fact(page, "Registered as")).toHaveText("price@1");
    await page.goto("/ui/jobs/wide");
    await press("Register");
    await dialog.getByLabel("Name").fill("price");
    await dialog.getByLabel("Description").fill(MARKUP);
    await press("Register model");
    await expect(page.getByRole("row", { name: /^Version 2/ })).toContainText(MARKUP);

    await press("Edit price");
    await dialog.getByLabel("Description").fill("What a flat sells for");
    await press("Add a tag");
    await dialog.getByLabel("Key of tag 1").fill("owner");
    await dialog.getByLabel("Value of tag 1").fill(MARKUP);
    await page.keyboard.press("Enter");
    await expect(fact(page, "owner")).toHaveText(MARKUP);
  });

  await test.step("a move that somebody else has overtaken is refused", async () => {
    await press("Promote version 1");
    await service.call("PUT", "/registry/price/aliases/champion", { version: 2 });
    await press("Move alias");
    await expect(dialog.getByRole("alert")).toBeVisible();
    await expect(dialog).toContainText("points to version 2. Its callers");
    expect(await champion()).toBe(2);
    await press("Move alias");
    await expect(page.getByRole("row", { name: /^champion/ })).toContainText("Version 1");
  });

  await test.step("the better version needs another column, so promoting it takes force", async () => {
    await page.getByRole("link", { name: "Compare" }).click();
    await page.getByLabel("Dataset").selectOption(dataset);
    await page.getByLabel("Metrics").fill("mae");
    await press("Compare versions");
    const best = page.getByRole("row").filter({ has: page.getByRole("img", { name: "Best" }) });
    const { results } = await service.call("POST", "/comparisons", {
      models: ["price@2"],
      dataset,
      metrics: ["mae"],
    });
    await expect(best).toContainText(
      new RegExp(`^Version 2 ?${Number(results[0].scores.mae.toPrecision(5))}`),
    );
    await expect(page.getByText("The scores of versions 2, 1 are optimistic")).toBeVisible();
    await expectSound(page);

    await press("Promote version 2");
    await press("Move alias");
    await expect(dialog.getByRole("alert")).toContainText("'z'");
    await dialog.getByLabel("Move it anyway").check();
    await expectSound(page);
    await press("Force the move");
    await expect(best).toContainText("champion");

    await confirm(page, "Roll back champion", /^Roll back$/);
    await page.getByRole("link", { name: "History" }).click();
    await expect(page.getByRole("table", { name: "History" }).locator("td:nth-child(2)")).toHaveText([
      "Moved from version 2 to 1",
      "Moved from version 1 to 2 (forced)",
      "Moved from version 2 to 1",
      "Set to version 2",
    ]);
    expect(await champion()).toBe(1);
  });

  await test.step("a version shows its lineage, and is kept while it has an alias", async () => {
    await page.goto("/ui/models/price@champion");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("price@1");
    await expect(fact(page, "Made by").getByRole("link")).toHaveText("narrow");
    await expect(fact(page, "Trained on")).toContainText("prices.csv");
    await confirm(page, "Delete", "Delete version");
    await expect(dialog.getByRole("alert")).toContainText("champion");
  });

  await test.step("names and models are searched, filtered and sorted", async () => {
    const names = page.locator("tbody a.name");
    await page.goto("/ui/registry?search=FLAT&tags=owner");
    await expect(names).toHaveText(["price"]);
    await page.getByLabel("Alias", { exact: true }).fill("challenger");
    await expect(page.getByText("No name matches")).toBeVisible();

    await page.getByRole("link", { name: "Models" }).click();
    await page.getByRole("searchbox").fill("prices.csv");
    await press("Model");
    await expect(names).toHaveText(["narrow", "wide"]);
    await press("Model");
    await expect(names).toHaveText(["wide", "narrow"]);
    await press("Not registered");
    await expect(page.getByText("No model matches")).toBeVisible();
  });
});

test("a dataset is scored as a job, whose parts are downloaded", async ({ page, service }) => {
  await page.goto("/ui/models/price@2");
  await page.getByRole("link", { name: "Score in batch" }).click();
  await page.getByLabel("Dataset").selectOption(dataset);
  await page.getByLabel("Format").selectOption("csv");
  await page.getByText("More options").click();
  for (const [label, text] of Object.entries({
    Name: "nightly",
    "Columns to copy": "id",
    "Rows per part": "30",
  })) {
    await page.getByLabel(label, { exact: true }).fill(text);
  }
  await expectSound(page);
  await page.getByRole("button", { name: "Start job" }).click();

  await expect(page.getByRole("table", { name: "Parts" }).getByRole("link")).toHaveCount(2);
  await expect(fact(page, "Rows")).toHaveText(`${ROWS} of ${ROWS}`);
  await expect(fact(page, "Model")).toHaveText("price@2");
  const { text } = await download(page, "part-00001.csv");
  const [header, ...rows] = (
    await service.run("models", "predict", "price@2", "--dataset", dataset, "--keep", "id")
  ).split("\n");
  expect(text).toBe([header, ...rows.slice(30)].join("\n"));

  await page.getByRole("link", { name: "Clone and edit" }).click();
  await page.getByRole("button", { name: "Python" }).click();
  await runShownCode(page, service, PYTHON);
  await page.goto("/ui/jobs/nightly-2");
  expect((await download(page, "part-00001.csv")).text).toBe(text);
});
