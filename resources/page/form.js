// The form on which a colleague answers. document/replies/form.py writes its questions.

import { data, download, el, fill } from "./dom.js";

const QUARTILES = [
  "Median (half of them lie below it)",
  "Lower quartile (a quarter lie below it)",
  "Upper quartile (a quarter lie above it)",
];
const NUMBER = "(\\d+[.,]?\\d*|[.,]\\d+)";
const THOUSANDS = /^[1-9]\d{0,2}([.,]\d{3})+$/;

const decimal = (text) => Number(text.replace(",", "."));
const shown = (number) => String(Number(number.toPrecision(4)));

/** "12", "0,5", "12%" or "1 in 5,000", as a probability. Throws what is wrong with it. */
function probability(text) {
  const match = text.match(new RegExp(`^${NUMBER}\\s*(?:%|(?:in|of|/)\\s*(\\d[\\d.,]*))?$`, "i"));
  if (!match) throw new Error(`“${text}” is not a number. Type 25, 0.5 or 1 in 2000.`);
  const [, cases, among = "100"] = match;
  const value = decimal(cases) / decimal(THOUSANDS.test(among) ? among.replace(/\D/g, "") : among);
  if (!(value <= 1)) throw new Error(`“${text}” is more than all the cases.`);
  return value;
}

function measured(text) {
  const [, sign, digits] = text.match(new RegExp(`^([-−]?)${NUMBER}$`)) ?? [];
  if (!digits) throw new Error(`“${text}” is not a number. Leave out the unit.`);
  if (digits.includes(",") && THOUSANDS.test(digits)) {
    throw new Error(`“${text}” can be read in two ways. Leave out the comma, or use a point.`);
  }
  return (sign ? -1 : 1) * decimal(digits);
}

function quartiles(texts) {
  if (texts.includes("")) throw new Error("Give all three numbers.");
  const [median, lower, upper] = texts.map(measured);
  if (!(lower <= median && median <= upper && lower < upper)) {
    throw new Error("The median must lie between the lower and the upper quartile.");
  }
  return [median, lower, upper];
}

/** One state that is left empty takes the rest. 33, 33 and 33 pass for thirds. */
function distribution(texts) {
  const given = texts.map((text) => (text ? probability(text) : null));
  const total = given.reduce((sum, each) => sum + each, 0);
  if (total <= 1 && given.filter((each) => each === null).length === 1) {
    return given.map((each) => each ?? 1 - total);
  }
  if (Math.abs(total - 1) <= 0.0101) return given.map((each) => each / total);
  const left = total < 1 ? `: ${shown(100 - 100 * total)} are left` : "";
  throw new Error(`These add up to ${shown(100 * total)} of the 100 cases${left}.`);
}

class Question {
  constructor(section, { given, words }, number) {
    Object.assign(this, { section, given });
    this.isMeasured = section.measure === "quartiles";
    this.parts = this.isMeasured ? QUARTILES : section.parts;
    const isSingle = section.asked.length === 1;
    this.inputs = section.asked.map(() =>
      el("input", {
        autocomplete: "off",
        inputmode: !this.isMeasured && "decimal",
        "aria-describedby": `q${number}`,
      }),
    );
    const unit = this.isMeasured ? section.unit : "of 100";
    this.words = (isSingle ? data.words : []).map(([cases, word]) =>
      el(
        "button",
        { value: cases, tabindex: -1, onclick: () => this.choose(cases) },
        `${word} (${cases})`,
      ),
    );
    this.verdict = el("p", { "aria-live": "polite" });
    this.note = el("input.note", { placeholder: "Source or remark (optional)" });
    this.note.ariaLabel = `Source or remark on question ${number}`;
    const pieces = words.map(([text, isStrong]) => (isStrong ? el("b", {}, text) : text));
    this.element = el(
      ".question",
      { oninput: () => this.changed(false), onfocusout: () => this.show(true) },
      el("p", { id: `q${number}` }, el("span.muted", {}, `${number}. `), pieces),
      this.inputs.map((input, at) => {
        input.ariaLabel = this.parts[section.asked[at]];
        const name = !isSingle && el("span.part", {}, input.ariaLabel);
        return el("label", {}, name, input, el("span.muted", {}, unit));
      }),
      isSingle && el(".words", {}, this.words),
      this.verdict,
      this.note,
    );
  }

  choose(cases) {
    this.inputs[0].value = cases;
    this.changed(true);
  }

  changed(isDone) {
    this.show(isDone);
    edited();
  }

