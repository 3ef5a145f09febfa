import { expect, test } from "./fixtures";

const FRAMES = 300;

/** Each frame jumps to lines that were not in view, which is the most that scrolling can ask. */
function scroll(pane, frames) {
  return new Promise((resolve) => {
    const times = [];
    const step = (time) => {
      pane.scrollTop = ((times.length * 0.618) % 1) * pane.scrollHeight;
      if (times.push(time) <= frames) {
        requestAnimationFrame(step);
      } else {
        resolve(times.slice(1).map((next, frame) => next - times[frame]));
      }
    };
    requestAnimationFrame(step);
  });
}

test("a long log against a short one", async ({ page, service }) => {
  const results = {};
  for (const lines of [2000, 200_000]) {
    const name = `lines-${lines}`;
    const source = `for n in range(${lines}): print(f"round {n}/${lines}  train-logloss 0.41203  valid-logloss 0.43107")`;
    await service.call("POST", "/jobs", { name, code: { source } });
    await expect.poll(async () => (await service.call("GET", `/jobs/${name}`)).status).toBe("Complete");

    const opened = performance.now();
    await page.goto(`/ui/jobs/${name}/logs`);
    await page.waitForFunction(() => document.querySelector(".log-frame .ended"));
    const loaded = performance.now();
    await page.getByRole("searchbox").fill("round 1234/");
    await page.waitForFunction(() => document.querySelector("mark"));
    const searched = performance.now();
    const frames = (await page.getByRole("log").evaluate(scroll, FRAMES)).sort((a, b) => a - b);
    results[name] = {
      "load, ms": Math.round(loaded - opened),
      "search, ms": Math.round(searched - loaded),
      "median frame, ms": Math.round(frames[FRAMES * 0.5]),
      "95th percentile, ms": Math.round(frames[FRAMES * 0.95]),
    };
  }
  console.table(results);
});
