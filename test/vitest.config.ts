import { defineConfig } from "vitest/config";

// The release checks install from the registry and need `npm run pack` first, so `npm test` leaves them out.
export default defineConfig({
  test: {
    include: ["test/*.check.ts"],
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
