// One sound for each foul. Calls made are kept in the browser, so a reload or a second tab doesn't repeat one.

const CALLS_KEPT = 20;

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

function soundOnce(call, muted) {
  const made = JSON.parse(localStorage.getItem("derby-calls") || "[]");
  if (made.includes(call.id)) return;
  localStorage.setItem("derby-calls", JSON.stringify([call.id, ...made].slice(0, CALLS_KEPT)));
  if (muted) return;
  const voice = localVoice(call.lang);
  if (voice) {
    speechSynthesis.cancel();
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(call.text), { voice, lang: voice.lang }));
  } else {
    chime();
  }
}

function chime() {
  const audio = new AudioContext();
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: 880 });
  const volume = new GainNode(audio, { gain: 0.5 });
  tone.frequency.setValueAtTime(587, 0.2);
  volume.gain.setTargetAtTime(0, 0.4, 0.1);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(1);
  setTimeout(() => audio.close(), 1500);
}
