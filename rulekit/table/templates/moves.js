// Making a move. The server says which parts can come next; those that lie on the table are lit, and the rest are buttons.
const move = { prompt: null, clicked: [], waiting: false, hint: null, lit: new Map(), byKeys: false };
const NEAR = 28;

const upToDate = () => table.shown === table.frames.length - 1;
const canMove = () => live && move.prompt && upToDate();

// Copies of a card that are alike offer one move between them, so a click on any of them makes it.
function alike(verb, key) {
  const own = document.querySelector(`main .card[data-thing="${CSS.escape(key)}"]`);
  const state = (one) => JSON.stringify([faceKey(one), table.scene[`m${one}`], table.scene[`v${one}`]]);
  const unnamed = (one) => !verb.values.some((value) => value.part === one);
  if (!own || !data.copies[key] || verb.many) return [];
  return all(".card[data-thing]", own.closest(".zone")).filter(({ dataset }) => unnamed(dataset.thing) && state(dataset.thing) === state(key));
}

// What stands for a value on the table. A card counts only in the zone that the rules take it from.
function targetsOf(verb, value) {
  const find = (key) => all(`main [data-thing="${CSS.escape(key)}"]`).filter((one) => one.getClientRects().length);
  if (value.spaces) return value.spaces.flatMap(find);
  if (value.way) {
    const free = value.way.find((key) => !picture.querySelector(`.piece:is(.as-disc, .as-chessman)[data-at="${key}"]`));
    return value.way.length ? find(free ?? value.way[0]) : [];
  }
  // Where a ring marks one small board of many, a space means that space of the small board.
  const ringed = board?.nested && picture.querySelector(".as-ring")?.dataset.at;
  if (ringed && value.part.startsWith("Space:")) return all(`[data-thing="${ringed}"] [data-inner="${value.part}"]`);
  const found = [...find(value.part), ...alike(verb, value.part)];
  if (value.part.startsWith("#")) return verb.many ? found : [];
  const zoneOf = (one) => one.closest(".zone")?.dataset;
  const mine = (one) => ["hand", "mat", "seat"].some((home) => zoneOf(one)?.home === `${home} ${table.scene.turn}`);
  const sourced = found.filter((one) => verb.zones.includes(zoneOf(one)?.name.split(".").pop()));
  if (sourced.length) return verb.zones.includes("me") && sourced.some(mine) ? sourced.filter(mine) : sourced;
  return data.items.some((item) => item.deck && verb.zones.includes(item.name)) ? [] : found;
}

function pick(parts, clicked = []) {
  if (move.waiting) return;
  Object.assign(move, { waiting: true, pending: clicked });
  byId("toast").replaceChildren();
  send({ do: "act", step: table.server.step, move: parts });
}

function startAgain() {
  Object.assign(move, { prompt: table.server?.prompt ?? null, clicked: [], waiting: false });
  showPrompt();
}

function light(target, verb, value, focusable) {
  if (move.lit.has(target) || move.clicked.includes(target) && verb.many) return;
  move.lit.set(target, { part: value.part, role: target.getAttribute("role"), label: target.getAttribute("aria-label") });
  target.classList.add("lit");
  target.classList.toggle("in-column", value.spaces?.length > 1);
  if (!focusable) return;
  target.setAttribute("tabindex", "0");
  target.setAttribute("role", "button");
  target.setAttribute("aria-label", named([verb.label, ...verb.given, value.label].filter(Boolean).join(" ")));
}

function unlight() {
  for (const [target, { role, label }] of move.lit) {
    target.classList.remove("lit");
    target.removeAttribute("tabindex");
    for (const [name, value] of [["role", role], ["aria-label", label]]) {
      if (value) target.setAttribute(name, value);
      else target.removeAttribute(name);
    }
  }
  move.lit.clear();
  ghost?.replaceChildren();
  all(".chosen, .hinted, .choosing").forEach((one) => one.classList.remove("chosen", "hinted", "choosing"));
}

