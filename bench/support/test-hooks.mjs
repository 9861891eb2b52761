// Stands in for vitest, through which the tests' loopback servers arrange to be closed.
const cleanUps = [];

export function onTestFinished(cleanUp) {
  cleanUps.push(cleanUp);
}

/** Runs `use`, and then closes what it started, newest first. */
export async function asTest(use) {
  try {
    return await use();
  } finally {
    while (cleanUps.length > 0) await cleanUps.pop()();
  }
}
