// What goes back to the model's owner: visits as a case file, and comments.

import { isRepair, nodes, redrawnBy, repairOf } from "./case.js";
import { openBox, refresh } from "./controls.js";
import { markedCauses } from "./diagnosis.js";
import { data, download, el } from "./dom.js";
import { session, startOver } from "./session.js";
import { causeChance, causeLabel, counted, stepText } from "./words.js";

const STORE = `jtdesk ${data.model.identity}`;
let replies = { visits: [], comments: [], author: "" };
let isKept = false;
const unsaved = new Set();
const drafts = new Map(); // Of comments whose box was closed, by what they are about.

/** Reads first, as another tab may have added to what is kept. A browser may refuse both. */
function changeReplies(edit = () => {}) {
  let isEdited = false;
  try {
    const stored = JSON.parse(localStorage.getItem(STORE));
    if (stored) [replies, isKept] = [stored, true];
    edit();
    isEdited = true;
    if (isKept) localStorage.setItem(STORE, JSON.stringify(replies));
    else localStorage.removeItem(STORE);
  } catch {
    if (!isEdited) edit();
    isKept = false;
  }
  const counts = [
    counted(replies.visits.length, "visit"),
    counted(replies.comments.length, "comment"),
  ];
  repliesButton.textContent = `Send back ${counts.filter((text) => !text.startsWith("0")).join(", ")}`;
  repliesButton.hidden = !replies.visits.length && !replies.comments.length;
}

function add(kind, reply, author = replies.author) {
  unsaved.add(kind);
  changeReplies(() => Object.assign(replies, { [kind]: [...replies[kind], reply], author }));
}

export const repliesButton = el("button.primary", { onclick: offerReplies });
changeReplies();
addEventListener("beforeunload", (event) => {
  const isVisiting = session.view === "consult" && session.current.steps.length > 1;
  const isUnsaved = !isKept && [...unsaved].some((kind) => replies[kind].length);
  if (isVisiting || isUnsaved || [...drafts.values()].some(Boolean)) event.preventDefault();
});

function field(text, input) {
  return el("label", {}, el("span.muted", {}, text), input);
}

function openForm(title, action, submit, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    box.dismiss();
    submit();
  };
  const box = openBox(
    title,
    el("form.fields", { onsubmit }, fields, el("button.primary", {}, action)),
  );
}

/** The findings that describe the case as it came, before a repair changed their nodes. */
function firstFindings() {
  const [changed, found] = [new Set(), new Map()];
  for (const step of session.current.steps) {
    if (isRepair(step)) for (const each of redrawnBy(step.node)) changed.add(each);
    else if (!step.isSkipped && !changed.has(step.node)) found.set(step.node, step);
  }
  return [...found.values()];
}

/** One cell of a case file, which no spreadsheet runs. */
function quotedCell(text) {
  return `"${text.replace(/^\s*[-+=@]/, "'$&").replaceAll('"', '""')}"`;
}

export function offerVisit() {
  const repairs = session.current.steps.filter(isRepair);
  // A repaired cause is now at 0%, so it is put first.
  const rank = (cause) =>
    repairs.some(({ node }) => node === cause.node) ? 2 : causeChance(session.beliefs, cause);
  const causes = markedCauses.toSorted((a, b) => rank(b) - rank(a));
  const isOnly = ({ node }) => causes.filter((cause) => cause.node === node).length === 1;
  // A complaint that comes and goes may have gone by chance, which confirms nothing.
  const fix = session.current.fixedBy;
  const isFix = (cause) => isOnly(cause) && cause.node === fix && repairOf(fix).canOnlyHelp;
  const ticks = causes.map((cause) => el("input", { type: "checkbox", checked: isFix(cause) }));
  const first = firstFindings();
  const later = session.current.steps.filter(
    (step) => step.state !== undefined && !first.includes(step),
  );
  const submit = () => {
    const named = ({ node, state }) =>
      nodes[node].name + (isOnly({ node }) ? "" : ` = ${nodes[node].states[state].name}`);
    const faults = causes.filter((_, at) => ticks[at].checked).map(named);
    const failed = repairs.filter((step) => !step.isFixed).map(({ node }) => nodes[node].name);
    const cells = first.map(({ node, state, value }) => {
      const { cell, name } = nodes[node].states[state];
      return [nodes[node].cell, `${value ?? cell ?? name}`];
    });
    // The visit is known by this code, which also keeps a spreadsheet from rewriting the time.
    const [code] = crypto.getRandomValues(new Uint32Array(1));
    add("visits", [
      ["Visit", `${new Date().toLocaleString("sv")} #${code.toString(36)}`],
      ["jtdesk model", data.model.identity],
      ...cells,
      ["Fault found", quotedCell(faults.join(" + "))],
      ["Repairs that failed", quotedCell(failed.join(" + "))],
      ["Repair that fixed it", quotedCell(nodes[fix]?.name ?? "")],
      ...(later.length ? [["After a repair", quotedCell(later.map(stepText).join("; "))]] : []),
    ]);
    startOver();
    session.earlier = []; // Step back must not bring the last visit into the next.
    session.show();
    offerReplies();
  };
  const aside = later.length
    ? ` What you found after a repair had changed it is kept as a note.`
    : "";
  const text = `The visit records ${counted(first.length, "finding")}, and the page starts over.${aside}`;
  openForm(
    "End the visit",
    "Record the visit",
    submit,
    el("p", {}, text),
    causes.length > 0 &&
      el("h2", {}, "Tick each cause that was confirmed. If you do not know, tick none."),
    el(
      ".ticks",
      {},
      causes.map((cause, at) => el("label.tick", {}, ticks[at], causeLabel(cause))),
    ),
  );
}

