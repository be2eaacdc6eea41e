// The board: parts that turn, paths that open, and pieces. `angles` are those drawn now, and glide towards the scene's.
const board = data.board;
const picture = document.querySelector(".board");
const spaceElements = new Map(all(".space").map((one) => [Number(one.dataset.thing.slice(6)), one]));
const layer = picture?.appendChild(shape("g", { class: "pieces" }));
// What a move would add, while its button is pointed at.
const ghost = picture?.appendChild(shape("g", { class: "ghost" }));
const MEEPLE = "M0-10c3 0 4.2 2.4 3.5 5.400C7-3.8 10-2.6 10-.6 10 1.4 6.5 1.2 5.2 1.4 6 4 8.6 6.6 8.6 9.400H2.600C1.6 8 1 6 0 6S-1.6 8-2.6 9.400H-8.600C-8.6 6.6-6 4-5.2 1.4-6.5 1.2-10 1.4-10-.6-10-2.6-7-3.8-3.5-4.6-4.2-7.6-3-10 0-10z";
const FLAT = ["fill", "ring", "arm", "line", "bar"];
const SEED_TURN = 2.39996;
let pieces = new Map();
let angles = board?.pivots.map(() => 0);
let turning = 0;

// Behind screens the board is there twice, and the spaces of the second copy are numbered on.
const trueSpace = (number) => ((number - 1) % (spaceElements.size / (board.screened ? 2 : 1))) + 1;

function turned([x, y, pivot]) {
  if (pivot === null) return [x, y];
  const [cx, cy, parent] = board.pivots[pivot];
  const radians = (angles[pivot] * Math.PI) / 180;
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return turned([cx + (x - cx) * cos - (y - cy) * sin, cy + (x - cx) * sin + (y - cy) * cos, parent]);
}

const wholeAngle = (pivot) => (pivot === null ? 0 : angles[pivot] + wholeAngle(board.pivots[pivot][2]));

function drawParts() {
  all(".wheel", picture).forEach((disc, pivot) => {
    disc.setAttribute("transform", `translate(${turned(board.pivots[pivot])})`);
    disc.firstElementChild.setAttribute("transform", `rotate(${wholeAngle(pivot)})`);
  });
  for (const [number, space] of spaceElements) {
    if (board.spaces[number][2] !== null) space.setAttribute("transform", `translate(${turned(board.spaces[number])})`);
  }
  for (const path of all(".path", picture)) {
    const [a, b] = (board.moving[path.dataset.path] ?? []).map((space) => turned(board.spaces[space]));
    if (a) path.setAttribute("d", `M${a} L${(a[0] + b[0]) / 2},${(a[1] + b[1]) / 2} L${b}`);
  }
}

