// The diagnosis as it reads downward: what is likely, why, and what to do.

import { complaint, nodes, repairOf } from "./case.js";
import { bar, refresh, refusalAt, stateButton, valueField } from "./controls.js";
import { markedCauses } from "./diagnosis.js";
import { data, el } from "./dom.js";
import { sum } from "./elimination.js";
import { openNode } from "./node_box.js";
import { causesNow, change, session, takeStep } from "./session.js";
import {
  amount,
  causeChance,
  causeLabel,
  counted,
  inSentence,
  percent,
  shareAt,
  shiftText,
  stepText,
} from "./words.js";

const CAUSES_LISTED = 4;
const REASONS_LISTED = 3;
const opened = new Set(); // The lists that are shown whole.

function moreLink(list, text) {
  const onclick = () => {
    if (!opened.delete(list)) opened.add(list);
    change();
  };
  return el("button.link", { onclick, "data-key": list }, opened.has(list) ? "Fewer" : text);
}

/** After the last repair, every figure is of a machine that runs, and would only mislead. */
export function causeList() {
  const { beliefs, chosen, diagnosed, current, view } = session;
  const causes = causesNow();
  if (current.fixedBy !== undefined || (!causes.length && view === "consult")) return null;
  if (!causes.length) {
    return el(
      "p.muted",
      {},
      "The model marks no causes. Click a node’s name, and then Diagnose this.",
    );
  }
  const row = (cause) => {
    const chance = causeChance(beliefs, cause);
    const isChosen = chosen?.node === cause.node && chosen.state === cause.state;
    const attributes = {
      "aria-pressed": `${isChosen}`,
      "data-key": `cause ${cause.node} ${cause.state}`,
      onclick: () => change({ chosen: isChosen ? null : cause }),
    };
    return el(
      "button.cause-row",
      attributes,
      el("span", {}, causeLabel(cause)),
      bar(chance, "cause"),
      el("b", {}, percent(chance)),
    );
  };
  const listed = opened.has("causes") ? causes : causes.slice(0, CAUSES_LISTED);
  // Where several states of a node are causes, each can be unlikely while the node is not.
  const totals = [...new Set(listed.map(({ node }) => node))].flatMap((node) => {
    const own = causes.filter((cause) => cause.node === node);
    const chance = sum(own.map((cause) => causeChance(beliefs, cause)));
    return own.length > 1 && own.length < nodes[node].states.length
      ? [{ node, chance: Math.min(chance, 1 - 1e-15) }]
      : [];
  });
  const isUnlikely =
    Math.max(causeChance(beliefs, causes[0]), ...totals.map(({ chance }) => chance)) < 0.495;
  const title =
    causes.length === 1
      ? "Probability of the cause"
      : isUnlikely
        ? "Causes, all below 50%"
        : "Most likely causes";
  const isOther = (chosen || diagnosed !== null) && markedCauses.length > 0;
  return [
    el(
      ".heading",
      {},
      el("h2", {}, title),
      causes.length > CAUSES_LISTED && moreLink("causes", `All ${causes.length}`),
    ),
    listed.map(row),
    totals.map(({ node, chance }) =>
      el("p.muted", {}, `${nodes[node].label}, in total: ${percent(chance)}`),
    ),
    isOther &&
      el(
        "button.link",
        { onclick: () => change({ chosen: null, diagnosed: null }) },
        "Back to all causes",
      ),
  ];
}

export function whySection({ cause, prior, strong, quiet, together }) {
  const figure = (shares) => percent(shareAt(shares, cause.state));
  const now = figure(session.beliefs[cause.node]);
  const title = el("h2", {}, `Why ${inSentence(causeLabel(cause))} is at ${now}`);
  if (!strong) return [title, el("p.muted", {}, "Working that out would take this page too long.")];
  const wouldBe = (shares) =>
    `it would ${figure(shares) === now ? "still " : ""}be ${figure(shares)}`;
  const [first] = strong;
  const sentences = [
    strong.length + quiet.length
      ? `It was ${figure(prior)} before any finding.`
      : "This is its probability before any finding.",
    first &&
      strong.length + quiet.length > 1 &&
      `“${stepText(first.step)}” matters most${together ? " on its own" : ""}; if that were unknown, ${wouldBe(first.shares)}.`,
  ];
  const reason = ({ step, logRatio }) => {
    const [word, sure] = logRatio > 0 ? ["raises", "confirms"] : ["lowers", "rules out"];
    const length = Math.min(Math.abs(logRatio) / Math.log(100), 1);
    return el(
      ".reason",
      {},
      el("span", {}, stepText(step)),
      bar(length, logRatio > 0 ? "cause" : "against"),
      el("span.muted", {}, Number.isFinite(logRatio) ? word : sure),
    );
  };
  const others = counted(quiet.length, strong.length ? "other finding" : "finding");
  const rest = together
    ? `${others} matter only together; if all were unknown, ${wouldBe(together)}.`
    : `${others} hardly ${quiet.length > 1 ? "matter" : "matters"}.`;
  return [
    title,
    el("p", {}, sentences.filter(Boolean).join(" ")),
    (opened.has("why") ? strong : strong.slice(0, REASONS_LISTED)).map(reason),
    strong.length > REASONS_LISTED &&
      moreLink("why", counted(strong.length - REASONS_LISTED, "more finding")),
    quiet.length > 0 && el("p.muted", {}, rest),
  ];
}

export function faultChance(node) {
  return sum(
    markedCauses.filter((c) => c.node === node).map((c) => causeChance(session.beliefs, c)),
  );
}

