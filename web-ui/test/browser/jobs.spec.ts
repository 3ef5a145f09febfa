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

test("a misread file is read again with options, and an empty one is refused", async ({ page }) => {
  const choose = (name, text) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await page.getByRole("link", { name: "Datasets" }).click();
  await choose("empty.csv", "");
  await expect(page.getByRole("alert")).toContainText("empty");

  await choose("marked.csv", "depth,y\n-999,1\n4,0\n6,1\n8,0\n");
  const link = page.getByRole("link", { name: "marked.csv" });
  const first = await link.getAttribute("href");
  await page.getByText("Read marked.csv differently").click();
  await page.getByLabel("Also missing").fill("-999");
  await page.getByRole("button", { name: "Read again" }).click();
  await expect(page.locator(`a[href="${first}"]`)).toHaveCount(0);
  await expectSound(page);

  await link.click();
  await expect(page.getByRole("row", { name: "depth Numbers" })).toContainText(/25%.*4 to 8/);
  await expectSound(page);
  await confirm(page, "Delete", "Delete dataset");
  await expect(page).toHaveURL("/ui/datasets");
  await expect(link).toHaveCount(0);
});
