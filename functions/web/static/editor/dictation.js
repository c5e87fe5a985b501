// Dictation, where the browser offers it.

import { pause } from "../lib/dom.js";
import { complain } from "../lib/outcome.js";

const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
const LAST_WORDS_WITHIN = 1500;
let listening, ended;

export const offersDictation = () => Boolean(Recognition);

// The last words arrive after the microphone has been turned off.
export const dictated = () => listening && Promise.race([ended, pause(LAST_WORDS_WITHIN)]);

export function dictate(button, heard) {
  if (listening) return listening.stop();
  listening = Object.assign(new Recognition(), { continuous: true, lang: navigator.language });
  listening.onresult = ({ results, resultIndex }) => {
    if (!button.isConnected) return listening?.stop();
    for (const result of [...results].slice(resultIndex)) if (result.isFinal) heard(result[0].transcript.trim());
  };
  listening.onerror = ({ error }) => error !== "aborted" && complain(`Dictation stopped: ${error.replaceAll("-", " ")}.`);
  ended = new Promise((resolve) => (listening.onend = resolve)).then(() => {
    listening = undefined;
    button.ariaPressed = null;
  });
  button.ariaPressed = "true";
  listening.start();
}

// The microphone must not stay on after its text has been sent or put away.
for (const type of ["submit", "close"]) document.addEventListener(type, () => listening?.stop(), { capture: true });
