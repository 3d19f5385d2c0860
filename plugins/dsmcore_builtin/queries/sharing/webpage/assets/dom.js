// Making elements and writing numbers. The corpus's words enter the page only as text nodes.

const byId = (id) => document.getElementById(id);
const range = (length) => [...Array(length).keys()];
const quoted = (text) => `“${text}”`;
const times = (count) => (count === 1 ? "once" : `${number(count)} times`);

// A figure that cannot be known is NaN.
function number(value, decimals = 0) {
  return Number.isNaN(value) ? "–" : value.toFixed(decimals).replace(/\B(?=(\d{3})+(\.|$))/g, ",").replace("-", "−");
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const isolated = (text) => element("bdi", {}, text); // So that Arabic or Hebrew does not reorder what is around it.
const note = (...children) => element("p", { className: "note" }, ...children);
const joined = (items, separator = ", ") => items.flatMap((item, i) => (i ? [separator, item] : [item]));

// Scrolls to a part of the page, unless its beginning is well in view.
function reveal(part) {
  const { top } = part.getBoundingClientRect();
  if (top < byId("bar").offsetHeight - 10 || top > innerHeight * 0.45) part.scrollIntoView();
}
