// Whole sentences from the corpus, with their documents.

const passageStarts = [0];
for (const length of data.text?.lengths.all() ?? []) passageStarts.push(passageStarts.at(-1) + length);

// The quotation at one place of a table of them, or null. Its pieces are [tag, text]: the word is `b`, its context `mark`.
function quotation({ starts, lengths, gaps, markLengths }, place) {
  const { text } = data, start = starts.get(place), mark = start + gaps.get(place);
  if (Number.isNaN(start)) return null;
  const within = (token, first, length) => token >= first && token < first + length;
  const tagOf = (token) => (within(token, start, lengths.get(place)) ? "b" : within(token, mark, markLengths.get(place)) ? "mark" : "span");
  const [first, last] = [Math.min(start, mark), Math.max(start, mark)].map((token) => passageStarts.findLastIndex((at) => at <= token));
  const pieces = [], add = (tag, piece) => (pieces.at(-1)?.[0] === tag ? (pieces.at(-1)[1] += piece) : pieces.push([tag, piece]));
  for (const passage of new Set([first, last])) {
    if (passage === first ? !text.opens.get(first) : last > first + 1 || !text.follows.get(last)) add("span", "… ");
    for (let token = passageStarts[passage]; token < passageStarts[passage + 1]; token++) {
      const form = text.forms[text.tokens.get(token)], tag = tagOf(token);
      add(tag, form.trimEnd());
      if (form.endsWith(" ")) add(tagOf(token + 1) === tag ? tag : "span", " ");
    }
  }
  if (!text.closes.get(last)) add("span", "…");
  return { pieces, source: text.sources.map((column) => column[text.documents.get(first)]) };
}

function blockquote({ pieces, source: [name, ...values] }) {
  // A bare number says little, unless it is a year.
  const labelled = values.map((value, i) => (/^(?!\d{4}$)[\d.]+$/.test(value) ? `${data.text.columns[i + 1]} ${value}` : value));
  return element("blockquote", {},
    element("p", { dir: "auto" }, ...pieces.map(([tag, piece]) => element(tag, {}, piece))),
    element("cite", {}, ...joined([...labelled, name].filter(Boolean).map(isolated), " · ")));
}

// A quotation's columns in a CSV file. They are empty for null.
function quotationRecord(found) {
  const source = data.text.columns.map((column, i) => [i ? `document ${column}` : column, found?.source[i]]);
  return { sentence: found?.pieces.map(([, piece]) => piece).join("").trim(), ...Object.fromEntries(source) };
}