  /** A mistake is told in red only once the typing is done. */
  show(isDone) {
    const texts = this.parts.map(() => "");
    this.section.asked.forEach((part, at) => {
      texts[part] = this.inputs[at].value.normalize("NFKC").trim();
    });
    this.numbers = this.mistake = null;
    try {
      if (texts.some(Boolean)) this.numbers = (this.isMeasured ? quartiles : distribution)(texts);
    } catch (error) {
      this.mistake = error.message;
    }
    const shares = this.numbers && !this.isMeasured ? this.numbers : [];
    const echo = shares.map((share, at) => {
      const rare = share > 0 && share < 0.01 ? ` (1 in ${Math.round(1 / share)})` : "";
      return `${this.parts[at]} in ${shown(100 * share)}${rare}`;
    });
    this.verdict.className = this.mistake && isDone ? "error" : "muted";
    fill(this.verdict, this.mistake ?? (echo.length ? `Of 100 cases: ${echo.join(", ")}.` : null));
    for (const word of this.words) word.ariaPressed = word.value === this.inputs[0].value;
  }
}

const questions = [];
const author = el("input", { id: "author", autocomplete: "name", oninput: edited });
const status = el("p", { role: "status" });
let isSaved = true;

function section(each) {
  const own = each.questions.map((q, at) => new Question(each, q, questions.length + at + 1));
  questions.push(...own);
  return el(
    "section",
    {},
    el("h2", {}, data.nodes[each.node].name),
    each.descriptions.map(([name, text]) => el("p.muted", {}, el("b", {}, name), `: ${text}`)),
    own.map((question) => question.element),
  );
}

function tell(text, kind = "muted") {
  status.className = kind;
  status.textContent = text;
}

function count() {
  tell(`${questions.filter((each) => each.numbers).length} of ${questions.length} answered`);
}

function edited() {
  isSaved = false;
  count();
  draft((key) => sessionStorage.setItem(key, JSON.stringify(inputs.map((each) => each.value))));
}

/** A phone may reload a tab that was left for a moment. The draft ends with the tab. */
function draft(use) {
  try {
    use(JSON.stringify(data));
  } catch {
    // Storage is turned off or full, and the form works without it.
  }
}

function save() {
  const wrong = questions.find((each) => each.mistake);
  const name = author.value.trim();
  if (wrong) {
    wrong.inputs[0].focus();
    wrong.show(true);
    return tell(`Not saved. Correct or empty question ${questions.indexOf(wrong) + 1}.`, "error");
  }
  if (!name) {
    author.focus();
    return tell("Not saved. Give your name first.", "error");
  }
  const reply = { jtdesk: "numbers", model: data.model, author: name, nodes: data.nodes };
  Object.assign(reply, { time: new Date().toISOString(), answers: [], comments: [] });
  for (const { section, given, numbers, note } of questions) {
    const { node, measure } = section;
    const text = note.value.trim();
    if (numbers) reply.answers.push({ node, given, measure, numbers, note: text });
    else if (text) {
      // A remark without a number arrives as a comment on its row.
      const row = given.every(([, state]) => Number.isInteger(state)) ? given : null;
      const id = JSON.stringify([name, node, given]);
      reply.comments.push({ id, time: reply.time, text, node, row, case: null });
    }
  }
  if (!reply.answers.length && !reply.comments.length) {
    return tell("Not saved. Nothing is answered yet.", "error");
  }
  download(
    `${data.model.title.slice(0, 60)} - ${name.slice(0, 40)}.jtreply`,
    JSON.stringify(reply),
  );
  isSaved = true;
  // The next person at this browser must not see these numbers.
  draft((key) => sessionStorage.removeItem(key));
  tell("Saved among your downloads. Now send that file to whoever asked you.", "caution");
}

const stamp = [data.model.version, data.model.date].filter(Boolean).join(", ");
const saving = el("button.primary", { onclick: save }, "Save my answers");
document.body.append(
  el(
    "main",
    {},
    el("h1", {}, document.title),
    el("p.muted", {}, stamp),
    data.note && el("p.request", {}, data.note),
    el(
      "p",
      {},
      "Answer from your own experience, and leave empty what you cannot judge. Decimals are fine: ",
      "0.05 of 100 is 1 in 2000. This page sends nothing: at the end, save your answers as a file.",
    ),
    el("label", {}, el("b", {}, "Your name"), author),
    data.sections.map(section),
  ),
  el("footer", {}, status, saving),
);

const inputs = [...document.querySelectorAll("input")];
draft((key) => {
  JSON.parse(sessionStorage.getItem(key))?.forEach((text, at) => {
    inputs[at].value = text;
    isSaved = false;
  });
});
for (const each of questions) each.show(true);
count();

addEventListener("beforeunload", (event) => isSaved || event.preventDefault());
addEventListener("keydown", ({ key, target, isComposing }) => {
  if (key !== "Enter" || isComposing || !inputs.includes(target)) return;
  const later = inputs.slice(inputs.indexOf(target) + 1);
  // After this key's own events, or they would press the button.
  setTimeout(() => (later.find((each) => !each.matches(".note")) ?? saving).focus());
});
