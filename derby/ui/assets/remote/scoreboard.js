// The scoreboard, and at the bare address the pairing of a TV. It keeps to JavaScript of 2017.

const ASK_MS = 350;
const RETRY_MS = 1000;
const SETTLE_MS = 700; // new buttons wait this long, so that a double tap can't answer the next question too
const NOTE_MS = 4000;
const KEPT = "derby-scoreboard"; // a TV that was paired once opens by the bare address from then on

const shown = {};
let muted = true; // the laptop sounds the calls already
let asked; // the prompt on show
let settledAt = 0;
let noteUntil = 0;

async function pair() {
  let ticket = sessionStorage.getItem("derby-ticket") || "";
  let secret = localStorage.getItem(KEPT);
  if (secret && (await request("GET", `/${secret}/news`)).status === 403) secret = null;
  part("pairing").hidden = !!secret;
  while (!secret) {
    const reply = await request("POST", `/pair?ticket=${ticket}`);
    const said = reply.status === 200 ? JSON.parse(reply.text) : { code: "", ticket };
    ({ ticket, secret } = said);
    sessionStorage.setItem("derby-ticket", ticket);
    write("code", said.code);
    write("pairing-note", said.code ? "" : reply.text || TEXTS.silent);
    if (!secret) await pause(RETRY_MS);
  }
  sessionStorage.removeItem("derby-ticket");
  location.replace(`/${secret}/`);
}

function settle() {
  settledAt = performance.now() + SETTLE_MS;
  part("scoreboard").classList.add("settling");
}

function show({ parts, calls, off }) {
  for (const id of Object.keys(parts).filter((id) => parts[id] !== shown[id])) {
    part(id).innerHTML = shown[id] = parts[id];
    part(id).classList.remove("flipped");
  }
  const first = document.querySelector("#call [data-prompt]");
  const prompt = first ? first.dataset.prompt : shown.undo;
  if (prompt && prompt !== asked) settle();
  asked = prompt;
  if (!parts.replay) part("scoreboard").classList.remove("replaying");
  if (caller.audio) call(calls);
  return off && !muted ? TEXTS.off : "";
}

async function follow() {
  for (;;) {
    const reply = await request("GET", `news?screen=${caller.screen}&sound=${muted ? "" : "here"}`);
    if (reply.status === 403) return location.replace("/");
    const linked = reply.status === 200;
    part("scoreboard").hidden = false;
    part("scoreboard").classList.toggle("lost", !linked);
    part("scoreboard").classList.toggle("settling", performance.now() < settledAt);
    const note = linked ? show(JSON.parse(reply.text)) : TEXTS.reconnecting;
    if (performance.now() > noteUntil) write("note", note);
    await pause(linked ? ASK_MS : RETRY_MS);
  }
}

async function press({ target }) {
  const button = target.closest("button");
  if (button === part("sound")) {
    unlockSound();
    muted = !muted;
    return write("sound", muted ? TEXTS.unmute : TEXTS.mute);
  }
  if (!button || performance.now() < settledAt) return;
  if ("show" in button.dataset) {
    part("replay").innerHTML = shown.replay; // from its start
    return part("scoreboard").classList.toggle("replaying");
  }
  if (!button.closest(".tapping")) settle(); // several colours may be ticked in a row
  if ("flip" in button.dataset) return part("call").classList.toggle("flipped");
  const { prompt, answer } = button.dataset;
  const reply = await request("POST", `answer?prompt=${encodeURIComponent(prompt)}&answer=${encodeURIComponent(answer)}`);
  if (reply.status === 204) return;
  noteUntil = performance.now() + NOTE_MS;
  write("note", reply.text || TEXTS.notSent);
}

if (location.pathname === "/") {
  pair();
} else {
  localStorage.setItem(KEPT, location.pathname.split("/")[1]);
  document.addEventListener("click", press);
  follow();
}
