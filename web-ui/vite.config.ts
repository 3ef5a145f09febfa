import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "/ui/",
  build: {
    outDir: "target/classes/boostyard-ui",
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    // Libraries mark files "use client" for React's server side, which this page does not have.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    license: { fileName: "assets/licenses.txt" },
  },
  server: { proxy: { "/api": process.env.BOOSTYARD_URL ?? "http://127.0.0.1:8470" } },
  test: { include: ["test/unit/*.test.ts"], isolate: false },
});
