// One sound for each foul. Calls made are kept in the browser, so a reload or a second tab doesn't repeat one.

const CALLS_KEPT = 20;

// Some voices send their text to a server. Only those on this computer are used.
const localVoice = () => window.speechSynthesis?.getVoices().find((v) => v.localService && v.lang.startsWith("en"));
localVoice(); // the list loads on first use

function soundOnce(call, muted) {
  const made = JSON.parse(localStorage.getItem("derby-calls") ?? "[]");
  if (made.includes(call.id)) return;
  localStorage.setItem("derby-calls", JSON.stringify([call.id, ...made].slice(0, CALLS_KEPT)));
  if (muted) return;
  const voice = localVoice();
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
