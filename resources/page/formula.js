// A formula's table, given the measured value of its node or of a parent.

import { DISTRIBUTIONS } from "./distributions.js";
import { combinations, sum } from "./elimination.js";
import { Refusal } from "./inference.js";

const CLOSE = 1e-12;
const LEAST = 1e-300; // What is possible never rounds to 0, or its rival would be certain.
const FAR_TAIL = 1e-6; // A value this far out under every curve is more likely a slip.
const isSame = (a, b) => a === b || Math.abs(a - b) <= CLOSE * Math.min(Math.abs(a), Math.abs(b));
const comparison = (holds) => (a, b) => (Number.isNaN(a + b) ? NaN : +holds(a, b));
const nudged = (x, way) => x + way * CLOSE * Math.abs(x);
const settledBy = (decisive, parts) =>
  parts.includes(decisive) ? decisive : parts.includes(NaN) ? NaN : 1 - decisive;
const isAmong = (x, ...listed) =>
  settledBy(
    1,
    listed.map((each) => OPERATIONS["="](x, each)),
  );

const OPERATIONS = {
  "=": comparison(isSame),
  "≠": comparison((a, b) => !isSame(a, b)),
  "<": comparison((a, b) => a < b && !isSame(a, b)),
  ">": comparison((a, b) => a > b && !isSame(a, b)),
  "≤": comparison((a, b) => a < b || isSame(a, b)),
  "≥": comparison((a, b) => a > b || isSame(a, b)),
  in: isAmong,
  "not in": (...parts) => 1 - isAmong(...parts),
  and: (...parts) => settledBy(0, parts),
  or: (...parts) => settledBy(1, parts),
  not: (x) => 1 - x,
  if: (condition, a, b) => (condition === 1 ? a : condition === 0 ? b : NaN),
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0 ? NaN : a / b),
  "^": (a, b) => (Number.isNaN(a + b) ? NaN : a ** b),
  negative: (x) => -x,
  positive: (x) => x,
  abs: Math.abs,
  sqrt: Math.sqrt,
  exp: Math.exp,
  ln: (x) => (x > 0 ? Math.log(x) : NaN),
  log10: (x) => (x > 0 ? Math.log10(x) : NaN),
  logistic: (x) => Math.min(Math.max(1 / (1 + Math.exp(-x)), LEAST), 1 - 2 ** -53),
  round: (x) => Math.sign(x) * Math.floor(nudged(Math.abs(x), 1) + 0.5),
  floor: (x) => Math.floor(nudged(x, 1)),
  ceiling: (x) => Math.ceil(nudged(x, -1)),
  sin: Math.sin,
  cos: Math.cos,
  min: Math.min,
  max: Math.max,
  sum: (...parts) => sum(parts),
  mean: (...parts) => sum(parts) / parts.length,
};

/** {table, isFar}. `values` are the parents'. With `own`, the cells are its likelihoods. */
export function measuredTable(node, parentSizes, values, own) {
  const rows = combinations(parentSizes.map((size) => [...Array(size).keys()]));
  const outcomes = rows.map((states) => outcomesOf(node, states, values));
  if (own === undefined) return { table: outcomes.flatMap((row) => masses(node, row)) };
  const logs = outcomes.map((row) =>
    row.map(({ weight, shift, scale, kind, parts }) => {
      const log = kind ? kind.log((own - shift) / scale, ...parts) : NaN;
      return log + Math.log(weight / Math.abs(scale));
    }),
  );
  const top = logs.flat().reduce((a, b) => Math.max(a, b));
  if (!Number.isFinite(top)) {
    throw new Refusal("The model cannot weigh exactly this value. Check it, or choose its range.");
  }
  const isInTail = ({ shift, scale, kind, parts }) =>
    kind.tails && Math.min(...kind.tails((own - shift) / scale, ...parts)) < FAR_TAIL;
  const scaled = (log) => (log > -Infinity ? Math.exp(Math.max(log - top, -460)) : 0);
  return {
    table: logs.flatMap((row) => node.states.map(() => sum(row.map(scaled)))),
    isFar: outcomes.flat().every(isInTail),
  };
}

/** With the chance `weight`, the result is a `state`, or `shift + scale ×` a draw of some `kind`. */
function outcomesOf({ formula: { program }, label }, states, values) {
  const plain = [];
  for (const { name, operands, isPlain, value, parent, byState, takesValue } of program) {
    if (byState) plain.push((takesValue ? values[parent] : null) ?? byState[states[parent]]);
    else if (!isPlain || name === "constant") plain.push(value);
    else plain.push(OPERATIONS[name](...operands.map((at) => plain[at])));
  }
  const need = (isMet) => {
    if (!isMet) throw new Refusal(`The formula of “${label}” has no answer for this value.`);
  };
  const walk = (at, weight, shift, scale) => {
    const { name, operands, isPlain } = program[at];
    const parts = operands.map((each) => plain[each]);
    const number = (x, share = 1) => ({ weight: weight * share, shift: shift + scale * x });
    if (!weight) return [];
    if (name === "own state") return [{ weight, state: plain[at] }];
    if (name === "if" || name === "chance" || name === "bernoulli") {
      const [chance] = parts;
      need(chance >= 0 && chance <= 1);
      if (name === "bernoulli") return [number(1, chance), number(0, 1 - chance)];
      return [chance, 1 - chance].flatMap((p, k) =>
        walk(operands[k + 1], weight * p, shift, scale),
      );
    }
    need((isPlain ? [plain[at]] : parts).every(Number.isFinite));
    if (isPlain) return [number(plain[at])];
    const kind = DISTRIBUTIONS[name];
    if (kind) {
      need(kind.isValid(...parts));
      const drawn = name === "normal" ? { ...number(parts[0]), scale: scale * parts[1] } : null;
      const outcome = drawn ?? { weight, shift, scale };
      return [{ ...outcome, kind: outcome.scale ? kind : null, parts }];
    }
    const drawnAt = program[operands[0]].isPlain ? 1 : 0;
    const at0 = OPERATIONS[name](...parts.with(drawnAt, 0));
    const other = parts[1 - drawnAt];
    const factor = { "*": other, "/": 1 / other, "-": drawnAt ? -1 : 1, negative: -1 }[name] ?? 1;
    need(Number.isFinite(at0 + factor));
    return walk(operands[drawnAt], weight, shift + scale * at0, scale * factor);
  };
  return walk(program.length - 1, 1, 0, 1);
}

function masses({ formula: { edges, wholeEdges, pieces }, states }, outcomes) {
  const row = states.map(() => 0);
  for (const { weight, state, shift, scale, kind, parts } of outcomes) {
    if (!kind) {
      row[state ?? pieces[wholeEdges.filter((edge) => edge <= shift).length]] += weight;
      continue;
    }
    const inner = edges.map((edge) => kind.tails((edge - shift) / scale, ...parts));
    const tails = [[0, 1], ...inner.map((pair) => (scale < 0 ? pair.reverse() : pair)), [1, 0]];
    pieces.forEach((own, piece) => {
      const [[below, above], [nextBelow, nextAbove]] = tails.slice(piece);
      const [low, high] = [edges[piece - 1] ?? edges[0] - 1, edges[piece] ?? edges.at(-1) + 1];
      const isPossible =
        low < high && kind.log((low / 2 + high / 2 - shift) / scale, ...parts) > -Infinity;
      const mass = nextBelow <= 0.5 ? nextBelow - below : above - nextAbove;
      row[own] += weight * Math.max(mass, isPossible ? LEAST : 0);
    });
  }
  return row;
}
