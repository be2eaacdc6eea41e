// How cards, counters, dice, tiles and sheets are drawn. A painter redraws its part when one of its keys changes.
const faces = new Map(all("[data-key]", byId("faces").content).map((one) => [one.dataset.key, one.firstElementChild]));
const MOST_APART = 14;
let painters = [];

const paint = (keys, draw) => painters.push({ keys, draw });

function showValues(root, key) {
  const now = table.scene[`v${key}`] ?? {};
  for (const number of all("[data-attribute]", root)) {
    const value = number.querySelector(".value");
    const printed = (value.dataset.printed ??= value.textContent);
    const current = now[number.dataset.attribute];
    value.textContent = current ?? printed;
    value.classList.toggle("up", current > Number(printed));
    value.classList.toggle("down", current < Number(printed));
  }
}

function showMarks(root, key) {
  root.querySelector(".marks")?.remove();
  const marks = (table.scene[`m${key}`] ?? []).map(([label, symbol, value]) =>
    element("span", value ? "counted" : "", [value && symbol ? symbol : label, value].filter(Boolean).join(" ")));
  if (marks.length) root.append(element("div", "marks", marks));
}

function card(deck, number, count = 1) {
  const key = `${deck}:${number}`;
  const made = element("div", "card", faces.get(faceKey(key)).cloneNode(true), count > 1 && element("span", "count", `×${count}`));
  made.dataset.card = key;
  if (number) {
    made.dataset.thing = key;
    made.setAttribute("role", "img");
    made.setAttribute("aria-label", thingOf(key).name);
    showValues(made, key);
    showMarks(made, key);
  }
  return made;
}

// Each card with its count. Many copies of few cards lie in stacks.
function spread(numbers) {
  const counts = new Map();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  const stacked = (numbers.length > MOST_APART && counts.size < numbers.length) || (numbers.length > 7 && counts.size <= numbers.length / 2 && !counts.has(0));
  return stacked ? [...counts] : numbers.map((one) => [one, 1]);
}

// Cards that stay in a zone are not made again, which would take most of the time of a move.
function layCards(holder, deck, wanted) {
  const old = [...holder.querySelectorAll(".slot")];
  const slots = wanted.map(([number, count]) => {
    const holds = `${number} ${count}`;
    const place = old.findIndex((slot) => slot.holds === holds);
    return place >= 0 ? old.splice(place, 1)[0] : Object.assign(element("div", "slot", card(deck, number, count)), { holds });
  });
  old.forEach((slot) => slot.remove());
  slots.forEach((slot, place) => holder.children[place] === slot || holder.insertBefore(slot, holder.children[place] ?? null));
}

// Dominoes end to end, in the order in which they were laid. Where a tile fits both ends, later tiles tell which it
// took, or else a list of two numbers that the game keeps. If nothing tells, they are not drawn as a line.
function dominoLine(deck, numbers) {
  const [first, ...rest] = numbers.toReversed().map((number) => ({ number, pips: thingOf(`${deck}:${number}`).pips }));
  if (!first?.pips || !rest.every((tile) => tile.pips)) return null;
  const ends = (line) => [line[0].pips[0], line.at(-1).pips[1]];
  const name = (pair) => pair.toSorted().join();
  let lines = [[first]];
  for (const tile of rest) {
    const ways = [tile, { ...tile, pips: tile.pips.toReversed(), flipped: true }];
    const longer = lines.flatMap((line) => ways.flatMap((way) => [way.pips[1] === ends(line)[0] && [way, ...line], way.pips[0] === ends(line)[1] && [...line, way]]));
    lines = longer.filter(Boolean).filter((line, place, found) => found.findIndex((one) => name(ends(one)) === name(ends(line))) === place);
  }
  const kept = data.items.filter((item) => ["chips", "numbers", "dice"].includes(item.form)).map((item) => [table.scene[item.key]].flat().map((one) => one?.[0] ?? one));
  const [line, ...others] = lines.length > 1 ? lines.filter((one) => kept.some((pair) => name(pair) === name(ends(one)))) : lines;
  if (!line || others.length) return null;
  return line.map(({ number, pips, flipped }) => element("div", pips[0] === pips[1] ? "slot" : `slot lying${flipped ? " flipped" : ""}`, card(deck, number)));
}

