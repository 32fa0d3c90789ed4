// Repairs to single texts and keywords that Scalar would show wrongly.

/** The parts of Markdown in which `<` does not start HTML. */
const LITERALS = [
  /^ *(?<fence>```+|~~~+)[^`\n]*\n[^]*?^ *\k<fence>/, // a fenced block
  /(?<=\n\n)(?: {4}.*\n?)+/, // an indented block
  /(?<!`)(?<ticks>`+)(?!`)(?:(?!\n\n)[^])+?(?<!`)\k<ticks>(?!`)/, // a code span
  /<https?:[^\s<>]+>/, // a link
  /\\./, // an escape
];
const LITERAL_OR_ANGLE = new RegExp([...LITERALS, /</].map((part) => part.source).join("|"), "gm");

/** Scalar would take `Vec<String>` in a doc comment for HTML, and drop half of it. */
function keepAsText(part) {
  if (typeof part.description !== "string") return;
  part.description = part.description.replace(LITERAL_OR_ANGLE, (found) =>
    found === "<" ? "&lt;" : found,
  );
}

/** The least `i32`, `i64` and `f32`, and the greatest of those and of `u32` and `u64`. */
const TYPE_BOUNDS = {
  minimum: [-(2 ** 31), -(2 ** 63), -3.4028235e38],
  maximum: [2 ** 31 - 1, 2 ** 63, 3.4028235e38, 2 ** 32 - 1, 2 ** 64],
};

/** The format shows these already, and Scalar would use the minimum as its example, rounded. */
function hideTypeBounds(part) {
  for (const [keyword, bounds] of Object.entries(TYPE_BOUNDS)) {
    if (part.format && bounds.includes(part[keyword])) delete part[keyword];
  }
}

const HOLD_DATA = ["const", "default", "enum", "examples"];
const HOLD_NAMES = ["mapping", "properties", "schemas"];

/** Walks the document, and mistakes neither an example nor the name of a field for a keyword. */
export function tidy(part, holdsNames = false) {
  if (typeof part !== "object" || part === null) return;
  if (holdsNames) return Object.values(part).forEach((named) => tidy(named));
  keepAsText(part);
  hideTypeBounds(part);
  for (const [key, value] of Object.entries(part)) {
    if (!HOLD_DATA.includes(key)) tidy(value, HOLD_NAMES.includes(key));
  }
}
