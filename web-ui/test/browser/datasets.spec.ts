import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { choose, confirm, expect, expectSound, fact, skipWithoutChromium, test } from "./fixtures";
import { PYTHON } from "./service";

skipWithoutChromium();

test("a misread file is read again with options, and an empty one is refused", async ({ page, service }) => {
  await page.getByRole("link", { name: "Datasets" }).click();
  await choose(page, "Drop a file here", { "empty.csv": "" });
  await expect(page.getByRole("alert")).toContainText("empty");

  await choose(page, "Drop a file here", {
    "marked.csv": "depth,y\n-999,1\n4,0\n",
    "more.csv": "depth,y\n6,1\n8,0\n",
  });
  await expect(fact(page, "Files")).toHaveText("2");
  const first = `/datasets/${page.url().split("/").at(-1)}`;
  await page.getByRole("button", { name: "Read differently" }).click();
  await page.getByLabel("missing", { exact: true }).fill("-999");
  await expectSound(page);
  await page.getByRole("button", { name: "Read again" }).click();
  await expect(page.getByRole("row", { name: "depth Numbers" })).toContainText(/25%.*4 to 8/);
  await expectSound(page);

  expect(await service.call("GET", first)).toMatchObject({ status: "Ready" });
  await confirm(page, "Delete 1 earlier reading", "Delete datasets");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await confirm(page, "Delete", "Delete dataset");
  await expect(page).toHaveURL("/ui/datasets");
  await expect(page.getByRole("link", { name: "marked.csv" })).toHaveCount(0);
  await expect(service.call("GET", first)).rejects.toThrow("dataset_not_found");
});

test("a registered dataset shows that it is scanning, why it failed, and the fix", async ({
  page,
  service,
}) => {
  const register = (name, content) => {
    writeFileSync(join(service.shared, name), content);
    return service.call("POST", "/datasets/register", { source: join(service.shared, name) });
  };
  await service.call("POST", "/sources", { prefix: service.shared });
  // A team's scans take turns, so a billion rows hold the next one back until they are deleted.
  const endless = await register(
    "endless.csv.gz",
    Buffer.concat([gzipSync("x,y\n"), ...Array(1000).fill(gzipSync("5,7\n".repeat(1e6)))]),
  );
  const { id } = await register("summed.csv", "shop,y\na,1\nb,2\nTotal,3\n");
  await page.goto(`/ui/datasets/${id}`);
  await expect(page.getByText("Its rows are being read")).toBeVisible();
  await expect(page.getByRole("link", { name: "Train on this" })).toHaveCount(0);
  await service.call("DELETE", `/datasets/${endless.id}`);

  await expect(page.getByRole("alert")).toContainText("like a row of totals");
  await page.getByRole("button", { name: "Set totals to drop" }).click();
  await expect(fact(page, "Rows")).toHaveText("2");
});

test("a label of 0, 1 and NA is classified, and Enter in the search for a column starts no job", async ({
  page,
}) => {
  const names = Array.from({ length: 101 }, (_, index) => `x${index}`);
  const rows = ["NA", "1", "0", "1"].map((label, row) => [...names.map(() => row % 2), label]);
  const submitted = [];
  page.on("request", (request) => request.url().endsWith("/api/v1/jobs") && submitted.push(request.method()));
  await page.goto("/ui/new-job");
  await choose(page, "Drop a file here", { "wide.csv": [[...names, "won"], ...rows].join("\n") });
  await expect(page.getByLabel("objective", { exact: true })).toHaveValue("binary:logistic");

  await page.getByLabel("Find a column").fill("x100");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Showing 1 of 102")).toBeVisible();
  expect(submitted).toEqual([]);
});

test("a Parquet file's boolean label is classified", async ({ page, service }) => {
  const file = join(service.shared, "flags.parquet");
  const write =
    "import sys, pyarrow as a, pyarrow.parquet as q; q.write_table(a.table({'x': [4, 2, 9], 'won': [None, True, False]}), sys.argv[1])";
  execFileSync(PYTHON, ["-c", write, file]);
  await page.goto("/ui/new-job");
  await choose(page, "Drop a file here", { "flags.parquet": readFileSync(file) });
  await expect(page.getByRole("row", { name: "won" })).toContainText("false to true");
  await expect(page.getByLabel("objective", { exact: true })).toHaveValue("binary:logistic");
});
