import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { choose, expect, expectSound, signIn, skipWithoutChromium, test } from "./fixtures";
import { Service } from "./service";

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

  await page.goto("/ui/new-job");
  await expect(page.getByText("A viewer cannot start jobs")).toBeVisible();
  await expect(page.getByRole("button", { name: "Start job" })).toHaveCount(0);

  await service.call("DELETE", `/tokens/${viewer.id}`);
  await page.reload();
  await expect(page.getByRole("heading", { name: "Sign in to Boostyard" })).toBeVisible();
  await expect(page.getByText("You were signed out: the token was revoked")).toBeVisible();
});

test("the theme is remembered, and what is missing says so", async ({ page }) => {
  await page.getByRole("button", { name: "Switch to the dark theme" }).click();
  await page.goto("/ui/jobs/nowhere/logs");
  await expect(page.getByRole("alert")).toContainText(/Not found.*nowhere/);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.goto("/ui/nowhere");
  await expect(page.getByText("There is no such page")).toBeVisible();
});

test("what failed while the service was away loads once it is back", async ({ page }) => {
  await page.route("**/parameters?*", (route) => route.abort());
  await page.goto("/ui/new-job");
  await expect(page.getByRole("alert")).toContainText("not answering");
  await page.unrouteAll();
  await expect(page.getByText("Drop a file here")).toBeVisible();
});

test("a tab forgets one team's jobs when another signs in elsewhere", async ({ page, context, service }) => {
  const { secret } = await service.call("POST", "/tokens", { name: "b", role: "member", team: "others" });
  await service.call("POST", "/jobs", {
    name: "ours",
    code: { command: ["true"] },
    agent_labels: { rack: "none" },
  });
  await page.goto("/ui/compare?jobs=ours");
  await expect(page.getByRole("link", { name: "ours" })).toBeVisible();

  const other = await context.newPage();
  await other.goto("/ui/agents");
  await other.route("**/session", (route) => route.abort(), { times: 1 });
  await other.getByRole("button", { name: "Sign out" }).click();
  await expect(other.getByText("You are still signed in.")).toBeVisible();
  await other.getByRole("button", { name: "Sign out" }).click();
  await signIn(other, secret);

  await expect(page.getByText("member of others")).toBeVisible();
  await expect(page.getByText("Nothing to compare")).toBeVisible();
  await service.call("DELETE", "/jobs/ours");
});

test("over TLS the cookie is secure, and uploads work", async ({ browser }) => {
  const service = new Service();
  const [certificate, key] = [join(service.folder, "chain.pem"), join(service.folder, "key.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", certificate, "-keyout", key], { stdio: "ignore" });
  Object.assign(service.environment, { BOOSTYARD_TLS_CERTIFICATE: certificate, BOOSTYARD_TLS_KEY: key });
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  try {
    await service.startAlone();
    await page.goto(service.signInLink);
    await expect(page).toHaveURL(/^https:.*jobs$/);
    expect(await page.context().cookies()).toMatchObject([{ secure: true }]);
    await page.getByRole("link", { name: "Datasets" }).click();
    await choose(page, "Drop a file here", { "small.csv": "x,y\n1,1\n2,0\n" });
    await expect(page.getByRole("heading", { name: "small.csv" })).toBeVisible();
  } finally {
    await page.close();
    await service.close();
  }
});