// Each piece is drawn within a circle of radius 10.
function outlineOf(piece) {
  const { colour, ink, text } = piece;
  const words = (size, fill = ink, y = 0) => shape("text", { y: y + size * 0.35, "font-size": Math.min(size, (size * 2.1) / [...text.replace(/\ufe0f/g, "")].length), fill }, text);
  const edge = { fill: colour, stroke: ink === "#ffffff" ? "#0009" : "#0007", "stroke-width": 0.6 };
  if (piece.picture) {
    const frame = shape("foreignObject", { x: -10, y: -10, width: 20, height: 20 });
    frame.append(element("div", `image round ${piece.picture}`));
    return [shape("circle", { r: 10.8, ...edge }), frame];
  }
  switch (piece.shape) {
    case "figure":
      if (/\p{Extended_Pictographic}/u.test(text)) return [shape("circle", { r: 9.5, fill: "#fffcf3", stroke: colour, "stroke-width": 2.2 }), shape("text", { y: 4.2, "font-size": 12 }, text)];
      return [shape("path", { d: MEEPLE, ...edge, stroke: ink === "#ffffff" ? "#fff" : "#222", "stroke-width": 1.8, "paint-order": "stroke" }), words(7.5, ink, 0.4)];
    case "chessman":
      return [shape("text", { y: 8.4, "font-size": 24, fill: colour, stroke: ink === "#ffffff" ? "#fff9" : "#1b1b1f", "stroke-width": 1.3, "paint-order": "stroke", "font-weight": 400 }, `${text}\ufe0e`)];
    case "disc":
      if (/^[✕◯]$/.test(text)) {
        const d = text === "✕" ? "M-7-7L7 7M7-7L-7 7" : "M-7.5 0a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0";
        return [shape("path", { d, fill: "none", stroke: colour, "stroke-width": 3, "stroke-linecap": "round" })];
      }
      return [shape("circle", { r: 10, ...edge }), shape("circle", { r: 10, fill: "url(#shine)" }), words(11)];
    case "stack": {
      const count = Number(text || 1);
      return Array.from({ length: Math.min(count, piece.most) }, (_, n) => {
        const one = shape("g", { transform: `translate(0 ${n * 20 * board.points[piece.at]})` });
        one.append(...outlineOf({ ...piece, shape: "disc", text: n === piece.most - 1 && count > piece.most ? text : "" }));
        return one;
      });
    }
    case "peg":
      return [shape("circle", { r: 4.5, ...edge })];
    case "ring":
      return [shape("circle", { r: 10.6, fill: "none", stroke: "#4a4f5a88", "stroke-width": 0.9, "stroke-dasharray": "2 2" })];
    case "arm":
      return [shape("path", { d: "M-3.5-12.600V0a3.5 3.5 0 0 0 7 0V-12.600z", fill: colour, transform: `rotate(${piece.angle})` })];
    case "line":
      return [shape("path", { d: "M0 25V-25", stroke: colour, "stroke-width": 4.5, "stroke-linecap": "round", transform: `rotate(${piece.angle})` })];
    case "bar": {
      const [[x, y, , room], [toX, toY]] = [board.spaces[piece.at], board.spaces[piece.to]];
      const d = `M0 0L${((toX - x) * 12.5) / room} ${((toY - y) * 12.5) / room}`;
      return [["#2b3440", 18], [colour, 16], ["#ffffff50", 8]].map(([stroke, width]) => shape("path", { d, stroke, "stroke-width": width, "stroke-linecap": "round" }));
    }
    case "cube":
      return [shape("rect", { x: -8, y: -8, width: 16, height: 16, rx: 3, ...edge }), words(12)];
    case "card":
      return [shape("rect", { x: -7.5, y: -10, width: 15, height: 20, rx: 2, ...edge }), words(10)];
    case "count": {
      const count = Math.min(Math.max(Number(text), 0), 24);
      const beads = Array.from({ length: count }, (_, n) => {
        const far = (count > 1 ? 7.6 * Math.sqrt((n + 0.5) / Math.max(count, 7)) : 0);
        return shape("circle", { cx: far * Math.cos(n * SEED_TURN), cy: far * Math.sin(n * SEED_TURN), r: 2.1, fill: colour, stroke: "#fff", "stroke-width": 0.4 });
      });
      return [...beads, shape("circle", { cx: 9, cy: 9, r: 4.6, fill: "#1d2026" }), shape("text", { x: 9, y: 11, "font-size": 5.6, fill: "#fff" }, text)];
    }
    default:
      return [words(15, piece.shape === "fill" ? ink : "#1d2026")];
  }
}

const lookOf = (piece) => [piece.shape, piece.colour, piece.text, piece.picture, piece.angle, piece.to, piece.most, piece.most && piece.at].join();

// A mark that leaves one space as its like comes to another has moved there.
function gatherPieces() {
  const wanted = Object.entries(table.scene).filter(([key]) => key[0] === "k");
  const old = pieces;
  pieces = new Map();
  for (const [key, piece] of wanted) {
    if (old.has(key) && lookOf(old.get(key).piece) === lookOf(piece)) {
      pieces.set(key, { ...old.get(key), piece });
      old.delete(key);
    }
  }
  for (const [key, piece] of wanted.filter(([one]) => !pieces.has(one))) {
    const moves = ["disc", "chessman", "figure"].includes(piece.shape);
    const [source, twin] = (moves && [...old].find(([, one]) => lookOf(one.piece) === lookOf(piece))) || [];
    old.delete(source);
    const drawn = twin?.drawn ?? shape("g", { class: `piece as-${piece.shape}${FLAT.includes(piece.shape) ? " flat" : ""}` });
    if (!twin) {
      drawn.append(shape("title", {}), shape("g", { class: "upright" }));
      drawn.lastChild.append(...outlineOf(piece), shape("circle", { class: "halo", r: 12.5 }));
      if (FLAT.includes(piece.shape)) layer.prepend(drawn);
      else layer.insertBefore(drawn, piece.shape === "figure" ? null : layer.querySelector(".as-figure"));
    }
    pieces.set(key, { drawn, piece, fresh: !twin });
  }
  old.forEach(({ drawn }) => drawn.remove());
  for (const { drawn, piece } of pieces.values()) {
    drawn.firstChild.textContent = named(piece.title);
    Object.assign(drawn.dataset, { at: `Space:${piece.at}`, ...(piece.thing && { thing: piece.thing }), ...(piece.about && { about: piece.about }) });
  }
}

