import { readFileSync } from "node:fs";
import { join } from "node:path";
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
import { CHECKOUT, PYTHON } from "./service";

skipWithoutChromium();
test.describe.configure({ mode: "serial" });

const ROUNDS = 400;
// Code on the page must also keep a shell and Python from making anything of a name.
const ID_COLUMN = "$(exit 1) it's `id`";
const CATEGORY = "<b>monthly</b>";
const CHURN = readFileSync(join(CHECKOUT, "examples/churn.csv"), "utf8")
  .replace("customer_id", ID_COLUMN)
  .replace(",no\n", ",\n")
  .replace("contract", MARKUP)
  .replaceAll(",monthly,", `,${CATEGORY},`);

/** Lets a node run only in short turns, so that its job lasts however fast the machine is. */
function holdBack(pid) {
  let tick = 0;
  const turns = setInterval(() => process.kill(pid, ++tick % 25 ? "SIGSTOP" : "SIGCONT"), 20);
  return function kill() {
    clearInterval(turns);
    process.kill(pid, "SIGKILL");
  };
}

let recoveredModel = "";

test("a dropped file trains on three nodes, outlives one of them, and gives a model", async ({
  page,
  service,
}) => {
  await test.step("the form shows how the file was read, and checks parameters", async () => {
    await page.getByRole("link", { name: "New job" }).first().click();
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "churn.csv"));
      return transfer;
    }, CHURN);
    await page.getByText("Drop a file here").dispatchEvent("drop", { dataTransfer });

    await expect(page.getByLabel("Label", { exact: true })).toHaveValue("churned");
    await expect(page.getByLabel("Leave out the 1 row without a label")).toBeChecked();
    await expect(page.getByLabel(`Use ${ID_COLUMN} as`)).toHaveValue("ignore");
    await expect(page.getByRole("row", { name: MARKUP })).toContainText(`Categories`);
    await page.getByLabel("subsample").fill("1.5");
    await expect(page.getByLabel("subsample")).toHaveAccessibleDescription(/subsample is 1.5; choose/);
    await expectSound(page);
    await page.getByRole("button", { name: "First rows" }).click();
    await expect(page.getByRole("columnheader", { name: MARKUP })).toBeVisible();
    await expect(page.getByRole("cell", { name: CATEGORY }).first()).toBeVisible();

    const fields = {
      Name: "churn",
      Nodes: "0",
      Rounds: `${ROUNDS}`,
      "Stop early after": "",
      subsample: "0.8",
      max_depth: "4",
    };
    for (const [label, text] of Object.entries(fields)) {
      await page.getByLabel(label, { exact: true }).fill(text);
    }
    const nodes = page.getByLabel("Nodes", { exact: true });
    await page.getByRole("button", { name: "Start job" }).click();
    await expect(nodes).toHaveAccessibleDescription(/num_nodes is 0/);
    await nodes.fill("3");
    await page.getByRole("button", { name: "Start job" }).click();
    await expect(page).toHaveURL("/ui/jobs/churn");
  });

  await expect
    .poll(async () => (await service.call("GET", "/jobs/churn")).steps[1].phase, { intervals: [50] })
    .toBe("boosting");
  const killNode = holdBack(service.nodePid("churn", "node-1"));
  try {
    await test.step("curves, progress and the log move", async () => {
      const curves = page.getByRole("img", { name: /^logloss over/ });
      const drawn = () => curves.locator("canvas").evaluate((canvas) => canvas.toDataURL());
      const [rounds, picture] = [await curves.getAttribute("aria-label"), await drawn()];
      await expect(curves).not.toHaveAttribute("aria-label", rounds);
      await expect.poll(drawn).not.toBe(picture);
      await expect(fact(page, "Time left")).toHaveText(/\d+[smh]/);
      await expect(page.getByRole("row", { name: /node-\d Running boosting desk 1 CPU/ })).toHaveCount(3);

      await page.getByRole("link", { name: "Logs" }).click();
      const last = page
        .getByRole("log")
        .getByText(/^round \d+/)
        .last();
      await expect(last).not.toHaveText(await last.textContent());
      await page.getByLabel("Node").selectOption("node-2");
      await expect(page.getByRole("log")).toContainText("loaded 1000 of 3000 rows");
      await expect(page.getByRole("log")).not.toContainText("node-0");

      await page.getByRole("link", { name: "Agents" }).click();
      await expect(page.getByRole("row", { name: "desk" })).toContainText("churn node-0, node-1, node-2");
      await page.getByRole("link", { name: "churn" }).click();
    });
  } finally {
    killNode();
  }

  await test.step("the timeline shows the recovery", async () => {
    const timeline = page.getByRole("region", { name: "Timeline" });
    await expect(timeline).toContainText(/node-1 failed.*killed by SIGKILL/);
    await expect(timeline.getByRole("heading", { level: 3 })).toHaveText([
      "Attempt 2 completed",
      "Attempt 1 failed",
    ]);
    await expect(page.getByRole("img", { name: `logloss over ${ROUNDS} rounds` })).toBeVisible();
    const { logloss } = (await service.call("GET", "/jobs/churn/metrics")).validation;
    await expect(fact(page, "Score")).toHaveText(
      `${Number(logloss.at(-1).toPrecision(5))} validation logloss (lower is better)`,
    );
    await expectSound(page);
  });

  await test.step("curves leave out their start, and zoom", async () => {
    const plot = page.locator(".u-over");
    const at = async (share) => ({ x: share * (await plot.evaluate((area) => area.clientWidth)), y: 100 });
    const roundAt = async (share) => {
      await plot.hover({ position: await at(share + 0.01) });
      await plot.hover({ position: await at(share) });
      return Number((await page.locator(".axis-name").textContent()).slice("round".length));
    };
    await page.getByRole("button", { name: "Last half" }).click();
    await expect.poll(() => roundAt(0.5)).toBeCloseTo(0.75 * ROUNDS, -1);
    await plot.dragTo(plot, { sourcePosition: await at(0.6), targetPosition: await at(0.8) });
    await expect.poll(() => roundAt(0.5)).toBeCloseTo(0.85 * ROUNDS, -1);
    await page.getByRole("button", { name: "Reset zoom" }).click();
    await expect.poll(() => roundAt(0.5)).toBeCloseTo(0.75 * ROUNDS, -1);
  });

  recoveredModel = (await download(page, "Download model")).text;
  const { learner } = JSON.parse(recoveredModel);
  expect(learner.feature_names).toContain(MARKUP);
  expect(learner.gradient_booster.model.trees).toHaveLength(ROUNDS);
});

