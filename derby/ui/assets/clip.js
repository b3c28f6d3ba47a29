// Plays a turn's clip, and draws its marks with `drawOverlay`, as the live picture does.

const SLOW = 0.3;
const LAST_LOOK_MS = 1500; // at the end of a clip, before Play all moves on
const CANVAS_WIDTH = 1600;
const LEAST_SHOWN_WIDTH = 760; // px on screen. Marks on a smaller picture are drawn larger, to stay readable

function marksAt(clip, frame, shape, atRest) {
  const seen = { frame: shape, spaces: [], horses: [], targets: [], steps: [] };
  const m = clip.placings[frame];
  if (!m) return seen;
  const place = ([x, y]) => [0, 1].map((i) => (shape[i] * (m[3 * i] * x + m[3 * i + 1] * y + m[3 * i + 2])) / (m[6] * x + m[7] * y + m[8]));
  const stand = (horse) => horse.foot && seen.horses.push({ ...horse, ringed: true, foot: place(horse.foot) });
  const made = clip.runs.filter((run) => run.from <= frame && frame < run.until);
  const fouls = made.filter((run) => run.horse.foul);
  const waiting = clip.runs.flatMap((run) => (run.waiting && frame < run.waiting.until ? [run.waiting] : []));
  waiting.filter((horse, n) => waiting.findIndex((each) => each.paint === horse.paint) === n).forEach(stand);
  made.forEach((run) => stand(run.horse));
  for (const { from, steps, targets, horse } of fouls.length ? fouls : made) {
    const counted = atRest ? steps : steps.slice(0, 1 + frame - from); // one more in each frame
    for (const step of counted) {
      const onRing = horse.foot && step === steps.at(-1) && (horse.foul ? "foul" : "fair");
      seen.steps.push({ ...step, paint: horse.paint, ink: horse.ink, onRing, point: place(onRing ? horse.foot : step.point) });
    }
    seen.targets.push(...targets.map((target) => ({ ...target, outline: target.outline.map(place), point: place(target.point) })));
  }
  return seen;
}

async function play(player, data) {
  const played = () => setTimeout(() => (video.ended || video.error || !video.src) && player.parentElement?.played(), LAST_LOOK_MS);
  const [video, canvas, slider, status] = ["video", "canvas", "input", "[role=status]"].map((part) => player.querySelector(part));
  const button = (name) => player.querySelector(`[data-do=${name}]`);
  const isOn = (name) => button(name).ariaPressed === "true";
  const say = (captions) => {
    if (status.dataset.said === (status.dataset.said = JSON.stringify(captions))) return;
    status.replaceChildren(
      ...captions.map(({ text, tone }) => {
        const line = Object.assign(document.createElement("p"), { textContent: text });
        line.dataset.tone = tone;
        return line;
      }),
    );
  };
  video.onerror = () => {
    player.dataset.state = "gone";
    say([{ text: data.texts.gone }]);
    player.restart = played;
    played();
  };
  button("play").textContent = data.texts.play;

  const response = await fetch(data.address).catch(() => null);
  if (!response?.ok) return video.onerror();
  const bytes = new Uint8Array(await response.arrayBuffer());
  const split = bytes.indexOf(10);
  const clip = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  video.src = URL.createObjectURL(new Blob([bytes.subarray(split + 1)], { type: "video/mp4" }));
  const last = clip.placings.length - 1;
  Object.assign(slider, { min: clip.first, max: last });

  const here = () => Math.min(Math.max(clip.times.findLastIndex((time) => time <= video.currentTime), clip.first), last);
  const go = (frame) => {
    frame = Math.min(Math.max(frame, clip.first), last);
    video.currentTime = (clip.times[frame] + clip.times[frame + 1]) / 2;
  };
  const step = (frame) => (video.pause(), go(frame));
  const toggle = (name) => (button(name).ariaPressed = String(!isOn(name)));
  const actions = {
    play() {
      if (!video.paused) return video.pause();
      if (here() === last) go(clip.first);
      video.play().catch(() => {}); // a pause may come before it has started
    },
    back: () => step(here() - 1),
    on: () => step(here() + 1),
    slow() {
      toggle("slow");
      video.playbackRate = isOn("slow") ? SLOW : 1;
      if (isOn("slow") && video.paused) actions.play();
    },
    marks: () => toggle("marks"),
    large: () => (document.fullscreenElement ? document.exitFullscreen() : player.parentElement.requestFullscreen?.()),
  };
  player.onclick = ({ target }) => actions[target === canvas ? "play" : target.closest("[data-do]")?.dataset.do]?.();
  player.onkeydown = (event) => {
    const action = { ArrowLeft: "back", ArrowRight: "on", " ": event.target.matches("button") ? null : "play" }[event.key];
    if (action) event.preventDefault(), actions[action]();
  };
  slider.oninput = () => step(Number(slider.value));

  await new Promise((resolve) => (video.onloadedmetadata = resolve));
  const shape = [video.videoWidth, video.videoHeight];
  Object.assign(canvas, { width: CANVAS_WIDTH, height: Math.round((CANVAS_WIDTH * shape[1]) / shape[0]) });
  player.style.setProperty("--shape", shape.join(" / "));
  player.restart = () => (go(clip.first), video.play().catch(() => {}));
  player.restart();
  video.onended = played;
  player.dataset.state = "ready";

  const pen = canvas.getContext("2d");
  let drawn;
  const draw = () => {
    const frame = here();
    const shownWidth = Math.min(canvas.clientWidth, (canvas.clientHeight * shape[0]) / shape[1]);
    const now = [frame, video.paused, isOn("marks"), shownWidth].join();
    if (video.seeking || drawn === now) return;
    drawn = now;
    player.dataset.frame = slider.value = frame;
    button("play").textContent = video.paused ? data.texts.play : data.texts.pause;
    say(clip.captions.filter((caption) => caption.from <= frame));
    pen.clearRect(0, 0, canvas.width, canvas.height);
    const zoom = Math.sqrt(Math.max(1, LEAST_SHOWN_WIDTH / Math.max(shownWidth, 100)));
    if (isOn("marks")) drawOverlay(pen, { ...marksAt(clip, frame, shape, video.paused), zoom });
  };
  // A timer, since a hidden tab gets no animation frames and would never let go of a clip that has left the page.
  const timer = setInterval(() => {
    if (player.isConnected) return draw();
    clearInterval(timer);
    URL.revokeObjectURL(video.src);
    video.removeAttribute("src");
    video.load();
  }, 30);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".dr-clip-holder") ?? parentElement.appendChild(document.createElement("div"));
  holder.className = "dr-clip-holder";
  const showing = JSON.stringify([data.address, data.state, data.texts]);
  const newlyAwaited = data.awaited && !holder.awaited;
  holder.awaited = data.awaited;
  holder.played = () => data.awaited && setTriggerValue("played", performance.now());
  if (holder.showing === showing) return void (newlyAwaited && holder.firstChild.restart?.());
  const slow = holder.querySelector("[data-do=slow]")?.ariaPressed === "true";
  const player = Object.assign(document.createElement("div"), { className: "dr-clip", tabIndex: 0, innerHTML: data.markup });
  player.style.cssText = holder.firstChild?.style.cssText ?? ""; // the same shape, so that the page doesn't jump
  player.querySelector("[data-do=slow]").ariaPressed = String(slow);
  player.querySelector("video").defaultPlaybackRate = slow ? SLOW : 1;
  holder.showing = showing;
  holder.replaceChildren(player);
  play(player, data);
}
