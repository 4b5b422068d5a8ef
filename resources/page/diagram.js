// The diagram. A card shows one state, and a click on it opens its node.

import { nodes } from "./case.js";
import { bar } from "./controls.js";
import { data, el } from "./dom.js";
import { openNode } from "./node_box.js";
import { session } from "./session.js";
import { findingText, percent, shareAt } from "./words.js";

const READABLE = 0.6; // Below this, names could not be read, so a desktop's diagram scrolls.
const NARROW = 600; // A phone would show too little of it that way, so it starts with the whole.
const TOO_SMALL = 0.45; // Below this, a finger cannot pick a card.
const [viewLeft, viewTop, viewWidth, viewHeight] = data.picture.view;

function boxStyle([left, top, width, height]) {
  return {
    left: `${left - viewLeft}px`,
    top: `${top - viewTop}px`,
    width: `${width}px`,
    height: `${height}px`,
  };
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const arcs = data.picture.arcs.map(({ ends, path, head }) => {
  const style = nodes[ends[1]].kind === "decision" ? "known" : "";
  return svg(
    "g",
    { class: style },
    svg("path", { d: path }),
    svg("polygon", { points: head ?? "" }),
  );
});

function lightArcs(node) {
  data.picture.arcs.forEach(({ ends }, at) => {
    arcs[at].classList.toggle("lit", ends.includes(node));
  });
}

const cards = nodes.map(({ kind, label, colour, states }, node) => {
  const tone = states.some((state) => state.isCause) ? "cause" : "";
  const card = el(
    `button.card.${kind}`,
    {
      title: label,
      style: boxStyle(data.picture.cards[node]),
      onclick: () => (zoom < TOO_SMALL ? zoomInOn(card) : openNode(node, card)),
      onpointerenter: () => lightArcs(node),
      onfocus: () => lightArcs(node),
      onpointerleave: () => lightArcs(null),
    },
    el("b", {}, label),
    el("span.line", {}, el("span.words"), bar(0, tone), el("span")),
  );
  if (colour) card.style.setProperty("--tint", colour);
  return card;
});

const sheet = el(
  ".sheet",
  { style: { width: `${viewWidth}px`, height: `${viewHeight}px` } },
  svg("svg", { viewBox: data.picture.view.join(" "), "aria-hidden": true }, ...arcs),
  data.picture.groups.map(({ title, colour, box }) => {
    const band = el(".group", { style: boxStyle(box) }, el("span", {}, title));
    if (colour) band.style.setProperty("--tint", colour);
    return band;
  }),
  data.picture.notes.map(({ text, box }) => el("p.note.text", { style: boxStyle(box) }, text)),
  cards,
);
const scaled = el(".scaled", {}, sheet);
const scroller = el(".scroller", {}, scaled);
let [zoom, isFitted] = [1, true];

function zoomTo(wanted) {
  const [width, height] = [scroller.clientWidth, scroller.clientHeight];
  if (!width) return;
  const middle = [
    (scroller.scrollLeft + width / 2) / zoom,
    (scroller.scrollTop + height / 2) / zoom,
  ];
  const fitting = Math.min((width - 2) / viewWidth, (height - 2) / viewHeight, 1.2);
  isFitted = !wanted;
  const fitted = innerWidth < NARROW ? fitting : Math.max(fitting, READABLE);
  zoom = wanted ? Math.min(Math.max(wanted, Math.min(fitting, 0.2)), 2) : fitted;
  sheet.style.setProperty("--zoom", zoom);
  Object.assign(scaled.style, { width: `${viewWidth * zoom}px`, height: `${viewHeight * zoom}px` });
  if (wanted) scroller.scrollTo(middle[0] * zoom - width / 2, middle[1] * zoom - height / 2);
}

function zoomInOn(card) {
  zoomTo(READABLE);
  card.scrollIntoView({ block: "center", inline: "center" });
}

new ResizeObserver(() => isFitted && zoomTo(null)).observe(scroller);

export const diagram = el(
  "section.diagram",
  { "aria-label": "Diagram" },
  scroller,
  el(
    ".zoom",
    {},
    el("button", { onclick: () => zoomTo(zoom / 1.25), "aria-label": "Zoom out" }, "−"),
    el("button", { onclick: () => zoomTo(null) }, "Fit"),
    el("button", { onclick: () => zoomTo(zoom * 1.25), "aria-label": "Zoom in" }, "+"),
  ),
);

/** [text, figure, bar's length]: the likeliest cause, or the "yes", or the likeliest state. */
function headline(node) {
  const { states, yes, kind } = nodes[node];
  const [finding, shares, action] = [
    session.current.finding(node),
    session.beliefs[node],
    session.advice?.action,
  ];
  if (finding) return [`✓ ${findingText(finding)}`, "", null];
  if (kind !== "chance") {
    const best =
      action?.node === node ? action.best.map((at) => states[at].label).join(" or ") : "";
    return [(best && action.checks.length ? "test first" : best) || kind, "", null];
  }
  const causes = [...states.keys()].filter((at) => states[at].isCause);
  const among = causes.length ? causes : yes === null ? [...states.keys()] : [yes];
  const at = among.reduce((a, b) => (shares[b] > shares[a] ? b : a));
  const isBare = at === yes && /^(yes|true|present|positive)$/i.test(states[at].label);
  const length = isBare || states[at].isCause ? shares[at].toFixed(2) : null;
  return [isBare ? "" : states[at].label, percent(shareAt(shares, at)), length];
}

/** In place, as most cards change with every finding. */
export function showDiagram() {
  cards.forEach((card, node) => {
    const [text, figure, length] = headline(node);
    const [words, track, number] = card.lastChild.children;
    if (words.textContent !== text) words.textContent = text;
    if (number.textContent !== figure) number.textContent = figure;
    card.classList.toggle("entered", !!session.current.finding(node));
    if (track.hidden !== (length === null)) track.hidden = length === null;
    if (length !== null) track.firstChild.style.width = `${100 * length}%`;
  });
}