function offer(verb) {
  const { parts } = move.prompt;
  const through = (...more) => () => pick([...parts, ...(parts.includes(verb.part) ? [] : [verb.part]), ...more], move.clicked);
  const label = [verb.label, verb.given.filter(Boolean).join(", ")].join(" ").trim();
  if (!verb.values) return button(worded(label), "primary", through());
  const buttons = [];
  for (const value of verb.values) {
    const targets = targetsOf(verb, value);
    targets.forEach((target, place) => light(target, verb, value, !value.spaces || place === 0));
    targets.forEach((target) => target.closest(".zone")?.classList.add("choosing"));
    if (!targets.length || data.seats.includes(value.part) || targets.every((one) => one.closest(".pile"))) {
      const thing = thingOf(value.part);
      const made = coloured(button([!faces.has(value.part) && signOf(thing), ...worded(value.label)], "option", through(value.part)), thing);
      if (value.adds) preview(made, value, verb.values);
      if (thing.name) made.dataset.about = value.part;
      buttons.push(made);
    }
  }
  const pointed = buttons.length < verb.values.length;
  const wanted = verb.values.every((value) => value.spaces?.length === 1 && !value.part.startsWith("Space:")) ? "space" : verb.asks;
  const asks = pointed ? `pick ${verb.many ? "any" : /^[aeiou]/.test(wanted) ? "an" : "a"} ${wanted}` : verb.values.length > 0 && parts.length > 0 && verb.asks;
  const done = verb.done && button(verb.given.at(-1) ? "Done" : "None", "primary", through(verb.done));
  return element("div", `offer${buttons.length > 12 ? " many" : ""}`, element("span", "verb", worded(label), asks && element("small", "", asks)), buttons, done);
}

function statusWords() {
  const { scene, server } = table;
  if (scene.parted) return scene.parted;
  if (scene.result) return scene.result.fault ? `The rules failed: ${scene.result.fault}` : `The end: ${scene.result.text[0].toLowerCase()}${scene.result.text.slice(1)}`;
  if (live && table.browsing) return "You are looking back.";
  if (scene.turn === undefined) return "…";
  if (canMove()) return server.seats.length > 1 ? `p${scene.turn + 1} to move` : "Your move";
  return `p${scene.turn + 1} ${live && server.names[scene.turn] !== "human" ? "is thinking…" : "to choose"}`;
}

function showPrompt() {
  const { scene, server } = table;
  const hadFocus = move.byKeys && (document.activeElement === document.body || document.activeElement.closest("#choices, .lit"));
  unlight();
  const choices = canMove() ? move.prompt.verbs.map(offer) : [];
  if (canMove() && move.prompt.parts.length) choices.push(button("Cancel", "quiet cancel", startAgain));
  if (canMove()) move.clicked.forEach((one) => one?.classList.add("chosen"));
  if (!live && scene.options) choices.push(...scene.options.map((text) => element("span", "chip", worded(text))));
  if (live && table.browsing) choices.push(button("Back to the game", "primary", () => browse(Infinity)));
  if (scene.result) choices.push(button("Ranking", "quiet", () => { byId("result").hidden = false; }));
  if (live && upToDate() && server.seats.includes(server.waits) && !server.acting.includes(server.waits)) {
    choices.push(button(`Hand over to ${player(server.waits).name}`, "primary", () => send({ do: "look", seat: null })));
  }
  picture?.classList.toggle("busy", move.lit.size > 30);
  for (const key of (canMove() && move.hint?.things) || []) {
    const lit = [...move.lit].filter(([, { part }]) => part === key).map(([one]) => one);
    (lit.length ? lit : all(`main [data-thing="${CSS.escape(key)}"]:not(.card)`)).forEach((one) => one.classList.add("hinted"));
  }
  byId("status").replaceChildren(...worded(statusWords()), scene.phase && !scene.result ? element("small", "", scene.phase) : "");
  byId("status").classList.toggle("long", byId("status").textContent.length > 60);
  byId("choices").replaceChildren(...choices);
  document.body.classList.toggle("my-move", Boolean(canMove()));
  if (live) byId("hint").disabled = !canMove();
  fit();
  if (hadFocus) choosable()[0]?.focus({ preventScroll: !byId("boardbox")?.matches(".zoomed") });
}

