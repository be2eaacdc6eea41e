// The line to the server. A page holds nothing that the server cannot send again, so a lost line loses nothing.
let socket = null;
let dismissed = "";

function send(request) {
  if (socket?.readyState === WebSocket.OPEN) return socket.send(JSON.stringify(request));
  move.waiting = false;
  toast("There is no connection, so nothing was sent.");
}

function showNotice(sort, ...content) {
  const closes = !byId("notice").hidden && !content.length;
  Object.assign(byId("notice"), { hidden: !content.length, className: sort });
  byId("notice").replaceChildren(...content.flat());
  if (closes) fitAfresh();
}

function showNews({ notice, undoing, seats, step }) {
  const answer = (agree) => () => send({ do: "undo", step, agree });
  if (undoing?.length && seats.some((seat) => !undoing.includes(seat))) {
    showNotice("news", element("p", "", nameTag(undoing[0]), " asks to take back their last move."), button("Agree", "primary", answer(true)), button("Refuse", "", answer(false)));
  } else if (undoing?.length) {
    showNotice("news", element("p", "", "Waiting for the others to agree to the undo."), button("Never mind", "", answer(false)));
  } else if (notice && JSON.stringify(notice) !== dismissed) {
    showNotice(notice.sort, notice.text.includes("\n") ? element("pre", "", notice.text) : element("p", "", worded(notice.text)), button("Close", "", () => {
      dismissed = JSON.stringify(notice);
      showNotice("");
    }));
  } else showNotice("");
}

// People who share a screen see no secret until one of them says who is looking.
function drawCurtain(message) {
  const curtain = byId("curtain");
  curtain.hidden = Boolean(message.frames);
  document.querySelector("main").hidden = !curtain.hidden;
  if (curtain.hidden) return;
  const seat = message.seats.includes(message.waits) ? message.waits : message.waits === null ? message.seats[0] : null;
  const [words, proceed] = curtain.children;
  words.replaceChildren(...worded(seat === null ? `p${message.waits + 1} is choosing…` : `Pass the screen to p${seat + 1}.`));
  Object.assign(proceed, { hidden: seat === null, textContent: `I am ${player(seat).name}`, onclick: () => send({ do: "look", seat }) });
  byId("lens").hidden = byId("hint").disabled = true;
  byId("toast").replaceChildren();
  proceed.focus();
}

function takeFrames(message) {
  const before = table.server;
  if (message.edition !== data.edition) return location.reload();
  table.server = message;
  showNews(message);
  drawCurtain(message);
  if (!message.frames) return;
  const { acting, since } = message;
  const me = acting.length > 1 && !boarded && acting.includes(message.waits) ? message.waits : (acting.includes(table.me) ? table.me : (acting[0] ?? null));
  const behind = !upToDate();
  const afresh = since === 0 || me !== table.me || `${message.names}` !== `${before.names}`;
  const ownMove = move.waiting && message.step !== before?.step;
  if (since === 0) Object.assign(table, { frames: [], shown: -1, scene: {}, browsing: false });
  table.frames = table.frames.concat(message.frames);
  Object.assign(table, { me, notes: message.notes });
  byId("undo").disabled = !message.can_undo;
  byId("noting").hidden = !acting.length;
  byId("who").replaceChildren(...worded(!acting.length ? "Watching" : message.seats.length > 1 ? "One screen for several" : `You are p${me + 1}`));
  if (afresh || message.step !== before?.step) {
    Object.assign(move, { prompt: message.prompt, clicked: [], waiting: false, hint: null, first: null });
    if (before?.acting.includes(before.waits)) byId("toast").replaceChildren();
  }
  if (afresh) {
    layOut();
    orient();
    // One who watches bots sees the game from its start.
    show(acting.length ? Infinity : 0, true);
  } else if (ownMove) {
    show(pace() ? table.shown + 1 : Infinity);
  } else {
    // While the page is catching up, further frames change nothing that it shows.
    if (!(behind && message.frames.length)) {
      showStory();
      showPrompt();
    }
    playOn();
  }
}

function receive(message) {
  if (message.edition) return takeFrames(message);
  if (message.prompt && message.step === table.server.step) {
    Object.assign(move, { prompt: message.prompt, clicked: move.pending, waiting: false });
    showPrompt();
  } else if (message.hint && message.hint.step === table.server.step) {
    const { bot, text, move: action } = (move.hint = message.hint);
    startAgain();
    toast(`The ${bot} bot would `, element("strong", "", worded(text)), button("Play it", "primary", () => pick(action)));
  } else if (message.refused || message.told) {
    move.waiting = false;
    toast(worded(message.refused ?? message.told));
  }
}

function connect() {
  socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${location.pathname.replace(/\/$/, "")}/socket`);
  socket.addEventListener("message", (event) => receive(JSON.parse(event.data)));
  socket.addEventListener("close", () => {
    move.waiting = false;
    showNotice("error", element("p", "", "There is no connection to the table. The game is saved, and this page keeps trying."));
    setTimeout(connect, 1000);
  });
}

if (live) {
  byId("hint").addEventListener("click", () => {
    toast("Thinking…");
    send({ do: "hint", step: table.server.step });
  });
  byId("undo").addEventListener("click", () => send({ do: "undo", step: table.server.step, agree: true }));
  byId("scenario").addEventListener("click", () => {
    byId("extras").close();
    send({ do: "scenario", frame: table.shown });
  });
  byId("noting").addEventListener("submit", (event) => {
    event.preventDefault();
    if (!byId("note").value.trim()) return;
    send({ do: "note", frame: table.shown, text: byId("note").value });
    if (socket.readyState === WebSocket.OPEN) byId("note").value = "";
  });
  connect();
}