test("a clone's Python gives the same model, and jobs compare", async ({ page, service }) => {
  await page.goto("/ui/jobs/churn/spec");
  await expect(page.getByRole("link", { name: "churn.csv" })).toBeVisible();
  await expectSound(page);
  await page.getByRole("link", { name: "Clone and edit" }).click();
  await expect(page.getByLabel("objective", { exact: true })).toHaveValue("");
  await page.getByLabel("Nodes", { exact: true }).fill("1");
  await page.getByRole("button", { name: "Python" }).click();
  await runShownCode(page, service, PYTHON);

  await page.getByLabel("Name", { exact: true }).fill("churn-3");
  await page.getByLabel("eta", { exact: true }).fill("0.5");
  await page.getByLabel("Rounds", { exact: true }).fill("5");
  await page.getByRole("button", { name: "curl" }).click();
  await runShownCode(page, service, "bash");

  await page.goto("/ui/jobs/churn-2");
  expect((await download(page, "Download model")).text).toBe(recoveredModel);

  await page.goto("/ui/jobs?search=churn");
  for (const name of ["churn", "churn-2", "churn-3"]) {
    await page.getByLabel(`Compare ${name}`, { exact: true }).check();
  }
  await page.getByRole("button", { name: "Compare 3" }).click();
  await expect(page.locator("figure", { hasText: "validation logloss" }).locator(".legend")).toHaveCount(3);
  await expect(page.locator("tbody tr:has(th.mono)")).toHaveText([
    "eta0.10.10.5",
    "num_nodes311",
    `num_boost_round${ROUNDS}${ROUNDS}5`,
  ]);
  await expect(page.getByRole("row", { name: "Rank" })).toHaveText(/^Rank(BestBest3|22Best)$/);
  await expectSound(page);
  await page.getByRole("button", { name: "Everything" }).click();
  await expect(page.getByRole("row", { name: "data.train" }).getByRole("link")).toHaveText(
    Array(3).fill("churn.csv"),
  );
  await service.call("DELETE", "/jobs/churn-3");
  await expect(page.getByRole("link", { name: "churn-3" })).toHaveCount(0);
});

