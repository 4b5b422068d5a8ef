// The best policies, and whether a check is worth making before the last decision.

import { data } from "./dom.js";
import { combinations, sum } from "./elimination.js";
import { Evidence } from "./inference.js";

const TIE = 1e-12;
const FORBIDDEN = -1e200;
const SLIGHT_GAIN = 1e-3; // Of what the cheaper mistake costs.
const MOST_SECONDS = 6;
const MOST_SECOND_RESULTS = 64;

/** The expected utility, with the risk of a forbidden outcome apart. Null if impossible. */
function prospect({ net, now }, evidence) {
  const result = net.solve(
    evidence,
    data.terms.map((term) => now[term.variable]),
  );
  if (!result) return null;
  const found = { utility: 0, size: 0, risk: 0 };
  for (const { variable, gain, loss } of data.terms) {
    const [gains, losses, risk] = result.beliefs.get(now[variable]);
    found.utility += gain * gains + loss * losses;
    found.size += gain * gains - loss * losses;
    found.risk += risk;
  }
  return found;
}

function beats(a, b) {
  if (Math.abs(a.risk - b.risk) > TIE * a.risk) return a.risk < b.risk;
  return a.utility - b.utility > TIE * Math.max(a.size, b.size);
}

/** From the last decision back. A policy has a row for each combination of what it knows. */
export function bestPolicies(current) {
  const { net, now } = current;
  const policies = new Map();
  let { evidence } = current;
  for (const node of current.open.toReversed()) {
    const own = now[node];
    const known = net.variables[own].scope.slice(0, -1);
    const choices = known.map((v) => net.ones[v].map((_, state) => [v, state]));
    const rows = combinations(choices).map((given) => {
      const options = net.ones[own].map((_, at) =>
        prospect(current, evidence.observing(...given, [own, at])),
      );
      const isPossible = options.every(Boolean);
      const best = isPossible ? options.reduce((a, b) => (beats(b, a) ? b : a)) : options[0];
      const ties = options.flatMap((each, at) => (isPossible && !beats(best, each) ? [at] : []));
      return { given, options, ties, isPossible, best: ties[0] ?? 0 };
    });
    const table = rows.flatMap(({ best }) => net.ones[own].map((_, at) => +(at === best)));
    evidence = new Evidence(
      evidence.states,
      evidence.weights,
      new Map(evidence.tables).set(own, table),
    );
    policies.set(
      node,
      rows.filter((row) => row.isPossible),
    );
  }
  return { policies, evidence };
}

/** For the next decision: the nodes that it waits for, or else its best options and the checks. */
export function actionOf(current, skipped) {
  const [node, ...later] = current.open;
  if (node === undefined || !data.terms.length) return null;
  const rows = current.policies.get(node);
  const awaited = rows[0].given.flatMap(([variable], axis) => {
    const bests = new Map();
    const differs = rows.some(({ given, best }) => {
      const others = `${given.toSpliced(axis, 1)}`;
      return bests.set(others, bests.get(others) ?? best).get(others) !== best;
    });
    return differs ? [current.now.indexOf(variable)] : [];
  });
  const ties = rows[0].ties.filter((option) => rows.every((row) => row.ties.includes(option)));
  if (!ties.length) {
    const unknown = rows[0].given
      .map(([v]) => current.now.indexOf(v))
      .filter((n) => !current.finding(n));
    return { node, awaited: awaited.length ? awaited : unknown, best: [], checks: [] };
  }
  const isOpen = (check) => !current.finding(check) && !skipped.has(check);
  const checks = later.length ? [] : data.decisionChecks.filter(isOpen);
  return {
    node,
    awaited: [],
    best: ties,
    utilities:
      rows.length === 1
        ? rows[0].options.map(({ utility, risk }) => (risk ? -Infinity : utility))
        : null,
    isLast: !later.length,
    checks: worths(current, node, checks),
  };
}

