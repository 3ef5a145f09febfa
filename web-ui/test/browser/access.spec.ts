import { expect, expectSound, signIn, skipWithoutChromium, test } from "./fixtures";

skipWithoutChromium();

test("the printed link signs in once, with a cookie that scripts cannot read", async ({
  visitor: page,
  service,
}) => {
  await page.goto(service.signInLink);
  await expect(page).toHaveURL("/ui/jobs");
  await expect(page.getByText("No jobs yet")).toBeVisible();
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(service.token);
  expect(
    await page.evaluate(async () => (await fetch("/api/v1/jobs", { method: "POST" })).json()),
  ).toMatchObject({
    code: "csrf_token_invalid",
  });

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByLabel("Token")).toBeVisible();
  await page.goto(service.signInLink);
  await expect(page.getByRole("alert")).toContainText("has been used");
  await expectSound(page);
});

test("a pasted token leads to the page that was asked for, until it is revoked", async ({
  visitor: page,
  service,
}) => {
  const viewer = await service.call("POST", "/tokens", { name: "guest", role: "viewer" });
  const answer = await page.goto("/ui/datasets");
  expect(answer.headers()["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  await page.getByLabel("Token").fill("by_mistyped");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("token");

  await signIn(page, viewer.secret);
  await expect(page.getByRole("heading", { name: "Datasets" })).toBeVisible();
  await expect(page.getByText("guest · viewer of default")).toBeVisible();
  await expect(page.getByText("Drop a file")).toHaveCount(0);

  await service.call("DELETE", `/tokens/${viewer.id}`);
  await page.getByRole("link", { name: "Jobs" }).click();
  await expect(page.getByRole("heading", { name: "Sign in to Boostyard" })).toBeVisible();
});

test("the theme is remembered, and what is missing says so", async ({ page }) => {
  await page.getByRole("button", { name: "Switch to the dark theme" }).click();
  await page.goto("/ui/jobs/nowhere/logs");
  await expect(page.getByRole("alert")).toContainText(/Not found.*nowhere/);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.goto("/ui/nowhere");
  await expect(page.getByText("There is no such page")).toBeVisible();
});
