"use strict";
// Only the browser knows how wide the letters are, so it takes over from the first guess.
const fitted = new Map();
for (const place of document.querySelectorAll(".place:has(.ds-name)")) {
  const card = place.querySelector(".ds-card");
  let size = fitted.get(place.innerHTML) ?? parseFloat(place.style.fontSize);
  if (!fitted.has(place.innerHTML)) {
    while (card.scrollHeight > card.clientHeight && size > 0.3) {
      place.style.fontSize = `${(size *= 0.94)}mm`;
    }
    fitted.set(place.innerHTML, size);
  }
  place.style.fontSize = `${size}mm`;
}