function visitsFile() {
  const rows = replies.visits.map((pairs) => new Map(pairs));
  const headings = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const lines = [headings, ...rows.map((row) => headings.map((heading) => row.get(heading) ?? ""))];
  return `\ufeff${lines.map((cells) => `${cells.join(",")}\r\n`).join("")}`;
}

/** On a node, on a row or a recipe's line of it, or with neither on the case that is entered. */
export function offerComment({ node, row, line } = {}) {
  const findings = node === undefined ? firstFindings() : [];
  const given = (row ?? [])
    .map(([parent, state]) => `${nodes[parent].label}: ${nodes[parent].seen.states[state][1]}`)
    .join(", ");
  const subject = nodes[node]?.label ?? (findings.length ? "this case" : "the model");
  const key = JSON.stringify([node, row, line]);
  const oninput = () => drafts.set(key, text.value);
  const text = el(
    "textarea",
    { required: true, rows: 4, maxlength: 10000, oninput },
    drafts.get(key),
  );
  const author = el("input", { value: replies.author, maxlength: 200, autocomplete: "name" });
  const keyed = (at, state) => [nodes[at].key, nodes[at].states[state].key];
  const submit = () => {
    drafts.delete(key);
    const mentioned = [
      node,
      ...(row ?? []).map(([parent]) => parent),
      ...findings.map((step) => step.node),
    ];
    const described = mentioned
      .flatMap((at) => nodes[at] ?? [])
      .map(({ key, seen }) => [key, seen]);
    const comment = {
      id: crypto.getRandomValues(new Uint32Array(4)).join("-"),
      time: new Date().toISOString(),
      text: line ? `On “${line}”: ${text.value}` : text.value,
      node: nodes[node]?.key ?? null,
      row: row?.map(([at, state]) => [nodes[at].key, nodes[at].seen.states[state][0]]) ?? null,
      case: findings.length
        ? findings.map(({ node: at, state, value }) =>
            value === undefined ? keyed(at, state) : [nodes[at].key, { value }],
          )
        : null,
    };
    add(
      "comments",
      { comment, subject, nodes: described, model: data.model, edition: data.edition },
      author.value.trim(),
    );
  };
  const about = given
    ? `The row for ${given}.`
    : findings.length > 0 &&
      `It will include these findings: ${findings.map(stepText).join(", ")}.`;
  openForm(
    `Comment on ${subject}`,
    "Add the comment",
    submit,
    (line || about) && el("p", {}, line || about),
    field("Your comment", text),
    field("Your name", author),
  );
  text.focus();
}

/** One file for each edition of the page, as kept comments may be about states since changed. */
function commentFiles() {
  const { comments, author } = replies;
  return [...new Set(comments.map((each) => each.edition))].map((own) => {
    const some = comments.filter((each) => each.edition === own);
    return JSON.stringify({
      jtdesk: "comments",
      model: some[0].model,
      author,
      nodes: Object.fromEntries(some.flatMap((each) => each.nodes)),
      comments: some.map((each) => each.comment),
    });
  });
}

function offerReplies() {
  const content = el(".fields");
  const edit = (change) => {
    changeReplies(change);
    refresh(content, null, build);
  };
  const part = (kind, noun, suffix, files, lines) => {
    const save = () => {
      const name = `${data.model.title} ${kind} ${new Date().toLocaleDateString("sv")}${suffix}`;
      for (const text of files()) download(name, text);
      edit(() => unsaved.delete(kind));
    };
    const line = (text, at) =>
      el(
        ".heading",
        {},
        el("span.text", {}, text),
        el("button.link", { onclick: () => edit(() => replies[kind].splice(at, 1)) }, "Delete"),
      );
    const clear = () =>
      confirm(`Delete ${counted(lines.length, noun)} from this page?`) &&
      edit(() => replies[kind].splice(0));
    return (
      lines.length > 0 && [
        lines.map(line),
        el(
          ".actions",
          {},
          el(
            "button.primary",
            { onclick: save, "data-key": kind },
            `Save ${counted(lines.length, noun)} as a file`,
          ),
          el("button", { onclick: clear }, "Delete all"),
        ),
      ]
    );
  };
  const keep = ({ target }) =>
    edit(() => {
      isKept = target.checked;
    });
  const build = () => [
    el(
      "p.muted",
      {},
      "This page sends nothing. Save the file, send it to the model’s owner, and then delete what you have sent. What is not saved or kept is lost with the page.",
    ),
    part(
      "visits",
      "visit",
      ".csv",
      () => [visitsFile()],
      replies.visits.map((pairs) => `Visit of ${pairs[0][1].split(" #")[0]}`),
    ),
    part(
      "comments",
      "comment",
      ".jtreply",
      commentFiles,
      replies.comments.map(({ subject, comment }) => `On ${subject}: ${comment.text}`),
    ),
    el(
      "label.tick",
      {},
      el("input", { type: "checkbox", checked: isKept, onchange: keep, "data-key": "keep" }),
      "Keep them in this browser after the page is closed",
    ),
  ];
  edit();
  openBox("Send back", content);
}
