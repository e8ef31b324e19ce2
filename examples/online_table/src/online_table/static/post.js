// Asks the server over HTTP. It gives the `answer`, or else the `trouble` in words.

import { language, refusalText, say } from "./words.js";

export async function post(path, body) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...body, language }),
  };
  try {
    const response = await fetch(path, request);
    const answer = await response.json();
    return response.ok ? { answer, trouble: "" } : { trouble: refusalText(answer) };
  } catch {
    return { trouble: say("no-server") };
  }
}
