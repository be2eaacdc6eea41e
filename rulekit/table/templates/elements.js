// What all the scripts share. A thing is a card, a space or another member, and its key is like `pack:12`.
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const live = !data.frames;
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

// `scene` is the sum of the frames up to `shown`. `me` is the seat at the bottom, and `server` its latest message.
const table = { frames: [], shown: -1, scene: {}, me: data.viewer ?? null, notes: data.notes ?? [], server: null };

function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function button(label, className, action) {
  const made = element("button", className, label);
  made.addEventListener("click", action);
  return made;
}

// A copy of a card in play has a key of its own, and looks like its card.
const faceKey = (key) => data.copies[key] ?? key;
const thingOf = (key) => data.things[faceKey(key)] ?? {};
const player = (seat) => thingOf(data.seats[seat]);

function coloured(made, thing) {
  if (thing.colour) {
    made.style.setProperty("--hue", thing.colour);
    made.style.setProperty("--on", thing.ink);
  }
  return made;
}

// The symbol of a thing, or the squares of a shape.
function signOf({ symbol, cells }) {
  if (!cells) return symbol && element("span", "symbol", symbol);
  const [width, height] = [0, 1].map((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);
  const made = shape("svg", { class: "shape", viewBox: `0 0 ${width} ${height}`, width: `${width * 0.45}em`, height: `${height * 0.45}em` });
  made.append(...cells.map(([x, y]) => shape("rect", { x, y, width: 1, height: 1 })));
  return element("span", "symbol", made);
}

const nameTag = (seat) => coloured(element("span", "name-tag", player(seat).name), player(seat));

// Text stays text. Only `p1` becomes that player's name, and what stands in backticks becomes code.
function worded(text) {
  return String(text).split(/(`[^`]*`|\bp\d+\b|\w+[♥♦])/).map((piece, place) => {
    if (place % 2 === 0) return piece;
    if (piece.startsWith("`")) return element("code", "", piece.slice(1, -1));
    if (/[♥♦]$/.test(piece)) return element("span", "red", piece);
    return data.seats[piece.slice(1) - 1] ? nameTag(piece.slice(1) - 1) : piece;
  });
}

const named = (text) => text.replace(/\bp(\d+)\b/g, (word, number) => player(number - 1).name ?? word);

function glide(target, keyframes, duration = 320) {
  if (!calm && pace() > 0) target.animate(keyframes, { duration, easing: "cubic-bezier(.2,.7,.3,1)" });
}

const pace = () => Number(byId("pace").value);

let toastTimer = 0;
function toast(...content) {
  byId("toast").replaceChildren(...content.flat());
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 9000);
}
