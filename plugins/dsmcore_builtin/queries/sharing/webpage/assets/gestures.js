// Moving about the map. One finger and a plain wheel are left to scroll the page.

function addGestures(map, open) {
  const { frame, canvas } = map;
  const placeOf = ({ clientX, clientY }) => [clientX - frame.getBoundingClientRect().left, clientY - frame.getBoundingClientRect().top];
  let dragged = 0, pinch = null;

  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // A pinch on a touchpad comes as Ctrl and the wheel.
    event.preventDefault();
    map.zoomBy(Math.exp(-Math.max(-0.5, Math.min(0.5, event.deltaY * 0.01))), ...placeOf(event));
  }, { passive: false });

  for (const type of ["touchstart", "touchmove", "touchend"]) {
    frame.addEventListener(type, (event) => {
      const last = pinch;
      pinch = event.touches.length === 2 ? between(...[...event.touches].map(placeOf)) : null;
      if (pinch && event.cancelable) event.preventDefault();
      if (!pinch || !last) return;
      map.moveBy(pinch.x - last.x, pinch.y - last.y);
      map.zoomBy(pinch.spread / last.spread, pinch.x, pinch.y);
    }, { passive: false });
  }

  frame.onpointerdown = () => (dragged = 0);
  frame.onpointermove = (event) => {
    if (event.pointerType === "touch") return;
    if (event.buttons) {
      dragged += Math.hypot(event.movementX, event.movementY);
      return map.moveBy(event.movementX, event.movementY);
    }
    const word = map.dotAt(...placeOf(event));
    canvas.title = terms[word] ?? "";
    canvas.style.cursor = word === undefined ? "" : "pointer";
  };
  frame.onclick = (event) => {
    const word = event.target === canvas ? map.dotAt(...placeOf(event)) : undefined;
    if (dragged > 4) event.preventDefault();
    else if (word !== undefined) open(addressOf(word));
  };
  frame.onkeydown = (event) => {
    const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    map.moveBy(...step);
  };
  byId("zoom-in").onclick = () => map.zoomBy(1.6);
  byId("zoom-out").onclick = () => map.zoomBy(1 / 1.6);
  byId("zoom-all").onclick = () => map.look(0.5, 0.5, 1);
}

const between = ([x, y], [otherX, otherY]) => ({ x: (x + otherX) / 2, y: (y + otherY) / 2, spread: Math.hypot(x - otherX, y - otherY) || 1 });
