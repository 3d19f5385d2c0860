// Shows what the address asks for. Every link to a word changes the address, so Back and a reload just work.

const map = new WordMap(byId("chart"));
let current = {};

function show({ word, rank = 0 }, approach) {
  if (word !== current.word) {
    const count = data.words.counts?.get(word);
    byId("word").textContent = terms[word];
    byId("count").textContent = count ? `occurs ${times(count)}` : "";
    document.title = `${terms[word]} · ${byId("title").textContent}`;
    showNeighbours(word);
    if (groups) showCourse(word);
    map.mark([word, ...neighboursOf(word)], approach);
  }
  showEvidence(word, rank);
  current = { word, rank };
  // Only an address on the web is cited whole. That of a file would give away the reader's folders.
  const page = location.protocol.startsWith("http") ? location.origin + location.pathname : "";
  byId("entry").textContent = `Entry ${quoted(terms[word])}, ${page}${addressOf(word, rank ? neighboursOf(word)[rank] : undefined)}`;
}

function follow() {
  const wanted = asked(), { word, notice } = wanted ? resolve(wanted.word) : {};
  if (word === undefined) { // The history keeps the word that was open beside a section.
    show(history.state ?? (location.hash && "word" in current ? current : { word: data.first }), false);
    history.replaceState(current, "");
    return offer(notice, wanted ? suggestions(wanted.word) : []);
  }
  const rank = neighboursOf(word).indexOf(wordOf.get(wanted.other)), isNew = word !== current.word;
  show({ word, rank: Math.max(rank, 0) }, true);
  byId("query").value = "";
  offer(wanted.other && rank < 0 ? `${quoted(wanted.other)} is not among the closest words to ${quoted(terms[word])}.` : notice, []);
  if (isNew || rank < 0) byId("word").focus({ preventScroll: true });
  if (isNew || rank < 0) reveal(byId("words"));
  if (rank >= 0) reveal(byId("evidence"));
}

// Unlike a change of `location`, this shows the word at once, and also if it is open already.
function open(address) {
  if (address !== location.hash) history.pushState(null, "", address);
  follow();
}

async function copyCitation() {
  getSelection().selectAllChildren(byId("citation"));
  const copied = await navigator.clipboard?.writeText(byId("citation").innerText).then(() => true, () => false);
  byId("copied").textContent = copied ? "Copied." : "It is selected: copy it as you would any text.";
}

for (const part of document.querySelectorAll("[data-needs=groups]")) part.hidden = !groups;
byId("evaluations").hidden = !byId("scores").children.length;
byId("scores").querySelectorAll("table").forEach((written) => offerToSave(written, "Scores"));
byId("provenance").querySelectorAll("table").forEach((written) => offerToSave(written, "Provenance"));
if (groups) {
  showDifferences();
  showSizes();
}
startSearch(open);
addGestures(map, open);
byId("copy").onclick = copyCitation;
addEventListener("hashchange", follow);
addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && !event.defaultPrevented && follow());
follow();
if (location.hash && !asked()) byId(location.hash.slice(1)).scrollIntoView(); // The word has moved it down.
