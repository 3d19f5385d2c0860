// Periods or groups: the words that differ most, and one word's frequency and use in each.

const { groups } = data, FIRST_LISTED = 8;
const studied = new Map(groups?.studied.all().map((word, place) => [word, place]));
const kinds = groups?.ordered ? "periods" : "groups";
const groupHeading = `${groups?.column} `; // The blank keeps a column such as `count` apart from our own.
const named = (names, values) => Object.fromEntries(names.map((name, i) => [name, values[i]]));

// A word's difference over all the groups. Its figures are NaN if it was not tested.
function overall(word) {
  const own = (array) => (studied.has(word) ? array.get(studied.get(word)) : NaN);
  return { effect: [groups.effects, groups.lows, groups.highs].map(own), drift: own(groups.drifts), exceeds: own(groups.exceeds) };
}

// A row for each group. A rate and a distance are each a value, and the ends of its interval.
function courseOf(word) {
  const place = studied.get(word), width = groups.labels.length, { company } = groups;
  return groups.labels.map((label, group) => {
    const cell = word * width + group, count = groups.counts.get(cell), own = place * width + group;
    return {
      label,
      count,
      rate: [Math.round((1e7 * count) / groups.tokens.get(group)) / 10, groups.rateLows.get(cell), groups.rateHighs.get(cell)],
      distance: [groups.distances, groups.distanceLows, groups.distanceHighs].map((array) => (studied.has(word) ? array.get(own) : NaN)),
      isFirst: studied.has(word) && groups.firsts.get(place) === group,
      company: studied.has(word) ? company.words.row(own, company.most).filter(Boolean).map((i) => company.labels[i]) : [],
      line: data.typical && quotation(data.typical, cell),
    };
  });
}

function verdictOn(word) {
  const { effect: [effect, low, high], drift, exceeds } = overall(word);
  if (!studied.has(word)) return `Use was compared only for the ${number(groups.ranked)} commonest words that are not numerals, so this one has just its frequency.`;
  if (Number.isNaN(effect)) return `Too few ${groups.unit} have this word to compare its use.`;
  const figures = `${number(effect, 3)} (${number(low, 3)} to ${number(high, 3)})`;
  if (Number.isNaN(drift)) return `Across the ${kinds}, its use ${low > 0 ? "differs" : "shows no clear difference"}: ${figures}.`;
  const finding = exceeds ? "differs clearly more than is usual" : low > 0 ? "differs, but not clearly more than is usual" : "shows no clear difference";
  return `Across the ${kinds}, its use ${finding}: ${figures}, against ${number(drift, 3)} for a typical word that is as common.`;
}

function showCourse(word) {
  const rows = courseOf(word), name = `${terms[word]} by ${groups.column}`;
  const highest = (end) => Math.max(...rows.map(({ rate }) => rate[end] || rate[0] || 0)), first = rows.find((row) => row.isFirst);
  const most = Math.min(highest(2), 1.6 * highest(0)); // One very wide interval would flatten all the rest.
  const distance = (row) => {
    if (row.isFirst || Number.isNaN(row.distance[0])) return element("small", {}, row.isFirst ? "the starting point" : "too few uses to tell");
    return estimate(row.distance, 1, 2);
  };
  const columns = {
    [groupHeading]: (row) => element("span", { className: kinds }, row.label),
    count: (row) => number(row.count),
    "per million words": (row) => estimate(row.rate, most, most < 100 ? 1 : 0),
    ...(first && {
      [`distance from ${first.label}`]: distance,
      "typical company": (row) => joined(row.company.map(linkIfHeld)),
    }),
  };
  const records = () => rows.map((row) => ({
    word: terms[word], group: row.label, count: row.count, ...named(["per_million", "per_million_low", "per_million_high"], row.rate),
    ...named(["distance", "distance_low", "distance_high"], row.distance), company: row.company.join(", "), ...(data.text && quotationRecord(row.line)),
  }));
  const lines = rows.filter((row) => row.line).flatMap((row) => [element("dt", {}, row.label), element("dd", {}, blockquote(row.line))]);
  byId("course-title").replaceChildren("“", isolated(terms[word]), `” by ${groups.column}`);
  byId("verdict").textContent = verdictOn(word);
  byId("course-table").replaceChildren(...table(name, rows, columns, records));
  byId("typical").replaceChildren(...lines);
  byId("typical").parentElement.hidden = !lines.length;
}

// The group that a word's distances start from, and the one that is surely farthest from it.
function extremes(word) {
  const rows = courseOf(word), later = rows.filter((row) => !row.isFirst && !Number.isNaN(row.distance[1]));
  return [...rows.filter((row) => row.isFirst), ...later.sort((a, b) => b.distance[1] - a.distance[1]).slice(0, 1)];
}

function showDifferences(listed = FIRST_LISTED) {
  const words = groups.differing.all(), found = words.length > 1 ? `${number(groups.exceeding)} differ` : `${words.length ? "one" : "none"} differs`;
  byId("differing-note").textContent = `The texts fall into ${groups.labels.length} ${kinds} by ${groups.column}. `
    + (groups.exceeding === null ? "Too few words could be compared to tell which differ more than is usual."
      : `Of the ${number(groups.tested)} words that could be compared, ${found} in use clearly more than is usual.`);
  if (!words.length) return;
  const company = (row) => element("div", {}, element("small", {}, row.label), element("span", {}, row.company.join(", ")));
  const columns = { word: wordLink, difference: (word) => estimate(overall(word).effect, 1, 3), "typical company": (word) => extremes(word).map(company) };
  const records = () => words.map((word) => ({
    word: terms[word], ...named(["difference", "low", "high"], overall(word).effect), usual_difference: overall(word).drift,
    company: extremes(word).map((row) => `${row.label}: ${row.company.join(", ")}`).join("; "),
  }));
  const more = () => {
    showDifferences(words.length);
    byId("differing").querySelectorAll("a")[listed].focus();
  };
  const button = words.length > listed ? [element("button", { id: "more", onclick: more }, `Show ${words.length - listed} more`)] : [];
  byId("differing").replaceChildren(...table("Words that differ most", words.slice(0, listed), columns, records), ...button);
}

function showSizes() {
  const rows = groups.labels.map((group, i) => ({ group, documents: groups.documents.get(i), words: groups.tokens.get(i) }));
  const columns = { [groupHeading]: (row) => row.group, documents: (row) => number(row.documents), words: (row) => number(row.words) };
  byId("sizes").replaceChildren(...table(`The corpus by ${groups.column}`, rows, columns, () => rows));
}