function openZone(item) {
  const dialog = byId("zone");
  dialog.querySelector("h2").textContent = item.label;
  dialog.querySelector(".spread").replaceChildren(...spread(table.scene[item.key] ?? []).map((one) => card(item.deck, ...one)));
  dialog.showModal();
}

function zone(item) {
  const cards = element("div", "cards");
  const count = element("span", "amount");
  const made = element("div", `zone ${item.form}${item.ordered && item.home.startsWith("hand") ? " ordered" : ""}`, cards, element("p", "label", item.label, count));
  Object.assign(made.dataset, { item: item.key, name: item.name, home: item.home });
  made.title = item.doc;
  made.classList.toggle("narrow", faces.get(`${item.deck}:1`)?.classList.contains("domino") ?? false);
  const open = button("", "open", () => openZone(item));
  open.setAttribute("aria-label", `Look through: ${item.label}`);
  paint([item.key], (numbers = []) => {
    // On a tile, playing cards run down from the highest.
    const rank = (number) => (item.home.startsWith("tile") && thingOf(`${item.deck}:${number}`).rank) || 0;
    const shown = item.form === "row" ? spread(numbers.toSorted((one, other) => rank(other) - rank(one))) : spread(numbers.slice(0, 1));
    const line = item.form === "row" && item.ordered && item.home === "middle" && dominoLine(item.deck, numbers);
    if (line) cards.replaceChildren(...line);
    else layCards(cards, item.deck, shown);
    cards.classList.toggle("line", Boolean(line));
    if (item.form === "pile" && numbers.length > 1 && numbers.some(Boolean)) cards.append(open);
    else open.remove();
    count.textContent = numbers.length > 1 || (item.form === "pile" && numbers.length) ? numbers.length : "";
    made.classList.toggle("empty", !numbers.length);
    made.classList.toggle("deep", numbers.length > 2);
    made.classList.toggle("face-down", !numbers.some(Boolean));
    // A zone that has been used keeps its place, so that the table does not jump about.
    if (numbers.length) all(`.zone[data-name="${CSS.escape(item.name)}"]`).forEach((one) => one.classList.add("used"));
  });
  return made;
}

function die(face, thing = {}) {
  if (!/^\d$/.test(face)) return element("span", "die worded", signOf(thing), element("span", "", worded(face)));
  const spots = element("span", "spots", Array.from({ length: 9 }, () => element("span")));
  spots.dataset.spots = face;
  const made = element("span", "die", spots);
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", face);
  return made;
}

function chip([text, key]) {
  const thing = thingOf(key);
  if (data.seats.includes(key) && /^p\d+$/.test(text)) return nameTag(data.seats.indexOf(key));
  const symbol = !text.includes(thing.symbol) && signOf(thing);
  const made = coloured(element("span", "chip", symbol, worded(text)), thing);
  if (thing.name) made.dataset.about = key;
  return made;
}

function content(item, value) {
  if (value === undefined) return [];
  if (value === "?") return [element("span", item.form === "dice" ? "die worded" : "value", "?")];
  if (item.form === "chips") return value.map(chip);
  if (item.form === "dice" || item.form === "numbers") {
    return [value].flat().map((face) => {
      const made = item.form === "dice" ? die(String(face)) : element("span", "die", element("span", "digit", face));
      made.dataset.thing = `#:${face}`;
      return made;
    });
  }
  const counters = item.form === "counters" && value > 0 && value <= 30;
  const heap = counters && element("span", "heap", Array.from({ length: value }, () => element("i", item.symbol ? "" : "bead", item.symbol)));
  return [heap, element("span", "value", value)].filter(Boolean);
}

