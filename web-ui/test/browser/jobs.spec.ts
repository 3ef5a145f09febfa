import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { confirm, expect, expectSound, fact, MARKUP, skipWithoutChromium, test } from "./fixtures";

skipWithoutChromium();

const TABLE = "x,y\n1,1\n2,0\n3,1\n";

/** No agent has its label, so it waits. */
const waitingJob = (name, train) => ({ name, data: { train, label: "y" }, agent_labels: { rack: "none" } });

test("the list is live, paged, searched and filtered", async ({ page, service }) => {
  const { id } = await service.call("POST", "/datasets?filename=small.csv", TABLE);
  const names = Array.from({ length: 26 }, (_, index) => `queued-${index}`);
  for (const name of names) {
    await service.call("POST", "/jobs", { ...waitingJob(name, id), tags: { note: MARKUP } });
  }
  const rows = page.locator("tbody tr");
  await expect(rows.first()).toContainText(/queued-25.*rack/);
  await expect(rows).toHaveCount(25);
  await page.getByRole("button", { name: "Older" }).click();
  await expect(rows.first()).toContainText("queued-0");

  await page.keyboard.press("/");
  await page.keyboard.type("queued-2");
  await expect(rows).toHaveCount(7);
  await service.call("POST", "/jobs/queued-21/cancel");
  await expect(rows.filter({ hasText: "Cancelled" })).toContainText(MARKUP);
  await expectSound(page);

  await page.getByRole("button", { name: "Cancelled" }).click();
  await page.reload();
  await expect(rows).toHaveText([/queued-21/]);
  await page.getByRole("button", { name: "Failed" }).click();
  await expect(page.getByText("No job matches")).toBeVisible();
  for (const name of names) {
    await service.call("DELETE", `/jobs/${name}`);
  }
});

test("a waiting job says why, and is suspended, resumed, cancelled and deleted", async ({
  page,
  service,
}) => {
  const { id } = await service.call("POST", "/datasets?filename=small.csv", TABLE);
  await service.call("POST", "/jobs", waitingJob("patient", id));
  await page.getByRole("link", { name: "patient" }).click();
  await expect(page.getByRole("status").filter({ hasText: "Waiting." })).toContainText("rack");

  await page.getByRole("button", { name: "Suspend" }).click();
  await expect(page).toHaveTitle(/^Suspended · patient/);
  await page.getByRole("button", { name: "Resume" }).press("Enter");
  await page.keyboard.type("2");
  await expectSound(page);
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle(/^Created/);
  await expect(fact(page, "Nodes")).toHaveText("2");

  await confirm(page, "Cancel", "Cancel job");
  await expect(page).toHaveTitle(/^Cancelled/);
  await confirm(page, "Delete", "Delete job");
  await expect(page).toHaveURL("/ui/jobs");
  await expect(service.call("GET", "/jobs/patient")).rejects.toThrow("job_not_found");
});

test("long names and tags leave every column in view", async ({ page, service }) => {
  const { id } = await service.call("POST", "/datasets?filename=small.csv", TABLE);
  const name = "w".repeat(63);
  await service.call("POST", "/jobs", { ...waitingJob(name, id), tags: { first: name, second: name } });
  await expect(page.getByRole("link", { name })).toBeVisible();
  await expect(page.getByRole("columnheader", { name: "Submitted" })).toBeInViewport({ ratio: 0.99 });
  await service.call("DELETE", `/jobs/${name}`);
});

const FUNCTION = `
def loop():
    import warnings
    from boostyard import report_progress
    warnings.warn("mind the gap")
    for n in range(10):
        report_progress(n, 10, {"train": {"rmse": 20 - n}, **({"valid": {"rmse": 30 - n}} if n % 5 == 4 else {})})
`;

test("a function is suspended only when asked twice, and keeps its rounds and warnings", async ({
  page,
  service,
}) => {
  await service.call("POST", "/jobs", {
    name: "sleeper",
    num_nodes: 2,
    code: { command: ["sh", "-c", "echo up; sleep 600"] },
  });
  await page.goto("/ui/jobs/sleeper/logs?node=node-1");
  await expect(page.getByRole("log").getByText("up", { exact: true })).toBeVisible();
  await confirm(page, "Suspend", "Suspend and discard");
  await expect(page).toHaveTitle(/^Suspended/);
  await service.call("POST", "/jobs/sleeper/resume", { num_nodes: 1 });
  await page.goto("/ui/jobs/sleeper/logs?node=node-7");
  await expect(page.getByRole("log")).toContainText("This job has no such node.");
  await expect(page.getByLabel("Node").getByRole("option")).toHaveText([
    "All nodes",
    "node-0",
    "node-1",
    "node-7",
  ]);

  await service.call("POST", "/jobs", { name: "loop", code: { source: FUNCTION, function: "loop" } });
  await page.goto("/ui/jobs/loop");
  await expect(page).toHaveTitle(/^Complete/);
  await expect(fact(page, "Round")).toHaveText("10 of 10");
  await expect(fact(page, "Score").getByTitle("after round 9")).toHaveText("21 valid rmse (lower is better)");
  await page.locator(".u-over").hover({ position: { x: 2, y: 100 } });
  await expect(page.locator(".legend")).toHaveText(["train20", "valid–"]);
  await page.goto("/ui/jobs/loop/logs?level=warning");
  await expect(page.getByRole("log")).toContainText("UserWarning: mind the gap");

  await test.step("a frozen service is not shown as live, and the page recovers", async () => {
    await page.goto("/ui/jobs/sleeper/logs");
    const state = page.locator(".log-frame footer");
    await expect(state).toContainText("Live");
    await expect(page.getByText("Running", { exact: true })).toBeVisible();
    service.server.kill("SIGSTOP");
    try {
      await expect(page.getByText("Last seen running")).toBeVisible();
      await expect(state).toContainText("Reconnecting");
    } finally {
      service.server.kill("SIGCONT");
    }
    await expect(state).toContainText("Live");
    await expect(page.getByText(/Last seen|not answering/)).toHaveCount(0);
  });
  await service.call("DELETE", "/jobs/sleeper");
});

test("the form starts a federated job, whose sites say whether they are connected", async ({
  page,
  service,
}) => {
  const file = join(service.shared, "visits.csv");
  writeFileSync(file, TABLE);
  await Promise.all([service.startSite("north", `visits=${file}`), service.run("sites", "add", "south")]);
  await page.goto("/ui/new-job");
  await page.getByRole("button", { name: "Data at sites" }).click();
  await page.getByLabel("south").check();
  await page.getByLabel("north").check();
  for (const [label, text] of Object.entries({ Dataset: "visits", Label: "y", Name: "joint" })) {
    await page.getByLabel(label, { exact: true }).fill(text);
  }
  await expectSound(page);
  await page.getByRole("button", { name: "Start job" }).click();

  const sites = page.getByRole("table", { name: "Sites" }).locator("tbody tr");
  await expect(sites).toHaveText(["southNot connected0", "northConnected1"]);
  await page.getByRole("button", { name: "Suspend" }).click();
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByRole("dialog")).toContainText("last checkpoint");
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveCount(0);
  await page.getByRole("button", { name: "Resume job" }).click();
  await confirm(page, "Cancel", "Cancel job");
  await expect(sites).toHaveText([/when the job ended/, /when the job ended/]);
  for (const site of ["north", "south"]) {
    await service.call("DELETE", `/sites/${site}`);
  }
});
