// Web Audio. A browser keeps it silent until the first touch or key, and iOS again after every interruption.

const CHIME_HZ = [660, 880];
const CHIME_NOTE_S = 0.14;
const CHIME_LOUDNESS = 0.2;

/** @type {AudioContext | null} */
let audio = null;
/** @type {Record<string, string>} */
let files = {};
/** @type {Map<string, AudioBuffer | null>} null while it is being decoded */
const recordings = new Map();

function unlock() {
  if (!window.AudioContext || navigator.userActivation?.isActive === false) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
  learn(files);
}

for (const kind of ["pointerup", "touchend", "click", "keydown"]) addEventListener(kind, unlock, true);

/** @param {Record<string, string>} wavs by name, in base64 */
export function learn(wavs) {
  files = wavs;
  for (const [name, wav] of Object.entries(wavs)) {
    if (!audio || recordings.has(name)) continue;
    recordings.set(name, null);
    const bytes = Uint8Array.from(atob(wav), (letter) => letter.charCodeAt(0));
    audio.decodeAudioData(bytes.buffer).then(
      (buffer) => recordings.set(name, buffer),
      () => {}, // a browser that cannot decode it stays silent
    );
  }
}

/**
 * What a context is given while it does not run would all sound at once later.
 * @type {(name: string, loudness: number) => void}
 */
export function play(name, loudness) {
  const buffer = recordings.get(name);
  if (audio?.state !== "running" || !buffer) return;
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(new GainNode(audio, { gain: loudness })).connect(audio.destination);
  source.start();
}

export function chime() {
  if (audio?.state !== "running") return;
  for (const [note, frequency] of CHIME_HZ.entries()) {
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    const start = audio.currentTime + note * CHIME_NOTE_S;
    const end = start + 3 * CHIME_NOTE_S;
    volume.gain.setValueAtTime(CHIME_LOUDNESS, start).exponentialRampToValueAtTime(CHIME_LOUDNESS / 200, end);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  }
}
