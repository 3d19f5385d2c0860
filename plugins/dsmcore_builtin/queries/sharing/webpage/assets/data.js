// The data that `packing.py` packed. A word is a position in `data.words.terms`.

function decoded(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64); // Much quicker, where the browser has it.
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

function inflate(id) {
  const { readable, writable } = new DecompressionStream("gzip"), writer = writable.getWriter();
  writer.write(decoded(byId(id).textContent));
  writer.close();
  return new Response(readable).arrayBuffer();
}

// An array of numbers, which stay in their planes of bytes until one is asked for.
class Numbers {
  constructor(bytes, place) {
    Object.assign(this, { bytes }, place);
  }

  get(i) {
    let code = 0;
    for (let plane = this.planes - 1; plane >= 0; plane--) code = code * 256 + this.bytes[this.at + plane * this.length + i];
    return code ? (code - 1 + this.least) / this.scale : NaN;
  }

  // The numbers of one row, if the array is a table of this width.
  row(i, width) {
    return range(width).map((column) => this.get(i * width + column));
  }

  all() {
    return this.row(0, this.length);
  }
}

function withNumbers(value, bytes) {
  if (value?.constructor !== Object) return value;
  if ("planes" in value) return new Numbers(bytes, value);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withNumbers(part, bytes)]));
}

const [json, numbers] = await Promise.all(["data", "numbers"].map(inflate));
const data = withNumbers(JSON.parse(new TextDecoder().decode(json)), new Uint8Array(numbers));
const { terms } = data.words;
const wordOf = new Map(terms.map((term, word) => [term, word]));
const neighboursOf = (word) => data.words.neighbours.row(word, data.words.n).filter((other) => other >= 0);
