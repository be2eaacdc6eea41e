// Going through the frames: one by one as they come or as a replay plays, or straight to any of them.
const playback = { timer: 0, frame: 0, playing: live, shownAt: 0 };

// Gives the old value of each key that has changed.
function wind(to) {
  const { frames, scene } = table;
  const changed = new Map();
  const apply = (values) => {
    for (const [key, value] of Object.entries(values)) {
      if (!changed.has(key)) changed.set(key, scene[key]);
      if (value === null) delete scene[key];
      else scene[key] = value;
    }
  };
  while (table.shown < to) {
    const frame = frames[++table.shown];
    frame.undo = Object.fromEntries(Object.keys(frame.set).map((key) => [key, scene[key] ?? null]));
    apply(frame.set);
  }
  while (table.shown > to) apply(frames[table.shown--].undo);
  return changed;
}

function show(wanted, afresh = false) {
  const last = table.frames.length - 1;
  const to = Math.max(Math.min(wanted, last), 0);
  const changed = wind(to);
  redraw(afresh ? null : changed);
  showStory(afresh);
  showPrompt();
  byId("lens").hidden = true;
  Object.assign(byId("step"), { max: last, value: to });
  byId("count").textContent = `${to} / ${last}`;
  playback.shownAt = performance.now();
  if (!live) remember(to);
  playOn();
}

// Browsers limit how often an address may change.
function remember(step) {
  try {
    history.replaceState(null, "", `#${step}`);
  } catch {
    setTimeout(() => remember(table.shown), 1000);
  }
}

function playOn() {
  clearTimeout(playback.timer);
  cancelAnimationFrame(playback.frame);
  if (!live && upToDate()) playback.playing = false;
  if (!live) byId("play").textContent = playback.playing ? "Pause" : "Play";
  if (!playback.playing || table.browsing || upToDate()) return;
  // What is on the table now is drawn first, and all that comes meanwhile follows in one go.
  if (live && !pace()) return void (playback.frame = requestAnimationFrame(() => { playback.timer = setTimeout(() => show(Infinity)); }));
  const frame = table.frames[table.shown];
  const rolled = Object.keys(frame.set).some((key) => key.startsWith("roll"));
  const share = frame.glimpse ? 1.4 : table.scene.turn === undefined && !rolled ? 0.35 : 1;
  const wait = playback.shownAt + pace() * share - performance.now();
  if (live && wait <= 0) show(table.shown + 1);
  else playback.timer = setTimeout(() => show(table.shown + 1), wait);
}

function browse(to) {
  table.browsing = live && to < table.frames.length - 1;
  playback.playing = live;
  show(to);
}

function turnFrom(way) {
  let at = table.shown + way;
  while (table.frames[at] && !table.frames[at].says.some((text) => !text.startsWith(" "))) at += way;
  return at;
}

function togglePlaying() {
  playback.playing = !playback.playing;
  playback.shownAt = 0;
  playOn();
}

byId("first").addEventListener("click", () => browse(0));
byId("back").addEventListener("click", () => browse(table.shown - 1));
byId("next").addEventListener("click", () => browse(table.shown + 1));
byId("last").addEventListener("click", () => browse(Infinity));
byId("step").addEventListener("input", () => browse(Number(byId("step").value)));

try {
  byId("pace").value = localStorage.getItem("pace") ?? byId("pace").value;
  byId("pace").addEventListener("change", () => localStorage.setItem("pace", byId("pace").value));
} catch {
  // Storage can be forbidden, and then the pace is not kept.
}

if (live) {
  byId("story").prepend(byId("timeline"));
} else {
  const wanted = () => Number.parseInt(location.hash.slice(1), 10) || 0;
  table.frames = data.frames;
  byId("who").append(...worded(table.me === null ? "A replay, with every secret open" : `A replay, as p${table.me + 1} saw it`));
  byId("play").addEventListener("click", togglePlaying);
  addEventListener("hashchange", () => browse(wanted()));
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("dialog")) return;
    const way = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (way) browse(event.shiftKey ? turnFrom(way) : table.shown + way);
    else if (event.key === "Home" || event.key === "End") browse(event.key === "Home" ? 0 : Infinity);
    else if (event.key === " " && !event.target.closest("header, #result, #choices, .open")) togglePlaying();
    else return;
    event.preventDefault();
  });
  // Space on a focused button would also press it.
  addEventListener("keyup", (event) => event.key === " " && event.target.closest("#timeline") && event.preventDefault());
  layOut();
  orient();
  show(wanted(), true);
}
