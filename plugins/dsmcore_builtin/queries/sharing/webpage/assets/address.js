// The address holds what is open, as in `#word=navy&with=seamen`. A section's link, such as `#about`, has no `=`.

function addressOf(word, other) {
  return `#${new URLSearchParams({ word: terms[word], ...(other === undefined ? {} : { with: terms[other] }) })}`;
}

// The word and neighbour that the address asks for, or nothing if it names a section. `#navy` is a word too.
function asked() {
  const hash = location.hash.slice(1), parts = new URLSearchParams(hash.includes("=") ? hash : `word=${hash.replaceAll("+", "%2B")}`);
  if (!hash || byId(hash)?.matches("main > section:not([hidden])")) return null;
  return { word: parts.get("word") ?? "", other: parts.get("with") };
}

const wordLink = (word) => element("a", { href: addressOf(word), dir: "auto" }, terms[word]);
const linkIfHeld = (term) => (wordOf.has(term) ? wordLink(wordOf.get(term)) : isolated(term));
