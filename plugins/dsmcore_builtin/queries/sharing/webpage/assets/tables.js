// Tables, the intervals drawn in them, and saving them as CSV.

// `columns` maps each heading to what makes a row's cell. `records` gives the rows of the CSV file, as objects.
function table(name, rows, columns, records) {
  const headings = Object.keys(columns);
  const cell = (row, heading, i) => {
    const made = element(i ? "td" : "th", i ? {} : { scope: "row" }, ...[columns[heading](row)].flat());
    made.dataset.label = heading;
    return made;
  };
  const made = element("table", { ariaLabel: name },
    element("thead", {}, element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...headings.map((heading, i) => cell(row, heading, i))))));
  const lines = () => {
    const all = records();
    return [Object.keys(all[0]), ...all.map(Object.values)];
  };
  return [made, saveButton(name, lines)];
}

// A figure with its interval, in digits and as a dot on a line, on a scale from 0 to `most`.
function estimate([value, low, high], most, decimals) {
  const place = (x) => `${100 * Math.min(Math.max(x / most || 0, 0), 1)}%`;
  const has = !Number.isNaN(low), style = `--value: ${place(value)}; --low: ${place(has ? low : value)}; --high: ${place(has ? high : value)}`;
  return element("span", { className: "estimate" },
    element("span", { className: "value" }, number(value, decimals)),
    element("span", { className: "gauge", style }),
    element("small", {}, has ? `${number(low, decimals)} to ${number(high, decimals)}` : "no interval"));
}

// Text that looks like a formula gets an apostrophe, so that a spreadsheet shows it as text.
function csvCell(value) {
  if (typeof value !== "string") return Number.isNaN(value) ? "" : String(value ?? "");
  return `"${(/^'*[=+\-@\t\r]/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

function saveButton(name, lines) {
  function save() {
    const text = lines().map((line) => `${line.map(csvCell).join(",")}\r\n`).join("");
    const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })); // Excel needs the mark to read UTF-8.
    element("a", { href, download: `${name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").slice(0, 80)}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return element("button", { className: "save", ariaLabel: `Save as CSV: ${name}`, onclick: save }, "Save as CSV");
}

// For a table that came written in the page.
function offerToSave(written, name) {
  const read = ({ textContent: text }) => (/^-?\d{1,3}(,\d{3})*(\.\d+)?$/.test(text) ? Number(text.replaceAll(",", "")) : text);
  if (written.rows.length) written.after(saveButton(name, () => [...written.rows].map((row) => [...row.cells].map(read))));
}
