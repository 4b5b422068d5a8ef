// The consultation: one question at a time, then the repair or the action.

import {
  aboutModel,
  actionLine,
  causeList,
  faultChance,
  lastWord,
  showAdvice,
  stepCard,
  whySection,
} from "./advice.js";
import { nodes } from "./case.js";
import { openBox, refresh, refusalAt } from "./controls.js";
import { data, el } from "./dom.js";
import { offerVisit } from "./replies.js";
import { session, startOver, stepBack, takeStep } from "./session.js";
import { stepText } from "./words.js";

const [question, buttons, answers] = [
  el(".section.question", { "aria-live": "polite" }),
  el(".actions"),
  el(".section.answers"),
];
const [likely, reasons] = [el(".section"), el(".section")];
export const consultPanel = el(
  "section.consult",
  { "aria-label": "Consultation" },
  el("", {}, question, buttons, aboutModel(), answers),
  el("", {}, likely, reasons),
);

function chooseRepair() {
  const left = data.repairs.filter(({ node }) => !session.current.repaired.includes(node));
  left.sort((a, b) => faultChance(b.node) - faultChance(a.node));
  const box = openBox(
    "Make a repair",
    left.map(({ node }) => stepCard({ node, isRepair: true }, [], "consult")),
  );
  box.addEventListener("click", ({ target }) => target.matches(".state") && box.dismiss());
}

function asked(advice) {
  const { steps, causes, action, isPlanned } = advice;
  // An earlier decision has to be taken before there is advice on the next.
  const step = steps[0] ?? (action?.best.length && !action.isLast ? { node: action.node } : null);
  if (!step)
    return [actionLine(advice), el("h3", {}, lastWord(advice)), refusalAt(null, "consult")];
  const { node, isRepair } = step;
  const isDecision = nodes[node].kind === "decision";
  const skip = () => takeStep({ node, isSkipped: true }, "consult");
  return [
    actionLine(advice),
    stepCard(
      step,
      causes,
      "consult",
      isDecision
        ? "Which option was taken?"
        : nodes[node].check?.question || `Check: ${nodes[node].label}`,
    ),
    session.refusal?.node !== node && refusalAt(null, "consult"),
    el(
      ".actions",
      {},
      !isRepair &&
        !isDecision &&
        el("button.skip", { onclick: skip, "data-key": "skip" }, "Don’t know"),
      isPlanned &&
        el(
          "button",
          { onclick: chooseRepair },
          isRepair ? "Repair something else…" : "Make a repair…",
        ),
    ),
  ];
}

export function showConsultation() {
  showAdvice(question, asked);
  showAdvice(reasons, ({ why }) => why && whySection(why));
  if (session.advice) return;
  const { steps } = session.current;
  refresh(likely, null, causeList);
  const isFixed = steps.some((step) => step.isFixed);
  refresh(buttons, [session.earlier.length > 0, isFixed], () => [
    isFixed && el("button.primary", { onclick: offerVisit }, "End the visit and record it…"),
    el(
      "button",
      { onclick: stepBack, disabled: !session.earlier.length, "data-key": "back" },
      "Step back",
    ),
    el("button", { onclick: startOver }, "Start over"),
    !isFixed && el("button", { onclick: offerVisit }, "End the visit…"),
  ]);
  refresh(
    answers,
    null,
    () =>
      steps.length > 0 && [
        el("h2", {}, "So far"),
        steps.map((step) => el("p", {}, stepText(step))),
      ],
  );
}

/** 1 to 9 answer, and 0 skips. */
export function answerByKey(key) {
  if (!session.advice) return;
  (key === "0"
    ? question.querySelector(".skip")
    : question.querySelectorAll("button.state")[key - 1]
  )?.click();
}
