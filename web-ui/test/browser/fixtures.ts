import { existsSync, readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import config from "../../playwright.config";
import { Service } from "./service";

export { expect };

/** Would change the page, and open a dialog, if it were ever taken for HTML. */
export const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

export const test = base.extend({
  service: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const service = new Service();
      try {
        await service.start();
        await use(service);
      } finally {
        await service.close();
      }
    },
    { scope: "worker", timeout: 180_000 },
  ],

  baseURL: ({ service }, use) => use(service.url),

  /** A page that has not signed in. Any test fails if its page throws, breaks the policy or calls another host. */
  visitor: async ({ context, service }, use, info) => {
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) {
        faults.push(message.text());
      }
    });
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== service.url) {
        faults.push(`requested ${request.url()}`);
      }
    });
    await use(page);
    await info.attach("service", { body: service.output });
    expect(faults).toEqual([]);
  },

  page: async ({ visitor, service }, use) => {
    await visitor.goto("/");
    await signIn(visitor, service.token);
    await use(visitor);
  },
});

export function skipWithoutChromium() {
  const path = config.use.launchOptions.executablePath;
  test.skip(process.env.CI !== "true" && !existsSync(path), `there is no ${path}; CHROMIUM names another`);
}

export async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("navigation", { name: "Sections" })).toBeVisible();
}

/** The value under a name in a list of facts. */
export function fact(page, name) {
  return page
    .locator("dl > div")
    .filter({ has: page.getByText(name, { exact: true }) })
    .first()
    .locator("dd");
}

export async function confirm(page, button, confirmation) {
  await page.getByRole("button", { name: button, exact: true }).click();
  await page.getByRole("button", { name: confirmation }).click();
}

/** Puts files, by name, into the drop zone with this text. */
export function choose(page, zone, files) {
  return page.getByLabel(zone).setInputFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "text/csv",
      buffer: Buffer.from(content),
    })),
  );
}

export async function download(page, link) {
  const started = page.waitForEvent("download");
  await page.getByRole("link", { name: link }).click();
  const file = await started;
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

/** Runs the request that the page shows as code, with bash or Python. */
export async function runShownCode(page, service, program) {
  return service.runScript(program, await page.getByRole("figure", { name: "the request" }).textContent());
}

/** Holds back the page's requests to these addresses, until the function that it returns is called. */
export async function delay(page, addresses) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(addresses, (route) => released.then(() => route.continue()));
  return release;
}

/** Checks the view as it stands: with axe, in both themes, on a phone's width, and for users' markup. */
export async function expectSound(page) {
  const findings = async (axe) =>
    (await axe.setLegacyMode().analyze()).violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html}: ${failureSummary}`),
      );
  const axe = () => new AxeBuilder({ page }).options({ resultTypes: ["violations"] });
  const root = page.locator("html");

  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  await expect(page.locator("b, img[onerror]")).toHaveCount(0);
  await expect(root).toHaveAttribute("data-theme", "light");
  expect(await findings(axe())).toEqual([]);

  await page.emulateMedia({ colorScheme: "dark" });
  await expect(root).toHaveAttribute("data-theme", "dark");
  expect(await findings(axe().withRules("color-contrast"))).toEqual([]);

  const size = page.viewportSize();
  await page.setViewportSize({ width: 375, height: size.height });
  await expect.poll(() => root.evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
  await page.setViewportSize(size);
  await page.emulateMedia({ colorScheme: "light" });
  await expect(root).toHaveAttribute("data-theme", "light");
}
