// The map: a dot for every word, and as many labels as fit, commonest first.

const COLOURS = ["#2f7fc2", "#d9661f", "#22976f", "#b8539f", "#a08410", "#7569d4", "#d24558", "#1d9cac"];
const REACH = 14; // How near the pointer must come to a dot, in pixels.
const MOST_ZOOM = 200;

class WordMap {
  // Points lie between 0 and 1. `view` is the point at the canvas's centre, and the zoom.
  constructor(canvas, { points, groups, terms }, { onHover, onPick }) {
    Object.assign(this, { canvas, points, groups, terms, marked: [], boxes: [], view: { x: 0.5, y: 0.5, zoom: 1 } });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002)), event.offsetX, event.offsetY);
    }, { passive: false });
    let last = null, travelled = 0;
    canvas.onpointerdown = (event) => {
      [last, travelled] = [event, 0];
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      onHover(last ? null : this.wordAt(event.offsetX, event.offsetY), event.offsetX, event.offsetY);
      if (!last) return;
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      [last, travelled] = [event, travelled + Math.hypot(dx, dy)];
      this.look(...this.fromCanvas(this.width / 2 - dx, this.height / 2 - dy), this.view.zoom);
    };
    canvas.onpointerup = (event) => {
      const word = travelled < 4 ? this.wordAt(event.offsetX, event.offsetY) : null;
      last = null;
      if (word !== null) onPick(word);
    };
    canvas.onpointercancel = () => (last = null);
    canvas.onpointerleave = () => onHover(null);
    new ResizeObserver(() => this.draw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.draw();
  }

  toCanvas([x, y]) {
    const { view, width, height } = this;
    return [width * (0.5 + (x - view.x) * view.zoom * 0.9), height * (0.5 + (y - view.y) * view.zoom * 0.9)];
  }

  fromCanvas(x, y) {
    const { view, width, height } = this;
    return [view.x + (x / width - 0.5) / view.zoom / 0.9, view.y + (y / height - 0.5) / view.zoom / 0.9];
  }

  look(x, y, zoom) {
    this.view = { x, y, zoom };
    this.draw();
  }

  // The point under (x, y) stays where it is.
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const zoom = Math.min(MOST_ZOOM, Math.max(1, this.view.zoom * factor));
    const [fixedX, fixedY] = this.fromCanvas(x, y), ratio = this.view.zoom / zoom;
    this.look(fixedX + (this.view.x - fixedX) * ratio, fixedY + (this.view.y - fixedY) * ratio, zoom);
  }

  // Picks out a word and its neighbours, and goes there if `approach` is set.
  mark(words, approach) {
    this.marked = words.filter((word) => word < this.points.length);
    const close = Math.sqrt(this.points.length) / 9;
    if (approach && close > 1.5) this.look(...this.points[words[0]], Math.max(this.view.zoom, close));
    else this.draw();
  }

  wordAt(x, y) {
    let best = null, least = REACH;
    this.points.forEach((point, word) => {
      const [px, py] = this.toCanvas(point), distance = Math.hypot(px - x, py - y);
      if (distance < least) [best, least] = [word, distance];
    });
    const label = this.boxes.find((box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
    return label && least > 3 ? label.word : best;
  }

  draw() {
    const { canvas } = this, pen = canvas.getContext("2d"), style = getComputedStyle(canvas);
    [this.width, this.height, this.boxes] = [canvas.clientWidth, canvas.clientHeight, []];
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const spots = this.points.map((point) => this.toCanvas(point));
    const inside = ([x, y]) => x >= 0 && y >= 0 && x <= this.width && y <= this.height;
    const visible = [...new Set([...this.marked, ...spots.keys()])].filter((word) => inside(spots[word]));
    for (const word of visible.toReversed()) {
      const marked = this.marked.includes(word);
      pen.globalAlpha = marked ? 1 : 0.55;
      pen.fillStyle = marked ? style.color : COLOURS[this.groups[word] % COLOURS.length];
      pen.beginPath();
      pen.arc(...spots[word], marked ? 3.5 : visible.length > 1000 ? 1.8 : 2.6, 0, 2 * Math.PI);
      pen.fill();
    }
    Object.assign(pen, { globalAlpha: 1, textBaseline: "middle", lineJoin: "round", lineWidth: 3, strokeStyle: style.backgroundColor });
    for (const word of visible.slice(0, 1200)) this.label(pen, word, spots[word], style, visible.length > 400);
  }

  label(pen, word, [x, y], style, crowded) {
    const rank = this.marked.indexOf(word), text = this.terms[word];
    pen.font = `${rank < 0 ? "12px" : rank ? "bold 13px" : "bold 16px"} ${style.fontFamily}`;
    const width = pen.measureText(text).width, gap = rank < 0 && crowded ? 7 : 1;
    const places = [[x + 6, y], [x - 6 - width, y], [x - width / 2, y - 12], [x - width / 2, y + 12]];
    for (const [left, middle] of rank < 0 && crowded ? places.slice(0, 1) : places) {
      const box = { word, left, right: left + width, top: middle - 7, bottom: middle + 7 };
      const clashes = (other) =>
        box.left < other.right + gap + 5 && box.right > other.left - gap - 5 && box.top < other.bottom + gap && box.bottom > other.top - gap;
      if (left < 0 || box.right > this.width || box.top < 0 || box.bottom > this.height || this.boxes.some(clashes)) continue;
      this.boxes.push(box);
      pen.fillStyle = style.color;
      pen.globalAlpha = rank < 0 ? 0.8 : 1;
      pen.strokeText(text, left, middle);
      return pen.fillText(text, left, middle);
    }
  }
}