const choosable = () => all(".lit[tabindex], #choices button");

function choose(target) {
  const { parts } = move.prompt;
  const place = move.clicked.indexOf(target);
  const values = parts.filter((part) => !part.startsWith("!"));
  if (move.lit.has(target)) {
    const clicked = Array.from(values, (_, n) => move.clicked[n]);
    pick([...parts, move.lit.get(target).part], [...clicked, target]);
  } else if (place >= 0) {
    // A second click puts an item of a pick back, or takes back this part and all after it.
    const many = move.prompt.verbs.some((verb) => verb.many) && !values.slice(place).includes(".");
    const keep = (_, n) => n < place || (many && n > place);
    const left = values.filter(keep);
    if (left.length) pick([...parts.filter((part) => part.startsWith("!")), ...left], move.clicked.filter(keep));
    else startAgain();
  } else if (parts.length && move.first?.has(target) && !move.prompt.verbs.some((verb) => verb.many)) {
    pick([move.first.get(target)], [target]);
  } else if (target.dataset.thing && !target.matches(".seat")) {
    // The server says why not. A card that is legal elsewhere, or a number on a die, must not be played by this click.
    const part = target.matches(".space") ? `Space:${trueSpace(target.dataset.thing.slice(6))}` : target.dataset.thing;
    const legal = move.prompt.verbs.some((verb) => verb.values?.some((value) => value.part === part));
    if (!legal) pick([...parts, part], move.clicked);
  }
  if (!parts.length) move.first = new Map([...move.lit].map(([one, { part }]) => [one, part]));
}

// A small space is hard to hit with a finger, so the nearest lit one counts.
function aimedAt(event) {
  const known = (one) => one && (move.lit.has(one) || move.clicked.includes(one));
  const piece = event.target.closest(".piece");
  const under = piece && spaceElements.get(Number(piece.dataset.at.slice(6)));
  const chain = [];
  for (let one = event.target.closest("[data-thing]"); one; one = one.parentElement.closest("[data-thing]")) chain.push(one);
  const hit = [event.target, ...chain, under].find(known);
  if (hit || !event.target.closest(".board")) return hit ?? chain.find((one) => !one.matches(".holder .card"));
  const distance = (one) => {
    const box = one.getBoundingClientRect();
    return box.width > NEAR ? Infinity : Math.hypot(box.x + box.width / 2 - event.clientX, box.y + box.height / 2 - event.clientY);
  };
  const [nearest] = all(".lit", picture).sort((one, other) => distance(one) - distance(other));
  return nearest && distance(nearest) < NEAR && event.pointerType === "touch" ? nearest : (chain[0] ?? under);
}

document.querySelector("main").addEventListener("click", (event) => {
  if (!live || event.target.closest("button, #story, #timeline, #result")) return;
  if (!upToDate() && !table.browsing) return browse(Infinity);
  const target = canMove() && aimedAt(event);
  if (target) choose(target);
});
addEventListener("pointerdown", () => { move.byKeys = false; });
addEventListener("keydown", (event) => {
  move.byKeys = true;
  if (!canMove() || event.target.closest("input, select, dialog, #scroll") || event.altKey || event.ctrlKey || event.metaKey) return;
  const way = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (way) {
    const targets = choosable();
    targets.at((targets.indexOf(document.activeElement) + way) % targets.length)?.focus();
  } else if (["Enter", " "].includes(event.key) && move.lit.has(event.target)) choose(event.target);
  else if (event.key === "Escape") startAgain();
  else return;
  event.preventDefault();
});
