"use strict";
// The reviews panel and the ranking of the themes. Text from the file only ever goes in through text nodes.

const byId = (id) => document.getElementById(id);
const { names, reviews: records } = JSON.parse(byId("data").textContent);
const reviews = records.map(([row, text, date, rating, segment, period, opinions]) => ({
  row, text, date, rating, segment, period,
  opinions: opinions.map(([theme, category, polarity, expression, ...offsets]) => ({
    theme, category, polarity, expression, offsets,
  })),
}));
const POLARITIES = ["positive", "negative", "neutral", "conflict"];
const OPINION_PARTS = ["theme", "category", "polarity", "expression"];
const PAGE = 40;
const LONG_REVIEW = 500;
const sampled = reviews.length < names.total;
const menus = [...document.querySelectorAll("#filters select")];
let selection = {};
let unlisted = [];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) made.append(child);
  return made;
}

function button(className, label, action) {
  const made = element("button", className, label);
  made.addEventListener("click", action);
  return made;
}

const commas = (number) => number.toLocaleString("en");
const counted = (number) => `${commas(number)} review${number === 1 ? "" : "s"}`;
const searchWords = () => byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
const selectedOpinions = (review) =>
  review.opinions.filter((opinion) => OPINION_PARTS.every((part) => !(part in selection) || opinion[part] === selection[part]));

// The same rule as Selection in index.py.
function isSelected(review) {
  const { segment, outside_segment: outside, periods } = selection;
  return (
    (segment === undefined || review.segment === segment) &&
    review.segment !== outside &&
    (!periods || (review.period >= periods[0] && review.period <= periods[1])) &&
    (!OPINION_PARTS.some((part) => part in selection) || selectedOpinions(review).length > 0)
  );
}

// Offsets count code points, so the text is taken as an array of them.
function marked(characters, opinions, start, end) {
  const kinds = characters.slice(start, end).map(() => new Set());
  const mark = (from, to, ...added) => {
    for (let at = Math.max(from, start); at < Math.min(to, end); at++) added.forEach((kind) => kinds[at - start].add(kind));
  };
  for (const { polarity, offsets } of opinions) {
    const side = POLARITIES[polarity] ?? "neutral";
    mark(offsets[0], offsets[1], "term", side);
    mark(offsets[2], offsets[3], "expression", side);
    if (!offsets[1] && !offsets[3]) mark(offsets[4], offsets[5], "sentence", side);
  }
  const shown = characters.slice(start, end).join("").toLowerCase();
  for (const word of searchWords()) {
    let from = start;
    for (const before of shown.split(word).slice(0, -1)) {
      from += [...before].length;
      mark(from, (from += [...word].length), "found");
    }
  }
  const runs = [];
  kinds.forEach((set, at) => {
    const kind = [...set].join(" ");
    if (runs.at(-1)?.kind !== kind) runs.push({ kind, text: "" });
    runs.at(-1).text += characters[start + at];
  });
  const paragraph = element("p", "text");
  paragraph.dir = "auto";
  if (start > 0) paragraph.append("… ");
  for (const { kind, text } of runs) paragraph.append(kind ? element("mark", kind, text) : text);
  if (end < characters.length) paragraph.append(" …");
  return paragraph;
}

// Where the interesting part of a long review begins.
function excerptStart(review, opinions) {
  const [word] = searchWords();
  if (word) return [...review.text.slice(0, review.text.toLowerCase().indexOf(word))].length - 100;
  if (!opinions.length) return 0;
  const [term, , expression, , sentence] = opinions[0].offsets;
  return Math.max(sentence, (term || expression) - 200);
}

function listItem(review) {
  const opinions = selectedOpinions(review);
  const characters = [...review.text];
  const start = Math.max(0, Math.min(excerptStart(review, opinions), characters.length - LONG_REVIEW));
  const text = marked(characters, opinions, start, Math.min(start + LONG_REVIEW, characters.length));
  const facts = [`Row ${review.row}`, review.date, review.rating !== null && `rated ${review.rating}`, names.segments[review.segment]];
  const item = element("li", "", text, element("small", "", facts.filter(Boolean).join(" · ")));
  item.dataset.row = review.row;
  if (characters.length > LONG_REVIEW) {
    item.append(button("number whole", "Read it all", (event) => {
      const whole = marked(characters, opinions, 0, characters.length);
      whole.tabIndex = -1;
      text.replaceWith(whole);
      whole.focus();
      event.target.remove();
    }));
  }
  return item;
}

