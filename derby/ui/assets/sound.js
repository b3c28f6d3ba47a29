// The caller's voice and sounds. The server says what to call, and to one screen only: see race/caller.py.

// Each note is [pitch in Hz, start in s, length in s].
const TUNES = {
  fair: { volume: 0.12, notes: [[784, 0, 0.15]] },
  question: { volume: 0.35, notes: [[659, 0, 0.25], [988, 0.18, 0.4]] },
  foul: { volume: 0.5, notes: [[880, 0, 0.2], [587, 0.2, 0.4]] },
  fanfare: { volume: 0.35, notes: [[523, 0, 0.15], [659, 0.15, 0.15], [784, 0.3, 0.15], [1047, 0.45, 0.7]] },
};
const SPOKEN_MS_EACH = 120; // for a letter, at most. Browsers do not always say when they have finished
const FOUL_SOUND_MS = 700;

// A Mac lists its voices by name, so a joke comes first; Safari calls each one the default; and the jokes' names are
// translated. So the plain voices that every Mac has are preferred by name.
const PLAIN_VOICE = /^(Samantha|Alex|Daniel|Karen|Moira|Rishi|Tessa)\b/;
const NOVELTY_VOICE = new RegExp(
  "^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Deranged|Eddy|Flo|Fred|Good News|Grandma|Grandpa|Hysterical|Jester|" +
    "Junior|Kathy|Organ|Pipe Organ|Princess|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox)\\b",
);

// Some voices send their text to a server. Only those on this device are used. A TV runs this too: no newer syntax.
function localVoice(language) {
  const all = window.speechSynthesis ? speechSynthesis.getVoices() : [];
  const voices = all.filter((v) => v.localService && v.lang.startsWith((language || "en").slice(0, 2)) && !NOVELTY_VOICE.test(v.name));
  const usersOwn = all.filter((v) => v.default).length === 1 && voices.find((v) => v.default);
  return usersOwn || voices.find((v) => PLAIN_VOICE.test(v.name)) || voices[0];
}
localVoice(); // the list loads on first use

const caller = { screen: Math.random().toString(36).slice(2), audio: null, foulUntil: 0, waiting: null };

// Call it inside a tap. Safari starts sound only there, and drops all speech until some has been asked for in one.
function unlockSound() {
  if (!caller.audio) {
    caller.audio = new (window.AudioContext || window.webkitAudioContext)();
    if (window.speechSynthesis) speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  }
  if (caller.audio.state !== "running") caller.audio.resume();
}

function playTune({ volume, notes }) {
  for (const [pitch, start, length] of notes) {
    const [tone, gain, at] = [caller.audio.createOscillator(), caller.audio.createGain(), caller.audio.currentTime + start];
    tone.type = "triangle";
    tone.frequency.value = pitch;
    gain.gain.value = volume;
    gain.gain.setTargetAtTime(0, at + length / 2, length / 6);
    tone.connect(gain);
    gain.connect(caller.audio.destination);
    tone.start(at);
    tone.stop(at + length);
  }
}

// News cuts older news short, so the caller never falls behind. Only a foul is heard out.
function call(news) {
  const foul = news.cues.some((cue) => cue.sound === "foul");
  if (news.cues.length) caller.waiting = news;
  if (!caller.waiting || (!foul && performance.now() < caller.foulUntil)) return;
  const { cues, lang } = caller.waiting;
  caller.waiting = null;
  const tune = ["foul", "fanfare", "question", "fair"].find((name) => cues.some((cue) => cue.sound === name));
  const [text, voice] = [cues.map((cue) => cue.text).join(" ").trim(), localVoice(lang)];
  if (tune) playTune(TUNES[tune]);
  const until = (caller.foulUntil = foul ? performance.now() + FOUL_SOUND_MS + (voice ? text.length * SPOKEN_MS_EACH : 0) : 0);
  if (!text || !voice) return;
  const onend = () => caller.foulUntil === until && (caller.foulUntil = 0);
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang, onend }));
}
