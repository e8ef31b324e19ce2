// The library's rules in brief.

import { h } from "./dom.js";

export const briefSections = (sections) =>
  sections.map(({ heading, entries }) =>
    h(
      "section.brief",
      {},
      h("h3", {}, heading),
      entries.map(({ term, text }) => h("p", {}, term && h("b", {}, term, " "), text)),
    ),
  );
