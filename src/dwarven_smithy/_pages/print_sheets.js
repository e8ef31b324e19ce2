"use strict";
// Only the browser knows how wide the letters are, so it takes over from the first guess.
const USUAL_SIZE = 3.7;
document.body.classList.add("fitted");

// A word that is too long for a line is set smaller, and if that is not enough, it gets hyphens.
function fitWidth(words) {
  for (let scale = 0.95; words.scrollWidth > words.clientWidth && scale > 0.68; scale -= 0.05) {
    words.style.setProperty("--scale", scale);
  }
  if (words.scrollWidth <= words.clientWidth) return;
  words.style.removeProperty("--scale");
  const letters = new Intl.Segmenter();
  const hyphenated = (word) => Array.from(letters.segment(word), (l) => l.segment).join("\u00ad");
  words.textContent = words.textContent.replace(/\S{13,}/g, hyphenated);
}

// The picture shrinks first, to its least height, and only then does the type.
function fit(place) {
  const card = place.querySelector(".ds-card");
  place.style.fontSize = `${USUAL_SIZE}mm`;
  card.querySelectorAll(".ds-name, .ds-text").forEach(fitWidth);
  for (let size = USUAL_SIZE; card.scrollHeight > card.clientHeight && size > 0.3; ) {
    place.style.fontSize = `${(size *= 0.96)}mm`;
  }
}

const fitted = new Map();
for (const place of document.querySelectorAll(".place:has(.ds-name)")) {
  const asWritten = place.outerHTML;
  if (fitted.has(asWritten)) {
    place.replaceWith(fitted.get(asWritten).cloneNode(true));
  } else {
    fit(place);
    fitted.set(asWritten, place);
  }
}