function listMore() {
  const items = unlisted.splice(0, PAGE).map(listItem);
  byId("list").append(...items);
  byId("more").hidden = !unlisted.length;
  return items;
}

// The parts of a selection that have no menu are shown as buttons that remove them.
function listLimits() {
  const labels = {
    expression: (number) => `“${names.expressions[number]}”`,
    outside_segment: (number) => `not ${names.segments[number]}`,
    periods: (ends) => [...new Set(ends.map((period) => names.periods[period]))].join(" to "),
  };
  const parts = Object.keys(labels).filter((part) => part in selection);
  byId("limits").replaceChildren(...parts.map((part) => button("chip", `${labels[part](selection[part])} ×`, () => {
    delete selection[part];
    list();
    byId("reviews-title").focus();
  })));
}

// `exact` is the count over all reviews. It is known for a number on the page, but not after a search or a filter.
function list(exact) {
  const words = searchWords();
  unlisted = reviews.filter(isSelected).filter((review) => {
    const text = words.length ? review.text.toLowerCase() : "";
    return words.every((word) => text.includes(word));
  });
  let status = counted(unlisted.length);
  if (sampled && exact === undefined) status += ` in a sample of ${commas(reviews.length)} out of ${commas(names.total)}`;
  else if (exact > unlisted.length) status = `${counted(exact)}. Shown here: a sample of ${commas(unlisted.length)}`;
  byId("status").textContent = `${status}.`;
  byId("list").replaceChildren();
  listLimits();
  listMore();
  byId("reviews").scrollTop = 0;
}

function open({ select = "{}", count, search = "" }) {
  selection = JSON.parse(select);
  for (const menu of menus) menu.value = selection[menu.name] ?? "";
  byId("search").value = search;
  byId("reviews").showModal();
  list(count && Number(count));
}

document.addEventListener("click", (event) => {
  const number = event.target.closest("[data-select]");
  if (number) open(number.dataset);
  else if (event.target.id === "close" || (event.target.id === "reviews" && event.offsetX < 0)) byId("reviews").close();
});
byId("open-search")?.addEventListener("click", () => {
  open({ count: names.total });
  byId("search").focus();
});
byId("search").addEventListener("input", () => list());
byId("more").addEventListener("click", () => {
  const [first] = listMore();
  first.tabIndex = -1;
  first.focus();
});
for (const menu of menus) {
  menu.addEventListener("change", () => {
    if (menu.value === "") delete selection[menu.name];
    else selection[menu.name] = Number(menu.value);
    list();
  });
}

// A chart is one stop for the Tab key; the arrow keys move between its bars.
for (const chart of document.querySelectorAll(".chart")) {
  const bars = [...chart.querySelectorAll("[data-select]")];
  bars[0].tabIndex = 0;
  chart.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) bars[bars.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" || event.key === " ") open(event.target.dataset);
    else return;
    event.preventDefault();
  });
}

byId("all-themes")?.addEventListener("change", (event) => byId("topics").classList.toggle("brief", !event.target.checked));
byId("rank")?.addEventListener("change", ({ target: { value } }) => {
  // A net sentiment from few reviews is uncertain, so it goes last in either direction.
  const key = (row) => value.endsWith("net") && row.matches(".few") ? -2 : value === "-net" ? -row.dataset.net : +row.dataset[value];
  const bodies = [...byId("topics").tBodies];
  for (const body of bodies) {
    body.append(...[...body.querySelectorAll(".theme")].sort((a, b) => key(b) - key(a)), ...body.querySelectorAll(".rare"));
  }
  byId("topics").append(...bodies.sort((a, b) => key(b.rows[0]) - key(a.rows[0])));
});
