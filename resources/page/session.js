// What the user has entered and chosen, and the beliefs and advice that follow.

import { Case, complaint, nodes } from "./case.js";
import { actionOf } from "./decisions.js";
import {
  afterResults,
  causesIn,
  explained,
  markedCauses,
  openChecks,
  rankedChecks,
  worldsOf,
} from "./diagnosis.js";
import { data } from "./dom.js";
import { Refusal, withinWork } from "./inference.js";
import { plannedSteps } from "./repairs.js";
import { causeChance, stepText } from "./words.js";

const CLEAR = 0.9;
const STEPS_DETAILED = 3;
const [CLICK_PRODUCTS, ADVICE_PRODUCTS] = [1e9, 3e8]; // A laptop does about 4e8 in a second.
export const allNodes = [...nodes.keys()];

export const session = {
  current: new Case([]),
  beliefs: null,
  earlier: [], // The steps before each change, for Step back.
  advice: null, // It follows the beliefs after a frame, and is null until then.
  refusal: null, // {node, place, text}
  diagnosed: null, // A node whose states take the place of the marked causes.
  chosen: null, // The one cause that why and the checks are about.
  view: "findings",
  show: () => {},
};
session.beliefs = session.current.beliefs(allNodes);

let adviceTimer;

export function change(settings = {}) {
  Object.assign(session, { refusal: null, advice: null }, settings);
  session.show();
  clearTimeout(adviceTimer);
  adviceTimer = setTimeout(() => {
    session.advice = advise();
    session.show();
  });
}

/** Takes the steps that `make` gives, or tells why not beside the node's control in `place`. */
function attempt(node, place, make) {
  try {
    const current = new Case(make(session.current.steps));
    const beliefs = withinWork(CLICK_PRODUCTS, () => current.beliefs(allNodes));
    if (!beliefs) throw new Refusal(whyImpossible(current.steps));
    session.earlier.push(session.current.steps);
    change({ current, beliefs });
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    session.refusal = { node, place, text: `Not entered. ${error.message}` };
    session.show();
    return false;
  }
}

/** Leaves out each earlier step that the last one is impossible without. */
function whyImpossible(steps) {
  let kept = steps;
  for (const step of steps.slice(0, -1)) {
    const fewer = kept.filter((each) => each !== step);
    try {
      if (!new Case(fewer).beliefs([])) kept = fewer;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  const [last, ...others] = kept.map((step) => `“${stepText(step)}”`).reverse();
  return `In this model, ${last} is impossible${others.length ? " together with " : ""}${others.join(" and ")}.`;
}

/** `make` gives the finding that replaces the node's, or nothing to retract it. */
export function enter(node, place, make) {
  const old = session.current.finding(node);
  return attempt(node, place, (steps) => {
    if (old?.repair) throw new Refusal("A repair settled this. Step back to take the repair back.");
    const step = make();
    return [...steps.filter((each) => each !== old), ...(step ? [step] : [])];
  });
}

export const takeStep = (step, place) => attempt(step.node, place, (steps) => [...steps, step]);

export function stepBack() {
  if (!session.earlier.length) return;
  const current = new Case(session.earlier.pop());
  change({ current, beliefs: current.beliefs(allNodes) });
}

/** A consultation starts from the complaint. */
export function startOver() {
  const steps = complaint && session.view === "consult" ? [{ ...complaint }] : [];
  session.chosen = null;
  attempt(complaint?.node, "advice", () => steps);
}

export function causesNow() {
  const causes = session.diagnosed === null ? markedCauses : causesIn(session.diagnosed);
  const chance = (cause) => +causeChance(session.beliefs, cause).toPrecision(12);
  return causes.toSorted((a, b) => chance(b) - chance(a));
}

/** A part that would take too long is left out. */
function advise() {
  const { current, beliefs, chosen } = session;
  const part = (work) => {
    try {
      return withinWork(ADVICE_PRODUCTS, work);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  };
  const [cause] = chosen ? [chosen] : causesNow();
  const why = cause &&
    current.fixedBy === undefined && { cause, ...part(() => explained(current, beliefs, cause)) };
  const problem = "Working out what to do next would take this page too long.";
  const next = part(whatNext) ?? { causes: [], steps: [], problem };
  part(() => {
    for (const step of next.steps.slice(0, STEPS_DETAILED).filter((each) => !each.isRepair)) {
      step.results = afterResults(current, next.causes, step.node);
    }
  });
  return { why, ...next };
}

/** The steps to take, best first, with the causes that their results are told in terms of. */
function whatNext() {
  const { current, beliefs, chosen, diagnosed, view } = session;
  const causes = chosen ? [chosen] : causesNow();
  const skips = view === "consult" ? current.steps.filter((step) => step.isSkipped) : [];
  const skipped = new Set(skips.map((step) => step.node));
  const isWhole = !chosen && diagnosed === null;
  const action = actionOf(current, skipped);
  const found = { causes, action, steps: [] };
  if (current.fixedBy !== undefined) return { ...found, fixed: current.fixedBy };

  const isPlanned =
    isWhole && data.repairs.length && current.finding(complaint.node)?.state === complaint.state;
  if (action && isWhole && !isPlanned) {
    const awaited = action.awaited.filter((node) => !skipped.has(node)).map((node) => ({ node }));
    const atStake = causes.filter(({ node }) => data.atStake.includes(node));
    return {
      action,
      causes: atStake.length ? atStake : causes,
      steps: [...awaited, ...action.checks],
      isForAction: true,
    };
  }
  if (!causes.length) return found;
  const checks = openChecks(current, causes, skipped);
  const { worlds, isEstimate } = worldsOf(current, beliefs, causes, checks);
  const ranked = rankedChecks(worlds, checks);
  if (!isPlanned) return { ...found, steps: ranked, isEstimate };
  const planned = plannedSteps(current, worlds, checks);
  const others = ranked.filter(({ node }) => !planned.some((step) => step.node === node));
  // A plan that knows no checks would swap parts at random, so they come first.
  const isBlind = !nodes.some(({ check }) => Number.isFinite(check?.cost));
  const isOpen = isBlind && causeChance(beliefs, causes[0]) < CLEAR;
  const steps = isOpen ? [...others, ...planned] : [...planned, ...others];
  return { ...found, steps: planned.length ? steps : [], isPlanned };
}
