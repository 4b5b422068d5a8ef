// Numbers and steps in words, as the window writes them.

import { complaint, isRepair, nodes } from "./case.js";
import { data } from "./dom.js";
import { Refusal } from "./inference.js";

const SLIGHT = 0.02;
const TWO_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const IN_MILLIONS = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 2,
  notation: "compact",
  compactDisplay: "long",
});

/** Only a true 0 or 1 gives "0%" or "100%". */
export function percent(chance) {
  if (chance >= 1 || chance <= 0) return chance > 0 ? "100%" : "0%";
  if (chance >= 0.9995) return ">99.9%";
  if (chance >= 0.0995 && chance < 0.99) {
    const exact = +(100 * chance).toFixed(10);
    return `${Math.round(exact) - (exact % 2 === 0.5 ? 1 : 0)}%`; // A half goes to the even side.
  }
  if (chance >= 0.00995) return `${(100 * chance).toFixed(1)}%`;
  if (chance >= 0.00000995) return `${(100 * chance).toPrecision(2)}%`;
  if (chance < 1e-100) return "<1e-100";
  if (chance < 1e-14) return chance.toExponential(1);
  return `1 in ${(chance < 1.005e-6 ? IN_MILLIONS : TWO_DIGITS).format(1 / chance)}`;
}

/** A double rounds 1 − 1e-20 to 1, so only the other states' zeros prove a true 1. */
export function shareAt(shares, state) {
  const isOnly = shares.every((share, at) => at === state || !share);
  return isOnly ? Math.ceil(shares[state]) && 1 : Math.min(shares[state], 1 - 1e-15);
}

/** Of utility. A currency's sign goes before the number. */
export function amount(number, digits) {
  const figure = Math.abs(number).toLocaleString("en", { maximumSignificantDigits: digits });
  const unit = data.utilityUnit;
  return (
    (number < 0 ? "−" : "") + (/^\p{Sc}$/u.test(unit) ? unit + figure : `${figure} ${unit}`.trim())
  );
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const causeLabel = ({ node, state }) => nodes[node].states[state].title;
export const causeChance = (beliefs, { node, state }) => shareAt(beliefs[node], state);
export const inSentence = (label) => (label.includes(": ") ? `“${label}”` : label);

export function findingText({ node, state, value, repair }) {
  const { states, unit } = nodes[node];
  if (repair?.node === node) return "repaired";
  if (value !== undefined) return `${value} ${unit}`.trim();
  return states[state]?.label ?? `not ${states[complaint.state].label}`;
}

export function stepText(step) {
  const { label } = nodes[step.node];
  if (isRepair(step)) return `Repaired ${label}: ${step.isFixed ? "fixed" : "still fails"}`;
  return `${label}: ${step.isSkipped ? "not known" : findingText(step)}`;
}

/** Such as "points to Starter, 59%": the cause that a result bears on most, and which way. */
export function shiftText(causes, before, after) {
  const shifts = causes.map((cause) => {
    const [old, now] = [causeChance(before, cause), causeChance(after, cause)];
    const term = (p, q) => (p > 0 ? p * Math.log(p / Math.max(q, 1e-300)) : 0);
    const preference = now <= old ? 1 : now > 0.5 ? 3 : 1.5;
    const score = preference * (term(now, old) + term(1 - now, 1 - old));
    return { name: inSentence(causeLabel(cause)), old, now, score };
  });
  const little = SLIGHT * Math.max(...shifts.map(({ old }) => old));
  const moved = shifts.filter(({ old, now }) => Math.abs(now - old) > little);
  if (!moved.length) return "changes little";
  const { name, old, now } = moved.reduce((a, b) => (b.score > a.score * (1 + 1e-9) ? b : a));
  if (!now) return `rules out ${name}`;
  if (now > Math.max(old, 0.5)) return `points to ${name}, ${percent(now)}`;
  return `${now > old ? "raises" : "lowers"} ${name} to ${percent(now)}`;
}

/** Reads "38.9", "38,9" or "38.9 °C". */
export function typedNumber(text, unit) {
  const typed = text.trim();
  const hasUnit = unit && typed.toLowerCase().endsWith(unit.toLowerCase());
  const bare = (hasUnit ? typed.slice(0, -unit.length) : typed).trim().replace("−", "-");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(bare)) {
    throw new Refusal(
      `“${bare}” can be read in two ways. Write ${bare.replace(",", "")} or ${bare.replace(",", ".")}.`,
    );
  }
  const number = Number(bare.replace(",", "."));
  if (/^[-+]?[\d.,]+(e[-+]?\d+)?$/i.test(bare) && Number.isFinite(number)) return number;
  throw new Refusal(`Type one number${unit && ` in ${unit}`}, or choose a range.`);
}