function stat(item) {
  const held = element("span", "held");
  const made = element("div", `stat ${item.form}`, item.symbol && item.form !== "counters" && element("span", "sign", item.symbol));
  made.append(element("span", "label", item.label), held);
  made.dataset.item = item.key;
  made.title = item.doc;
  paint([item.key], (value, before) => {
    // A switch is just its name.
    const isSwitch = Array.isArray(value) && value[0]?.[0] === "✓" && item.home !== "sheet";
    held.replaceChildren(...(isSwitch ? [] : content(item, value)));
    made.hidden = value === undefined || value.length === 0;
    made.classList.toggle("zero", value === 0);
    made.classList.toggle("switch", isSwitch);
    if (typeof value === "number" && typeof before === "number" && value !== before && !calm) {
      const change = element("span", `change ${value > before ? "up" : "down"}`, `${value > before ? "+" : "−"}${Math.abs(value - before)}`);
      change.setAttribute("aria-hidden", "true");
      setTimeout(() => change.remove(), 2400);
      held.append(change);
    }
  });
  return made;
}

// A number as a marker on a track.
function gauge(item) {
  const [low, high] = item.ends;
  const marker = element("span", "marker");
  const rail = element("div", "rail", marker);
  rail.style.setProperty("--steps", high - low <= 30 ? Math.max(high - low, 1) : 10);
  paint([item.key], (value) => {
    marker.textContent = value;
    marker.style.left = `${value === "?" ? 0 : (100 * (value - low)) / Math.max(high - low, 1)}%`;
  });
  const label = element("span", "label", item.seat !== null && nameTag(item.seat), ` ${item.label}`);
  return coloured(element("div", "gauge", label, rail), player(item.seat));
}

const drawItem = (item) => (item.deck ? zone : item.ends ? gauge : stat)(item);
const itemsAt = (home) => data.items.filter((item) => item.home === home);

function numbersOf(key) {
  const made = element("span", "facts", (thingOf(key).numbers ?? []).map(([attribute, label, value]) => {
    const fact = element("span", "fact", element("span", "label", label), element("span", "value", value || "–"));
    fact.dataset.attribute = attribute;
    return fact;
  }));
  paint([`v${key}`], () => showValues(made, key));
  return made;
}

function tile(key) {
  const thing = thingOf(key);
  const items = itemsAt(`tile ${key}`);
  const holder = items.some((item) => item.deck) && !thing.doc && !thing.numbers;
  const made = coloured(element("div", holder ? "tile holder" : "tile"), thing);
  made.dataset.thing = key;
  if (holder && !data.tiles.some((kind) => kind.members.some(([own, owner]) => own === key && owner !== null))) {
    made.append(element("p", "caption", thing.symbol && `${thing.symbol} `, thing.name));
  } else if (!holder) {
    made.append(element("p", "title", (thing.symbol || thing.picture || thing.cells) && element("span", `icon ${thing.picture ?? ""}`, !thing.picture && signOf(thing)), worded(thing.name)));
    if (thing.doc || thing.tags) made.append(element("p", "doc", [...(thing.tags ?? []), thing.doc].filter(Boolean).join("\n")));
    made.append(numbersOf(key));
  }
  made.append(...items.filter((item) => item.deck).map(drawItem), element("div", "stats", items.filter((item) => !item.deck).map(drawItem)));
  return made;
}

function scoreSheet(sheet) {
  const several = new Set(sheet.columns.filter((one) => one.seat !== null).map((one) => one.label)).size > 1;
  const heads = sheet.columns.map((one) => element("th", "", one.seat !== null && nameTag(one.seat), (several || one.seat === null) && ` ${one.label}`));
  const rows = sheet.rows.map((key, place) => {
    const cells = sheet.columns.map((column) => {
      const cell = coloured(element("td"), column.seat === null ? {} : player(column.seat));
      paint([column.keys[place]], (value) => cell.replaceChildren(...content(column, value || undefined)));
      return cell;
    });
    const name = element("div", "row-name", element("span", "", worded(thingOf(key).name)), numbersOf(key));
    name.dataset.thing = key;
    return element("tr", "", element("th", "", name), cells);
  });
  const half = rows.length > 8 ? Math.ceil(rows.length / 2) : rows.length;
  const tables = [rows.slice(0, half), rows.slice(half)].filter((some) => some.length).map((some) =>
    element("table", "", element("tr", "", element("th", "", sheet.title), heads.map((one) => one.cloneNode(true))), some));
  return element("div", "sheet", tables);
}