test("a model shows its importances and trees, and explains a prediction", async ({ page, service }) => {
  await page.getByRole("link", { name: "Models" }).click();
  await expectSound(page);
  await page.getByRole("link", { name: "churn", exact: true }).click();
  const importances = page.getByRole("table", { name: "Feature importance" });
  await expect(importances.getByRole("rowheader", { name: MARKUP })).toBeVisible();
  await expectSound(page);
  expect((await download(page, "Download JSON")).text).toBe(recoveredModel);

  await page.getByRole("link", { name: "Trees" }).click();
  const { learner } = JSON.parse(recoveredModel);
  const root = page.locator(".tree-test").first();
  const leaves = page.locator(".tree-leaf");
  await expect(root).toContainText(`${MARKUP} is ${CATEGORY}`);
  const cutOff = () => root.locator("strong").evaluate((name) => name.scrollWidth - name.clientWidth);
  expect(await cutOff()).toBeGreaterThan(0);
  await root.hover();
  await expect.poll(cutOff).toBe(0);
  await expectSound(page);
  await page.getByLabel("Tree", { exact: true }).fill(`${ROUNDS - 1}`);
  const lastTree = learner.gradient_booster.model.trees.at(-1);
  await expect(root).toContainText(learner.feature_names[lastTree.split_indices[0]]);
  await expect(leaves).toHaveCount(lastTree.left_children.filter((child) => child < 0).length);
  await root.press("Enter");
  await expect(leaves).toHaveCount(0);

  await page.getByRole("link", { name: "Evaluate" }).click();
  await page.getByLabel("Dataset").selectOption((await service.call("GET", "/jobs/churn")).data.train);
  await expect(page.getByText("1 row left out")).toBeVisible();
  await expect(fact(page, "AUC")).toHaveText(/^0\.[89]/);
  await expect(page.getByRole("img", { name: /^(ROC curve|Calibration)$/ })).toHaveCount(2);
  const counts = await page
    .getByRole("table", { name: "Confusion matrix" })
    .getByRole("row", { name: /^yes/ })
    .getByRole("cell")
    .allTextContents();
  expect(counts.reduce((sum, text) => sum + Number(text.replace(",", "")), 0)).toBe(
    CHURN.match(/,yes$/gm).length,
  );
  await expectSound(page);

  await page.getByRole("link", { name: "Try a prediction" }).click();
  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByLabel(MARKUP).selectOption(CATEGORY);
  await page.getByLabel("support_calls").fill("6");
  const row = {
    ...Object.fromEntries(learner.feature_names.map((name) => [name, null])),
    [MARKUP]: CATEGORY,
    support_calls: 6,
  };
  const { model } = await service.call("GET", "/jobs/churn");
  const answer = await service.call("POST", `/models/${model}/predict`, { rows: [row], contributions: true });
  const shortly = (value) => Number(value.toPrecision(3));
  await expect(fact(page, "Probability of yes")).toHaveText(`${shortly(100 * answer.predictions[0])}%`);
  await expect(page.getByRole("row", { name: "support_calls = 6" })).toContainText(
    `+${shortly(answer.contributions[0][0].features.support_calls)}`,
  );
  await expectSound(page);
  await page.getByLabel("Rounds").fill("2");
  const early = await service.call("POST", `/models/${model}/predict`, { rows: [row], rounds: "2" });
  expect(shortly(100 * early.predictions[0])).not.toBe(shortly(100 * answer.predictions[0]));
  await expect(fact(page, "Probability of yes")).toHaveText(`${shortly(100 * early.predictions[0])}%`);
  await page.getByLabel("support_calls").fill("2024-01-31");
  await expect(page.getByRole("alert")).toContainText("is not a number, as the model expects");
  await page.getByLabel("support_calls").fill("many");
  await expect(page.getByRole("alert")).toContainText("many");

  await confirm(page, "Delete", "Delete model");
  await expect(page).toHaveURL("/ui/models");
  await page.getByRole("link", { name: "Agents" }).click();
  await expectSound(page);
});
