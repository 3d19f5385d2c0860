// The map: a dot for every word, and as many labels as fit, commonest first. A label is a link.

const COLOURS = ["#2f7fc2", "#d9661f", "#22976f", "#b8539f", "#a08410", "#7569d4", "#d24558", "#1d9cac"];
const REACH = 12; // How near the pointer must come to a dot, in pixels.
const MOST_ZOOM = 200, MOST_LABELS_TRIED = 1200;

class WordMap {
  // Points lie between 0 and 1. `view` is the point at the centre, and the zoom.
  constructor(frame) {
    const canvas = frame.querySelector("canvas"), points = terms.map((_, word) => data.map.points.row(word, 2));
    Object.assign(this, { frame, canvas, points, labels: new Map(), marked: [], view: { x: 0.5, y: 0.5, zoom: 1 } });
    new IntersectionObserver((changes) => { // Out of sight it is not drawn, so that a word shows sooner.
      this.inSight = changes.at(-1).isIntersecting;
      this.draw();
    }, { rootMargin: "100px" }).observe(frame);
    new ResizeObserver(() => this.draw()).observe(frame);
    addEventListener("beforeprint", () => Object.assign(this, { inSight: true }).draw());
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.draw();
  }

  toFrame([x, y]) {
    const { view, width, height } = this;
    return [width * (0.5 + (x - view.x) * view.zoom * 0.9), height * (0.5 + (y - view.y) * view.zoom * 0.9)];
  }

  fromFrame(x, y) {
    const { view, width, height } = this;
    return [view.x + (x / width - 0.5) / view.zoom / 0.9, view.y + (y / height - 0.5) / view.zoom / 0.9];
  }

  look(x, y, zoom) {
    this.view = { x, y, zoom };
    this.drawing ??= requestAnimationFrame(() => this.draw());
  }

  moveBy(dx, dy) {
    this.look(...this.fromFrame(this.width / 2 - dx, this.height / 2 - dy), this.view.zoom);
  }

  // The point under (x, y) stays where it is.
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const zoom = Math.min(MOST_ZOOM, Math.max(1, this.view.zoom * factor));
    const [fixedX, fixedY] = this.fromFrame(x, y), ratio = this.view.zoom / zoom;
    this.look(fixedX + (this.view.x - fixedX) * ratio, fixedY + (this.view.y - fixedY) * ratio, zoom);
  }

  // Picks out a word and its neighbours. With `approach`, it goes as near as still shows them all.
  mark(words, approach) {
    const close = Math.sqrt(this.points.length) / 12, { x, y, zoom } = this.view;
    this.marked = words;
    if (!approach) return this.look(x, y, zoom);
    const ends = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...words.map((word) => this.points[word][axis]))));
    const fitting = Math.min(close, ...ends.map(([low, high]) => 0.8 / (high - low)));
    if (fitting > 1.5) this.look(...ends.map(([low, high]) => (low + high) / 2), fitting);
    else this.look(0.5, 0.5, 1);
  }

  dotAt(x, y) {
    const distances = this.spots.map(([dotX, dotY]) => Math.hypot(dotX - x, dotY - y));
    const nearest = distances.reduce((best, distance, word) => (distance < distances[best] ? word : best), 0);
    return distances[nearest] < REACH ? nearest : undefined;
  }

  draw() {
    const { canvas, frame } = this;
    Object.assign(this, { width: frame.clientWidth, height: frame.clientHeight, drawing: null });
    if (!this.inSight) return;
    const pen = canvas.getContext("2d"), style = getComputedStyle(frame);
    Object.assign(canvas, { width: this.width * devicePixelRatio, height: this.height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.spots = this.points.map((point) => this.toFrame(point));
    const inside = ([x, y]) => x >= 0 && y >= 0 && x <= this.width && y <= this.height;
    const visible = [...new Set([...this.marked, ...terms.keys()])].filter((word) => inside(this.spots[word]));
    for (const word of visible.toReversed()) {
      const marked = this.marked.includes(word), size = marked ? 6 : visible.length > 1000 ? 2.4 : 4, [x, y] = this.spots[word];
      pen.globalAlpha = marked ? 1 : 0.5;
      pen.fillStyle = marked ? style.color : COLOURS[data.map.regions.get(word) % COLOURS.length];
      pen.fillRect(x - size / 2, y - size / 2, size, size);
    }
    const boxes = [{ left: this.width - 150, right: this.width, top: 0, bottom: 50 }]; // The buttons lie there.
    for (const label of this.labels.values()) label.hidden = true; // One that was removed would end a touch on it.
    for (const word of visible.slice(0, MOST_LABELS_TRIED)) this.label(word, boxes, pen, style.fontFamily, visible.length > 400);
  }

  label(word, boxes, pen, family, crowded) {
    const rank = this.marked.indexOf(word), [x, y] = this.spots[word], sparse = rank < 0 && crowded, gap = sparse ? 9 : 0;
    pen.font = `${rank < 0 ? "12px" : rank ? "bold 13px" : "bold 16px"} ${family}`;
    const width = pen.measureText(terms[word]).width;
    const places = [[x + 5, y - 8], [x - 5 - width, y - 8], [x - width / 2, y - 20], [x - width / 2, y + 4]].slice(0, sparse ? 1 : 4);
    const clash = (a, b) => a.left < b.right + gap + 6 && a.right > b.left - gap - 6 && a.top < b.bottom + gap && a.bottom > b.top - gap;
    const fits = (box) => box.left >= 0 && box.right <= this.width && box.top >= 0 && box.bottom <= this.height;
    const box = places.map(([left, top]) => ({ left, top, right: left + width, bottom: top + 16 })).find((own) => fits(own) && !boxes.some((other) => clash(own, other)));
    if (!box) return;
    boxes.push(box);
    if (!this.labels.has(word)) this.labels.set(word, this.frame.appendChild(Object.assign(wordLink(word), { tabIndex: -1, draggable: false })));
    Object.assign(this.labels.get(word), { hidden: false, style: `left: ${box.left}px; top: ${box.top}px; font: ${pen.font}; line-height: 16px` });
  }
}