/** A check with its results and where each leads, or a repair with its two endings. */
export function stepCard({ node, isRepair, results, gain }, causes, place, title) {
  const { label, states, check, takesValue } = nodes[node];
  const card = (heading, note, ...rows) =>
    el(
      ".step",
      {},
      el(".heading", {}, el("h3", {}, heading), el("span.muted", {}, note)),
      rows,
      refusalAt(node, place),
    );
  if (isRepair) {
    const ending = (isFixed, text) =>
      el(
        "button.state",
        {
          onclick: () => takeStep({ node, isFixed }, place),
          "data-key": `${place} ${node} ${isFixed}`,
        },
        text,
      );
    const endings = el(
      ".actions",
      {},
      ending(true, "Repaired: fixed"),
      ending(false, "Repaired: still fails"),
    );
    return card(
      `Repair: ${label}`,
      repairOf(node).costText,
      el("p.muted", {}, `Chance that it is at fault: ${percent(faultChance(node))}`),
      endings,
    );
  }
  const result = (state, at) => {
    const after = results?.[at];
    const text =
      after && causes.length
        ? shiftText(causes, session.beliefs, after)
        : results && !after
          ? "cannot occur"
          : "";
    return el(
      ".result",
      {},
      stateButton(node, at, place, state.text ?? state.label),
      el("span", {}, text),
    );
  };
  const gains = gain && `gains ${amount(gain, 2)}`;
  const note = [check?.costText, gains].filter(Boolean).join(" · ");
  return card(title || label, note, takesValue && valueField(node, place), states.map(result));
}

export function actionLine({ action }) {
  if (!action) return null;
  const { label, states } = nodes[action.node];
  const best = action.best.map((at) => states[at].label).join(" or ");
  const awaited = action.awaited.map((node) => nodes[node].label).join(" and ");
  const atStake = markedCauses
    .filter(({ node }) => data.atStake.includes(node))
    .slice(0, 3)
    .map(
      (cause) =>
        `${inSentence(causeLabel(cause))}, now ${percent(causeChance(session.beliefs, cause))}`,
    );
  const worth = (utility, at) =>
    `${states[at].label} ${utility === -Infinity ? "forbidden" : amount(utility, 4)}`;
  const unchecked = action.isLast
    ? "No check is worth making first."
    : "That is without more checks, which this page weighs for the last decision only.";
  const [headline, remark] = awaited
    ? ["No advice yet", `It depends on ${awaited}.`]
    : action.checks.length
      ? ["test first", `If nothing more can be checked: ${best}.`]
      : [best, data.decisionChecks.length ? unchecked : ""];
  return el(
    ".action",
    {},
    el("h3", {}, `${label}${/[?:]$/.test(label) ? "" : ":"} ${headline}`),
    atStake.length > 0 && el("p", {}, `It rests on ${atStake.join(" and ")}.`),
    remark && el("p", {}, remark),
    !action.checks.length &&
      action.utilities &&
      el("p.muted", {}, `Expected utility: ${action.utilities.map(worth).join("; ")}`),
    !data.countsCosts && el("p.muted", {}, "The checks’ costs do not count in this."),
  );
}

/** What is said where no step is left. */
export function lastWord({ problem, fixed, isPlanned, isForAction, causes }) {
  if (fixed !== undefined) return `Fixed by repairing ${nodes[fixed].label}.`;
  if (isPlanned) return "No repair that is left can end the complaint.";
  return problem ?? (isForAction || !causes.length ? "" : "No further check would tell anything.");
}

function nextSteps(advice) {
  const { steps, causes, action, isPlanned, isEstimate, fixed } = advice;
  const rest = steps.slice(3);
  const named = ({ node, isRepair }) => {
    const line = el("button.name", { onclick: () => openNode(node, line) }, nodes[node].label);
    return isRepair ? stepCard({ node, isRepair }, causes, "advice") : line;
  };
  const start = complaint && !session.current.finding(complaint.node) && { ...complaint };
  return [
    (action || causes?.length !== 0) &&
      el(
        "h2",
        {},
        action || isPlanned || fixed !== undefined ? "What to do" : "What to check next",
      ),
    actionLine(advice),
    start &&
      el(
        "button",
        { onclick: () => takeStep(start, "advice") },
        `Enter the complaint, “${stepText(start)}”`,
      ),
    start && refusalAt(start.node, "advice"),
    steps.slice(0, 3).map((step) => stepCard(step, causes, "advice")),
    !steps.length && el("p", {}, lastWord(advice)),
    opened.has("steps") && rest.map(named),
    rest.length > 0 &&
      moreLink("steps", counted(rest.length, isPlanned ? "more step" : "more check")),
    isEstimate &&
      steps.length > 1 &&
      el("p.muted", {}, "≈ The order is estimated; the results are exact."),
  ];
}

const [causesPart, whyPart, nextPart] = [el(".section"), el(".section"), el(".section")];
export const aboutModel = () => el("p.about.muted.phone.text", {}, data.description);
export const diagnosisPanel = el(
  "section.diagnosis",
  { "aria-label": "Diagnosis" },
  causesPart,
  whyPart,
  nextPart,
  aboutModel(),
);

/** Old advice stays in its place, pale and out of use, until the new is ready. */
export function showAdvice(element, build) {
  element.classList.toggle("stale", !session.advice);
  if (session.advice)
    refresh(element, [session.advice, session.refusal], () => build(session.advice));
}

export function showDiagnosis() {
  if (!session.advice) refresh(causesPart, null, causeList);
  showAdvice(whyPart, ({ why }) => why && whySection(why));
  showAdvice(nextPart, nextSteps);
}