function tracks(sheet) {
  const numbers = sheet.columns.filter((column) => column.form === "number");
  const drawn = sheet.rows.map((key, place) => {
    const rungs = Array.from({ length: sheet.lengths[place] }, () => element("div", "rung"));
    const cap = element("div", "cap", thingOf(key).name.match(/\d+$/)?.[0] ?? thingOf(key).name);
    const made = element("div", "track", cap, rungs.toReversed());
    made.dataset.thing = key;
    paint(sheet.columns.map((column) => column.keys[place]), () => {
      rungs.forEach((rung) => rung.replaceChildren());
      for (const column of numbers) {
        const marker = coloured(element("i", column.seat === null ? "runner" : "", column.seat !== null && column.seat + 1), player(column.seat));
        marker.title = column.label;
        rungs[Math.min(table.scene[column.keys[place]], rungs.length) - 1]?.append(marker);
      }
      const owners = sheet.columns.flatMap((column) => (column.form === "chips" && table.scene[column.keys[place]]) || []);
      const owner = owners.find(([, owned]) => data.seats.includes(owned));
      made.classList.toggle("owned", Boolean(owner));
      if (owner) coloured(made, thingOf(owner[1]));
    });
    return made;
  });
  const made = element("div", "tracks", drawn);
  made.style.setProperty("--rungs", Math.max(...sheet.lengths));
  return made;
}

// The rolls of whoever rolled last.
function showRolls(fresh) {
  const rolls = new Map();
  search: for (let at = table.shown; at >= Math.max(table.shown - 12, 0); at--) {
    for (const [key, roll] of Object.entries(table.frames[at].set).reverse()) {
      if (!key.startsWith("roll") || !roll) continue;
      if (rolls.has(key) || [...rolls.values()].some((later) => later.seat !== roll.seat)) break search;
      rolls.set(key, roll);
    }
  }
  byId("rolls")?.replaceChildren(...[...rolls].reverse().map(([key, roll]) => {
    const dice = roll.faces.map((face, place) => die(face, thingOf(roll.things[place])));
    if (fresh.has(key)) dice.forEach((one) => glide(one, [{ rotate: "-200deg", scale: 0.3 }, {}], 380));
    return coloured(element("div", "roll", element("div", "held", dice), element("p", "label", data.dice[key.slice(4)][0])), player(roll.seat));
  }));
}

// Cards that have come to a zone fly in from where they were.
function flyCards(changed, redraw) {
  const zones = all(".zone").filter((one) => changed.has(one.dataset.item));
  const look = () => zones.flatMap((one) => all(".card", one).map((held) => ({ zone: one, held, key: held.dataset.card, box: held.getBoundingClientRect() })));
  if (calm || !pace() || !zones.length) return redraw();
  const before = look();
  const shrunk = zones.find((one) => (changed.get(one.dataset.item)?.length ?? 0) > (table.scene[one.dataset.item]?.length ?? 0));
  const origin = shrunk?.getBoundingClientRect();
  redraw();
  fit();
  const claim = (test) => before.splice(before.findIndex(test) >>> 0, 1)[0];
  for (const now of look().filter((one) => !claim((old) => old.zone === one.zone && old.key === one.key))) {
    const from = claim((old) => old.key === now.key)?.box ?? (now.zone !== shrunk && origin);
    if (!from?.width || !now.box.width) continue;
    glide(now.held, [{ translate: `${from.x - now.box.x}px ${from.y - now.box.y}px` }, { translate: "0 0" }]);
  }
}
