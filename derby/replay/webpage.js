const SECONDS_A_TURN = 2;
const turns = [...document.querySelectorAll("article")];
const fouls = turns.flatMap((turn, index) => (turn.hasAttribute("data-foul") ? [index + 1] : []));
const slider = document.querySelector("nav input");
const [back, play, next, foul] = document.querySelectorAll("nav button");
let here = 1;
let timer = null;

function show(number) {
  here = slider.value = Math.min(Math.max(number, 1), turns.length);
  turns.forEach((turn, index) => (turn.hidden = index + 1 !== here));
  for (const column of document.querySelectorAll("[data-turn]")) {
    column.classList.toggle("here", Number(column.dataset.turn) === here);
  }
  back.disabled = here === 1;
  next.disabled = here === turns.length;
  if (next.disabled) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = play.dataset.play;
}

function go(number) {
  pause();
  show(number);
}

back.onclick = () => go(here - 1);
next.onclick = () => go(here + 1);
foul.onclick = () => go(fouls.find((number) => number > here) ?? fouls[0]);
foul.disabled = !fouls.length;
slider.oninput = () => go(Number(slider.value));
play.onclick = () => {
  if (timer) return pause();
  if (here === turns.length) show(1);
  timer = setInterval(() => show(here + 1), SECONDS_A_TURN * 1000);
  play.textContent = play.dataset.pause;
};
for (const column of document.querySelectorAll("[data-turn]")) {
  column.onclick = () => go(Number(column.dataset.turn));
}
document.onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && event.target !== slider) go(here + step);
};
document.querySelector("nav").hidden = !turns.length;
show(1);