// On a board whose spaces each hold a small copy of it: where a space lies in such a copy.
const ACROSS = Math.sqrt(spaceElements.size);
function offsetWithin(space) {
  const spots = Object.values(board.spaces);
  return [0, 1].map((axis) => ((board.spaces[space][axis] - spots.reduce((sum, one) => sum + one[axis], 0) / spots.length) / ACROSS) * 0.88);
}

// Where a piece stands in its space, and its radius. On a large board a figure may outgrow its space, to be seen.
function placeOf(piece, crowd) {
  const room = board.spaces[piece.at][3];
  const least = picture.viewBox.baseVal.width / 44;
  const size = piece.shape === "figure" ? Math.max(Math.min(room * 0.86, 26), Math.min(least, 40)) : (FLAT.includes(piece.shape) ? room : Math.min(room, 28)) * 0.8;
  if (piece.within) return [...offsetWithin(piece.within), size / ACROSS];
  const place = crowd.indexOf(piece);
  if (place < 0) return [0, 0, size];
  if (board.points[piece.at]) return [0, (board.points[piece.at] * place * 276) / crowd.length, 23];
  if (board.worded.includes(piece.at)) {
    // On the rim, which leaves the name clear.
    const small = Math.max(Math.min(size, room * 0.36), least * 0.8);
    const angle = (place - (crowd.length - 1) / 2) * Math.min((1.35 * small) / room, 6.28 / crowd.length);
    return [Math.sin(angle) * room, -Math.cos(angle) * room, small];
  }
  if (crowd.length === 1) return [0, 0, piece.shape === "cube" ? size * 0.62 : size];
  const small = Math.max(Math.min(size, room / Math.sqrt(crowd.length) * 0.95), size * 0.55);
  const angle = (2 * Math.PI * place) / crowd.length - (crowd.length === 2 ? Math.PI / 2 : Math.PI / crowd.length);
  const open = piece.shape === "figure" && crowd.length > 2 && board.apart.includes(piece.at);
  const far = open ? small * 1.45 : Math.min(Math.max(room - small, small * 0.7), small * 1.5);
  return [Math.sin(angle) * far, -Math.cos(angle) * far, small];
}

function placePieces(gliding) {
  const crowds = new Map();
  for (const { piece } of pieces.values()) {
    if (!FLAT.includes(piece.shape) && !piece.within) crowds.set(piece.at, [...(crowds.get(piece.at) ?? []), piece]);
  }
  for (const held of pieces.values()) {
    const [dx, dy, size] = placeOf(held.piece, crowds.get(held.piece.at) ?? []);
    const [x, y] = turned(board.spaces[held.piece.at]);
    const transform = `translate(${(x + dx).toFixed(1)}px, ${(y + dy).toFixed(1)}px) scale(${(size / 10).toFixed(2)})`;
    if (held.transform === transform) continue;
    if (gliding) glide(held.drawn, held.transform || !held.fresh ? [{ transform: held.drawn.style.transform }, { transform }] : [{ opacity: 0 }, {}]);
    held.drawn.style.transform = held.transform = transform;
  }
}