/** By check and result: its chance, and each option's utility times that chance. */
function weighed({ net, now }, evidence, decision, checks) {
  const wanted = checks.map((check) => now[check]);
  const options = net.ones[now[decision]];
  const base = net.beliefs(evidence, wanted);
  const found = wanted.map((v) =>
    net.ones[v].map((_, at) => ({
      chance: base?.beliefs.get(v)[at] ?? 0,
      gains: options.map(() => 0),
    })),
  );
  for (const { variable, gain, loss, mayForbid } of base ? data.terms : []) {
    [gain, loss, mayForbid ? FORBIDDEN : 0].forEach((worth, state) => {
      for (const option of worth ? options.keys() : []) {
        const given = evidence.observing([now[decision], option], [now[variable], state]);
        const part = net.beliefs(given, wanted);
        if (!part) continue;
        const scale = worth * Math.exp(part.logTotal - base.logTotal) * options.length;
        found.forEach((results, at) => {
          const shares = part.beliefs.get(wanted[at]);
          for (const [k, result] of results.entries()) result.gains[option] += scale * shares[k];
        });
      }
    });
  }
  return found;
}

/** What a check must gain to be advised. A mistake costs what the best option can lead by. */
function leastGain(results) {
  const leads = new Map();
  for (const { chance, gains } of results.flat()) {
    const [first, second] = gains.toSorted((a, b) => b - a);
    const best = gains.indexOf(first);
    if (first > second) leads.set(best, Math.max(leads.get(best) ?? 0, (first - second) / chance));
  }
  const stake = Math.min(...leads.values());
  return leads.size > 1 && stake < 1e150 ? SLIGHT_GAIN * stake : 0;
}

/** Each check's gain over acting now, with one further check where that pays. Best first. */
function worths(current, decision, checks) {
  if (!checks.length) return [];
  const { evidence, now } = current;
  const prices = checks.map((check) => data.nodes[check].check?.price ?? 0);
  const value = (results) => sum(results.map(({ gains }) => Math.max(...gains)));
  const one = weighed(current, evidence, decision, checks);
  const options = one[0][0].gains.map((_, option) => sum(one[0].map(({ gains }) => gains[option])));
  const acting = Math.max(...options);
  const least = 1e-11 * Math.abs(acting);
  const alone = one.map((results, at) => value(results) - prices[at] - acting);

  const best = options.indexOf(acting);
  const move = ({ gains, chance }) =>
    Math.max(
      ...gains.map((each, k) => Math.abs(each - gains[best] - chance * (options[k] - acting))),
    );
  const moves = one.map((results) => sum(results.map(move)));
  let room = current.net.isWide ? 0 : MOST_SECOND_RESULTS;
  const seconds = [...checks.keys()]
    .sort((a, b) => prices[a] - moves[a] - (prices[b] - moves[b]))
    .filter((at) => {
      const fits = moves[at] > least && one[at].length <= room;
      if (fits) room -= one[at].length;
      return fits;
    })
    .slice(0, MOST_SECONDS);

  const planned = one.map((results) => results.map((result) => value([result])));
  for (const second of seconds) {
    const then = one[second].map(({ chance }, state) => ({
      chance,
      two: weighed(current, evidence.observing([now[checks[second]], state]), decision, checks),
    }));
    planned.forEach((results, at) => {
      for (const k of at === second ? [] : results.keys()) {
        const both = sum(then.map(({ chance, two }) => chance * value([two[at][k]])));
        results[k] = Math.max(results[k], both - prices[second] * one[at][k].chance);
      }
    });
  }
  const causes = data.atStake.filter((node) => !current.finding(node));
  const slight = leastGain(causes.length ? weighed(current, evidence, decision, causes) : one);
  // A check gets no credit for the one that follows it, unless the two beat that one alone.
  return checks
    .map((node, at) => {
      const [gain, rival] = [
        sum(planned[at]) - prices[at] - acting,
        Math.max(0, ...alone.toSpliced(at, 1)),
      ];
      const pays = gain > rival + least || (alone[at] > least && alone[at] >= rival - least);
      return { node, gain: pays ? gain : 0 };
    })
    .filter(({ gain }) => gain > slight)
    .sort((a, b) => b.gain - a.gain);
}
