// A word's neighbours, and the contexts that it shares with one of them.

function showNeighbours(word) {
  const others = neighboursOf(word), scores = data.words.scores.row(word, data.words.n), rarer = data.words.rarer[word];
  const bar = (rank) => `--bar: ${(100 * Math.max(scores[rank], 0)) / Math.max(scores[0], 1)}%`;
  const columns = {
    word: (rank) => element("a", { className: "why", href: addressOf(word, others[rank]), dir: "auto" }, terms[others[rank]]),
    similarity: (rank) => element("span", { className: "score", style: bar(rank) }, number(scores[rank], 3)),
    page: (rank) => element("a", { className: "go", href: addressOf(others[rank]), ariaLabel: `Open ${terms[others[rank]]}` }, "Open"),
  };
  const records = () => others.map((other, rank) => ({ word: terms[word], neighbour: terms[other], similarity: scores[rank] }));
  const listed = others.length ? table(`Closest to ${terms[word]}`, [...others.keys()], columns, records) : [];
  const lacking = rarer ? [note(`Also close, but ${data.words.counts ? "too rare for" : "not in"} this report: ${rarer.join(", ")}.`)] : [];
  byId("neighbours").replaceChildren(...listed, ...lacking);
}

// A pair's reasons. A cell is a word with a context, and a reason has one for each of the two words.
function reasonsFor(word, rank) {
  const { most, cells, percents, starts, features, labels } = data.reasons;
  const pair = word * data.words.n + rank, other = neighboursOf(word)[rank], weights = percents.row(pair, most);
  return cells.row(pair, most).flatMap((place, i) => {
    if (place < 0) return [];
    const ours = starts.get(word) + place, feature = features.get(ours);
    let theirs = starts.get(other);
    while (features.get(theirs) !== feature) theirs++;
    return { context: labels[feature], percent: weights[i], sides: [side(word, ours), side(other, theirs)] };
  });
}

function side(word, cell) {
  const { counts, lines } = data.reasons;
  return { term: terms[word], count: counts?.get(cell), line: lines && quotation(lines, cell) };
}

function showEvidence(word, rank) {
  const other = neighboursOf(word)[rank];
  byId("neighbours").querySelectorAll(".why").forEach((link, i) => (link.ariaCurrent = i === rank ? "true" : null));
  byId("evidence").hidden = other === undefined;
  if (other === undefined) return;
  byId("pair").replaceChildren("Why “", isolated(terms[word]), "” is close to “", wordLink(other), "”");
  if (!data.reasons) return;
  const reasons = reasonsFor(word, rank), size = data.reasons.sizes.get(word * data.words.n + rank);
  const listed = reasons.length ? reasonsTable(`Contexts of ${terms[word]} and ${terms[other]}`, reasons) : [];
  byId("shared").replaceChildren(note(summaryOf(reasons, size)), ...listed);
}

function summaryOf(reasons, size) {
  if (!size) return "The two have no context in common.";
  const shared = `The two share ${number(size)} context${size > 1 ? "s" : ""}`;
  if (!reasons.length) return `${shared}, but this report ${data.reasons.lines ? "has no quotation for" : "does not list"} ${size > 1 ? "them" : "it"}.`;
  const weight = number(reasons.reduce((sum, { percent }) => sum + percent, 0), 1);
  const which = reasons.length < size ? `Those below are the best attested, and have ${weight}% of the weight.` : "";
  return `${shared}. ${which} ${data.reasons.lines ? "Each count comes with one example." : ""}`;
}

function reasonsTable(name, reasons) {
  const { are, counts, lines } = data.reasons, [{ sides }] = reasons;
  const tally = (count) => (are === "count" ? times(count) : `weight ${number(count, 2)}`);
  const cell = ({ count, line }) => [element("span", { className: "count" }, tally(count)), ...(line ? [blockquote(line)] : [])];
  const columns = {
    context: ({ context, percent }) => [element("mark", { dir: "auto" }, context), element("small", {}, `weight ${percent ? number(percent, 1) : "under 0.1"}%`)],
    ...(counts && Object.fromEntries(sides.map(({ term }, i) => [`with ${quoted(term)}`, (reason) => cell(reason.sides[i])]))),
  };
  const records = () => reasons.flatMap(({ context, percent, sides }) => sides.map(({ term, count, line }) => (
    { context, weight_percent: percent, word: term, ...(counts && { [are]: count }), ...(lines && quotationRecord(line)) })));
  return table(name, reasons, columns, records);
}