function drawBoard(changed) {
  const { scene } = table;
  gatherPieces();
  const tints = new Map([...pieces.values()].filter(({ piece }) => piece.shape === "fill").map(({ piece }) => [piece.at, piece.colour]));
  const news = [...(changed ?? [])].filter(([key]) => key[0] === "k").flatMap(([key, old]) => [old?.at, scene[key]?.at]);
  const taken = new Set([...pieces.values()].filter(({ piece }) => !FLAT.includes(piece.shape)).map(({ piece }) => piece.at));
  const last = (!board.screened && scene.last?.things) || [];
  for (const [number, space] of spaceElements) {
    space.classList.toggle("taken", taken.has(number));
    space.style.setProperty("--tint", tints.get(number) ?? "none");
    space.classList.toggle("last", last.length && last.some((key) => key.startsWith("Space:")) ? last.includes(`Space:${number}`) : news.length < 9 && news.includes(number));
  }
  for (const path of all(".path", picture)) path.dataset.state = scene[`w${path.dataset.path}`] ?? path.dataset.state;
  const from = angles;
  const to = angles.map((_, pivot) => scene[`a${pivot}`] ?? 0);
  const started = performance.now();
  const gliding = changed && !calm && pace() > 0;
  const moved = to.some((angle, pivot) => angle !== from[pivot]);
  cancelAnimationFrame(turning);
  (function turn() {
    const share = gliding && moved ? Math.min((performance.now() - started) / 350, 1) : 1;
    angles = share === 1 ? to : from.map((angle, pivot) => angle + ((((to[pivot] - angle) % 360) + 540) % 360 - 180) * share);
    if (moved || !changed) drawParts();
    placePieces(gliding && !moved);
    if (share < 1) turning = requestAnimationFrame(turn);
  })();
}

function drawnApart(added) {
  return added.flatMap((piece) => {
    const [[x, y], room] = [turned(board.spaces[piece.at]), board.spaces[piece.at][3]];
    const made = shape("g", { transform: `translate(${x} ${y}) scale(${room * 0.08})` });
    made.append(piece.shape === "fill" ? shape("rect", { x: -12, y: -12, width: 24, height: 24, rx: 2, fill: piece.colour }) : "", ...outlineOf(piece));
    return made;
  });
}

// A button shows what its move would add to the board, such as a tile that is turned one way.
function preview(made, value, values) {
  const spots = values.flatMap((one) => one.adds ?? []).map((piece) => [...turned(board.spaces[piece.at]), board.spaces[piece.at][3]]);
  const [left, top] = [0, 1].map((axis) => Math.min(...spots.map((spot) => spot[axis] - spot[2])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...spots.map((spot) => spot[axis] + spot[2])));
  const small = shape("svg", { class: "preview", viewBox: [left, top, right - left, bottom - top].join(" "), "aria-hidden": true });
  small.append(...drawnApart(value.adds));
  made.replaceChildren(small);
  made.setAttribute("aria-label", value.label);
  for (const type of ["pointerenter", "focus"]) made.addEventListener(type, () => ghost.replaceChildren(...drawnApart(value.adds)));
  for (const type of ["pointerleave", "blur"]) made.addEventListener(type, () => ghost.replaceChildren());
}

// On a grid, a player's own pieces start at the bottom.
function orient() {
  if (!board?.grid || board.screened || table.me === null || table.server?.seats.length > 1) return;
  const start = Object.entries(table.frames[0].set).filter(([key, piece]) => key[0] === "k" && piece.colour === player(table.me).colour);
  const box = picture.viewBox.baseVal;
  picture.classList.toggle("flipped", start.length > 3 && start.every(([, piece]) => board.spaces[piece.at][1] < box.y + box.height / 2));
}

if (board) {
  for (const [number, space] of spaceElements) {
    const { name, doc } = thingOf(`Space:${trueSpace(number)}`);
    for (const inner of board.nested ? spaceElements.keys() : []) {
      const [[x, y], half] = [offsetWithin(inner), (board.spaces[inner][3] / ACROSS) * 0.88];
      space.append(shape("rect", { class: "inner", x: x - half, y: y - half, width: 2 * half, height: 2 * half, "data-inner": `Space:${inner}` }));
    }
    space.prepend(shape("title", {}, doc ? `${name}: ${doc}` : name));
  }
  byId("flip").addEventListener("click", () => picture.classList.toggle("flipped"));
  byId("zoom").addEventListener("click", () => {
    const zoomed = byId("boardbox").classList.toggle("zoomed");
    byId("zoom").textContent = zoomed ? "−" : "+";
    byId("zoom").setAttribute("aria-pressed", zoomed);
    (picture.querySelector(".lit") ?? picture.querySelector(".as-figure") ?? picture).scrollIntoView({ block: "center", inline: "center" });
  });
  // Words that would be too small to read wait for the zoom.
  new ResizeObserver(() => {
    const factor = picture.getScreenCTM()?.a ?? 1;
    for (const text of all("text[font-size]", picture).filter((one) => !one.closest(".pieces"))) {
      text.classList.toggle("tiny", Math.abs(factor) * text.getAttribute("font-size") < 7);
    }
  }).observe(picture);
}
