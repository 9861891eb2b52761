// Refits the ranking's weights with each repository left out in turn, and scores the one that was left out.
// The bonus for a quoted message and the history are not fitted, and are left out here.
// Run by `npm run bench -- localisation --localisation FILE --repos DIR`, which prints the fit.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { FileAccess } from "../packages/codebase/src/access/file-access.ts";
import { openIndex } from "../packages/codebase/src/rank/file-index.ts";
import { parseQuery } from "../packages/codebase/src/rank/query.ts";
import { CANDIDATES, scoreOf, sharesFor, WEIGHTS } from "../packages/codebase/src/rank/rank.ts";
import { Evidence } from "../packages/codebase/src/rank/signals.ts";

const names = Object.keys(WEIGHTS);
const asWeights = (value) => Object.fromEntries(names.map((name) => [name, value(name)]));
const units = names.map((unit) => asWeights((name) => Number(name === unit)));
const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

async function readCases(casesFile, repos) {
  const indexes = new Map();
  const cases = [];
  for (const line of readFileSync(casesFile, "utf8").trim().split("\n")) {
    const { repo, files, title, body } = JSON.parse(line);
    const root = resolve(repos, repo);
    if (!indexes.has(repo))
      indexes.set(repo, await openIndex(root, false).refresh(await new FileAccess(root, []).walk()));
    const share = sharesFor(title);
    // Equal weights pick the candidates, because the shipped weights were fitted to the held-out cases too.
    const rows = new Evidence(indexes.get(repo), parseQuery({ title, description: body }))
      .candidates(share, new Map(), CANDIDATES)
      .map(({ file, signals }) => ({
        right: files.includes(file.path),
        x: units.map((unit) => scoreOf(signals, share[file.kind], unit)),
      }));
    cases.push({ repo, rows });
  }
  return cases;
}

/** Maximises the likelihood of a right file under a softmax over each case's candidates, with Adam. */
function fit(training) {
  const [weights, mean, square] = [0, 0, 0].map(() => names.map(() => 0));
  const usable = training.filter(({ rows }) => rows.some(({ right }) => right));
  for (let step = 1; step <= 120; step++) {
    const gradient = weights.map((weight) => 0.1 * weight);
    for (const { rows } of usable) {
      const odds = rows.map(({ x }) => Math.exp(dot(x, weights)));
      const all = odds.reduce((sum, value) => sum + value);
      const right = odds.reduce((sum, value, index) => sum + (rows[index].right ? value : 0), 0);
      rows.forEach((row, index) => {
        const error = odds[index] / all - (row.right ? odds[index] / right : 0);
        for (let at = 0; at < names.length; at++) gradient[at] += error * row.x[at];
      });
    }
    for (const [at, slope] of gradient.entries()) {
      mean[at] = 0.8 * mean[at] + 0.2 * slope;
      square[at] = 0.9 * square[at] + 0.1 * slope ** 2;
      weights[at] -= (0.3 * (1 - step / 121) * mean[at]) / (Math.sqrt(square[at]) + 1e-9);
    }
  }
  return weights;
}

/** Gives the rank of each case's first correct file (from 0, or -1 for none), and the weights fitted to all cases. */
export async function holdOutRepositories(casesFile, repos) {
  const cases = await readCases(casesFile, repos);
  const places = [...new Set(cases.map(({ repo }) => repo))].flatMap((repo) => {
    const weights = fit(cases.filter((each) => each.repo !== repo));
    return cases
      .filter((each) => each.repo === repo)
      .map(({ rows }) =>
        rows.toSorted((a, b) => dot(b.x, weights) - dot(a.x, weights)).findIndex(({ right }) => right),
      );
  });
  return { places, weights: fit(cases).map((weight, at) => `${names[at]} ${weight.toFixed(2)}`) };
}
