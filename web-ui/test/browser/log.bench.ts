import { expect, test } from "./fixtures";

const FRAMES = 200;

/** Each frame jumps to lines that were not in view, which is the most that scrolling can ask. */
async function scroll(pane, frames) {
  for (let frame = 1; frame <= frames; frame++) {
    pane.scrollTop = ((frame * 0.618) % 1) * pane.scrollHeight;
    await new Promise(requestAnimationFrame);
  }
}

/** Returns a meter of the processor time of the page's own thread, which other work hardly changes. */
async function meterOf(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  return async (work) => {
    const before = await read();
    await work();
    return 1000 * ((await read()) - before);
  };
}

test("a long log against a short one", async ({ page, service }) => {
  const results = {};
  for (const lines of [2000, 200_000]) {
    const name = `lines-${lines}`;
    const source = `for n in range(${lines}): print(f"round {n}/${lines}  train-logloss 0.41203  valid-logloss 0.43107")`;
    await service.call("POST", "/jobs", { name, code: { source } });
    await expect
      .poll(async () => (await service.call("GET", `/jobs/${name}`)).status, { timeout: 0 })
      .toBe("Complete");
    await page.goto(`/ui/jobs/${name}`);
    const millisOf = await meterOf(page);

    const load = await millisOf(async () => {
      await page.getByRole("link", { name: "Logs" }).click();
      await page.locator(".log-frame .ended").waitFor();
    });
    const search = await millisOf(async () => {
      await page.getByRole("searchbox").fill("round 1234/");
      await page.locator("mark").waitFor();
    });
    const frames = await millisOf(() => page.getByRole("log").evaluate(scroll, FRAMES));
    results[name] = {
      "load, ms": Math.round(load),
      "search, ms": Math.round(search),
      "a frame, ms": Number((frames / FRAMES).toFixed(1)),
    };
  }
  console.table(results);
});
