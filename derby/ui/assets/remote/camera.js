// The phone as a camera. One frame is under way at a time, so a slow link sends fewer frames and never old ones.

const FRAME_MS = 100;
const ASK_MS = 1000; // while there is no frame to send
const CAMERA_RETRY_MS = 3000;
const GIVE_UP_MS = 600000; // without the laptop, after which the camera and the screen may rest
const PHOTO_TIMEOUT_MS = 120000;
const JPEG_QUALITY = 0.85;
const LONGEST_SIDE_PX = 1920;
const SENDER = sessionStorage.derbySender || (sessionStorage.derbySender = Math.random().toString(36).slice(2));
const CAMERA_PROBLEMS = {
  NotAllowedError: TEXTS.notAllowed,
  NotFoundError: TEXTS.notFound,
  TypeError: TEXTS.notOffered,
};

const video = part("video");
const sheet = document.createElement("canvas");
let running = true;
let news = {};
let cameraProblem = "";
let cameraTriedAt = -Infinity;
let photoNote = "";

function say({ tone, title, text }) {
  part("word").className = `dr-${tone}-tone`;
  write("title", title);
  write("text", text);
}

function cameraOff() {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
}

// A phone ends or pauses its camera for a call, a locked screen or another app.
async function cameraOn() {
  if (video.srcObject?.active) {
    if (video.paused) video.play().catch(() => {});
    return;
  }
  if (document.hidden || (cameraProblem && performance.now() - cameraTriedAt < CAMERA_RETRY_MS)) return;
  try {
    const wanted = { facingMode: { ideal: "environment" }, width: 1280, height: 720, frameRate: 15 };
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted });
    video.play().catch(() => {});
    cameraProblem = "";
  } catch (error) {
    cameraProblem = CAMERA_PROBLEMS[error.name] ?? TEXTS.busy;
    cameraTriedAt = performance.now();
  }
}

// Nothing, rather than the last picture again: to the referee that would be a table at rest.
function grab() {
  const track = video.srcObject?.getVideoTracks()[0];
  if (track?.readyState !== "live" || track.muted || video.paused || !video.videoWidth || document.hidden) return null;
  const scale = Math.min(1, LONGEST_SIDE_PX / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (sheet.width !== width || sheet.height !== height) Object.assign(sheet, { width, height });
  sheet.getContext("2d", { alpha: false, willReadFrequently: true }).drawImage(video, 0, 0, width, height);
  const text = atob(sheet.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]); // toBlob would wait for idle time
  const jpeg = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) jpeg[index] = text.charCodeAt(index);
  return jpeg;
}

let marked;
function mark(seen) {
  if (marked === JSON.stringify(seen)) return;
  marked = JSON.stringify(seen);
  const marks = part("marks");
  [marks.width, marks.height] = seen?.frame ?? [1, 1];
  if (seen) drawOverlay(marks.getContext("2d"), seen);
}

function show() {
  const blind = news.wants === "frames" && cameraProblem;
  say(blind ? { tone: "trouble", title: TEXTS.noCamera, text: cameraProblem } : news);
  mark(news.seen);
  if (news.wants !== "photo") photoNote = "";
  part("shutter").hidden = news.wants !== "photo";
  stayAwake(true);
  const sleepy = awake.refused || !navigator.wakeLock;
  write("hint", photoNote || (sleepy ? TEXTS.sleepy : ""));
}

function rest(title, text, resumable = true) {
  running = false;
  cameraOff();
  mark(null);
  stayAwake(false);
  say({ tone: "plain", title, text });
  write("hint", "");
  write("switch", TEXTS.startAgain);
  part("shutter").hidden = true;
  part("switch").hidden = !resumable;
}

async function run() {
  let heardAt = performance.now();
  let linked = false; // after a failure it only asks, since a refusal can cut an upload off unexplained
  for (;;) {
    const began = performance.now();
    if (!running) {
      heardAt = began;
      cameraOff();
      await pause(FRAME_MS);
      continue;
    }
    if (news.wants === "frames") await cameraOn();
    else cameraOff();
    const jpeg = linked && running ? grab() : null;
    const query = `?sender=${SENDER}${cameraProblem && "&problem"}`;
    const reply = await (jpeg ? request("POST", `frame${query}`, jpeg) : request("GET", `news${query}`));
    if (!running) continue;
    linked = reply.status === 200;
    if (linked) {
      heardAt = performance.now();
      news = JSON.parse(reply.text);
      show();
    } else if (reply.status === 403) {
      rest(TEXTS.revoked, TEXTS.scanAgain, false);
    } else if (performance.now() - heardAt > GIVE_UP_MS) {
      rest(TEXTS.gone, TEXTS.off);
    } else if (!jpeg) {
      say({ tone: "trouble", title: TEXTS.reconnecting, text: TEXTS.sameWifi });
      mark(null);
    }
    const filming = news.wants === "frames" && !cameraProblem && !document.hidden && (linked || jpeg);
    await pause(began + (filming ? FRAME_MS : ASK_MS) - performance.now());
  }
}

part("switch").onclick = () => {
  if (running) return rest(TEXTS.stopped, TEXTS.off);
  running = true;
  write("switch", TEXTS.stop);
};

// The phone's own camera app takes these: it focuses better, and gives every pixel.
let photoOf;
part("photo").onclick = () => void (photoOf = news.photoOf);
part("photo").onchange = async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  write("hint", (photoNote = TEXTS.sending));
  const reply = await request("POST", `photo?of=${encodeURIComponent(photoOf)}`, file, PHOTO_TIMEOUT_MS);
  target.value = "";
  photoNote = reply.status === 204 ? TEXTS.sent : reply.text || TEXTS.notSent;
  write("hint", photoNote);
};

run();
