// The search: suggestions while typing, and why a word is not there.

const MOST_SUGGESTED = 6;
// The lower case of the Turkish İ has a dot of its own, which a model's terms lack.
const folded = (text) => text.trim().normalize("NFKC").toLowerCase().replaceAll("i\u0307", "i").replace(/[’‘ʼ]/g, "'").replace(/\s+/g, "_");
const bare = (text) => folded(text).replace(/^\p{P}+|\p{P}+$/gu, "");
const foldedTerms = terms.map(folded);

// How many letters must be added, dropped, changed or swapped to turn one text into another.
function edits(a, b) {
  const rows = [range(b.length + 1)];
  for (let i = 1; i <= a.length; i++) {
    const row = (rows[i] = [i]);
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + (a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
  }
  return rows[a.length][b.length];
}

// The words that begin with what was typed or are a part of it, and then those that are spelled nearly so.
function suggestions(typed) {
  const text = bare(typed) || folded(typed), most = text.length > 5 ? 2 : text.length > 2 ? 1 : 0, parts = text.split(/\p{P}+/u);
  const distance = (term) => {
    if (term === text) return -1;
    if (term.startsWith(text) || (term.length > 1 && parts.includes(term))) return 0;
    return Math.abs(term.length - text.length) > most ? Infinity : edits(term, text);
  };
  const distances = text ? foldedTerms.map(distance) : [];
  const near = [...distances.keys()].filter((word) => distances[word] <= most);
  return near.sort((a, b) => distances[a] - distances[b]).slice(0, MOST_SUGGESTED);
}

// What a typed word stands for: a `word` of the report, a `notice`, or both.
function resolve(typed) {
  if (wordOf.has(typed)) return { word: wordOf.get(typed) };
  for (const text of [folded(typed), bare(typed)]) {
    const word = foldedTerms.indexOf(text), other = data.others.terms.findIndex((term) => folded(term) === text);
    if (word >= 0) return { word, notice: text === folded(typed) ? "" : `Showing ${quoted(terms[word])} for ${quoted(typed)}.` };
    if (other >= 0) return { notice: whyNotHeld(other) };
    const [, term] = data.others.forms.find(([form]) => folded(form) === text) ?? [];
    if (term === "") return { notice: `${quoted(typed)} occurs in the corpus, but the model does not count it as a word of its own.` };
    if (term) return { word: wordOf.get(term), notice: `${quoted(typed)} counts as ${quoted(term)}. ${resolve(term).notice ?? ""}` };
  }
  return { notice: whyUnknown(typed) };
}

function whyNotHeld(other) {
  const name = quoted(data.others.terms[other]), count = data.others.counts?.get(other);
  if (count === undefined) return `${name} is in the model, but not among this report’s ${number(terms.length)} words.`;
  const isCommon = count > data.words.counts?.get(Math.floor(terms.length * 0.9));
  return `${name} occurs ${times(count)}, ${isCommon ? "but the model leaves it out" : "which is too rare for this report"}.`;
}

function whyUnknown(typed) {
  const { complete, unlisted } = data.others, name = quoted(typed);
  if (!/[\p{L}\p{N}]/u.test(typed)) return `${name} is not a word of this report.`;
  if (/[\p{P}\p{S}]/u.test(bare(typed))) return `${name} is not a single word of this report.`;
  if (!complete) return `${name} is not among this report’s ${number(terms.length)} words.`;
  return unlisted ? `${name} occurs at most ${times(unlisted)}, and perhaps never.` : `${name} never occurs in the corpus.`;
}

function offer(notice, words) {
  const lead = notice && words.length ? " Did you mean:" : "";
  byId("notice").textContent = (notice ?? "") + lead;
  byId("matches").replaceChildren(...words.map((word) => element("li", {}, wordLink(word))));
}

// Down and Up go from the box through the suggestions, and Escape closes them.
function steer(event) {
  const stops = [byId("query"), ...byId("matches").querySelectorAll("a")], step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") {
    byId("query").focus();
    offer("", []);
  } else if (step) {
    event.preventDefault();
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  }
}

function startSearch(open) {
  byId("query").oninput = ({ target }) => offer("", suggestions(target.value));
  byId("search").onkeydown = steer;
  byId("search").onsubmit = (event) => {
    event.preventDefault();
    const typed = byId("query").value.trim();
    if (!typed) return;
    const { word, notice } = resolve(typed);
    if (word !== undefined) open(addressOf(word));
    offer(notice, word === undefined ? suggestions(typed) : []);
  };
  addEventListener("pointerdown", ({ target }) => byId("search").contains(target) || offer("", []));
}
