// The word search, the neighbours and their evidence. Words enter the page only as text nodes.

const byId = (id) => document.getElementById(id);
const figure = (value) => (value === null ? "–" : value.toFixed(3));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// A word is a position in `data.terms`. The first are the report's own, and the rest only their neighbours.
const data = await unpack(byId("data").textContent);
const folded = data.points.map((_, word) => data.terms[word].toLowerCase());
const map = new WordMap(byId("map"), data, { onHover: hover, onPick: (word) => open(word, false) });

function matches(typed) {
  const start = typed.trim().normalize("NFC"), lower = start.toLowerCase();
  const exactness = (word) => (data.terms[word] === start) + (folded[word] === lower);
  const found = start ? [...folded.keys()].filter((word) => folded[word].startsWith(lower)) : [];
  return found.sort((a, b) => exactness(b) - exactness(a)).slice(0, 6);
}

function suggest() {
  const typed = byId("query").value, found = matches(typed);
  const buttons = found.map((word) => element("button", { onclick: () => open(word, true) }, data.terms[word]));
  const none = `“${typed}” is not among this report's ${folded.length.toLocaleString("en")} words.`;
  byId("matches").replaceChildren(...(found.length || !typed.trim() ? buttons : [none]));
}

function open(word, approach) {
  const neighbours = data.neighbours[word], frequency = data.frequencies?.[word];
  const best = Math.max(...neighbours.map(([, score]) => score), 1e-9);
  byId("query").value = "";
  suggest();
  byId("word").textContent = data.terms[word];
  byId("about").textContent = `${frequency ? `Seen ${frequency.toLocaleString("en")} times. ` : ""}Neighbours by ${data.metric}:`;
  byId("neighbours").replaceChildren(...neighbours.map(([other, score], rank) => {
    const name = data.terms[other];
    const why = element("button", { className: "why", title: "Show why", onclick: () => explain(word, rank) },
      element("bdi", {}, name), element("span", { className: "score" }, figure(score)));
    const go = element("button", { className: "go", title: `Open ${name}`, disabled: other >= folded.length, onclick: () => open(other, true) }, "→");
    return element("li", { style: `--bar: ${(100 * Math.max(score, 0)) / best}%` }, why, go);
  }));
  byId("evidence").hidden = !neighbours.length;
  if (neighbours.length) explain(word, 0);
  map.mark([word, ...neighbours.map(([other]) => other)], approach);
}

function explain(word, rank) {
  const [other, , shared] = data.neighbours[word][rank];
  [...byId("neighbours").children].forEach((item, i) => item.classList.toggle("chosen", i === rank));
  byId("pair").textContent = `Why “${data.terms[word]}” is close to “${data.terms[other]}”`;
  byId("shared").replaceChildren(...shared.map(([feature, share, counts]) => element("tr", {},
    element("td", {}, data.features[feature]),
    element("td", {}, share.toFixed(4)),
    element("td", {}, counts.map((count) => count.toLocaleString("en")).join(" / ")),
    element("td", {}, ...[word, other].flatMap((term) => concordance(data.lines[`${term} ${feature}`]))))));
  if (!shared.length) byId("shared").append(element("tr", {}, element("td", { colSpan: 4 }, "No shared features to show.")));
}

// A line is its document's number, then pieces of text. Each begins with its kind: plain, word or feature.
function concordance(line) {
  if (!line) return [];
  const [source, ...pieces] = line, tags = { p: "span", w: "b", f: "mark" };
  const text = pieces.map((piece) => element(tags[piece[0]], {}, piece.slice(1)));
  return [element("p", { dir: "auto" }, "… ", ...text, " …", element("cite", {}, data.documents[source]))];
}

function hover(word, x, y) {
  const tip = byId("hover");
  tip.hidden = word === null;
  map.canvas.style.cursor = word === null ? "" : "pointer";
  if (word === null) return;
  const near = data.neighbours[word].slice(0, 4).map(([other]) => data.terms[other]);
  tip.replaceChildren(element("b", {}, data.terms[word]), element("div", { className: "note" }, near.join(", ")));
  tip.style.left = `${Math.max(0, Math.min(x + 14, map.width - tip.offsetWidth))}px`;
  tip.style.top = `${y + 14}px`;
}

byId("query").oninput = suggest;
byId("search").onsubmit = (event) => {
  event.preventDefault();
  const [word] = matches(byId("query").value);
  if (word !== undefined) open(word, true);
};
byId("zoom-in").onclick = () => map.zoomBy(1.6);
byId("zoom-out").onclick = () => map.zoomBy(1 / 1.6);
byId("zoom-all").onclick = () => map.look(0.5, 0.5, 1);
open(data.first, false);
