// The patterns of `--focus` and `--hide`, with the meaning that tool/command/filter.c gives them.

const CLASSES = new Map([
  ["alnum", "0-9A-Za-z"],
  ["alpha", "A-Za-z"],
  ["blank", " \\t"],
  ["cntrl", "\\0-\\x1f\\x7f"],
  ["digit", "0-9"],
  ["graph", "!-~"],
  ["lower", "a-z"],
  ["print", " -~"],
  ["punct", "!-/:-@\\[-`{-~"],
  ["space", "\\s"],
  ["upper", "A-Z"],
  ["xdigit", "0-9A-Fa-f"],
]);

const WORD_EDGES = { "\\<": "\\b(?=\\w)", "\\>": "\\b(?!\\w)" };

/** As an expression, "[profiler]" would match every name that has one of those letters. */
function isSpecialName(text) {
  return /^\[[a-z ]{4,}\]$/.test(text);
}

function escaped(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function translateBrackets(token) {
  const members = token.slice(1, -1).replace(/\[:(\w+):\]|[\\[\]]/g, (sign, name) => {
    if (name && !CLASSES.has(name)) throw new SyntaxError(`no class ${name}`);
    return name ? CLASSES.get(name) : `\\${sign}`;
  });
  return `[${members}]`;
}

/**
 * From POSIX to JavaScript. They differ in brackets, after a backslash, in "{,2}", in "++", in "(?"
 * and in a ")" that closes nothing.
 */
function translate(pattern) {
  let open = 0;
  return pattern.replace(/\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\{,|[*+?]{2,}|\(\??|\)/gs, (token) => {
    if (token === "(?") throw new SyntaxError("nothing to repeat");
    if (token === ")" && open === 0) return "\\)";
    if (token === "(" || token === ")") {
      open += token === "(" ? 1 : -1;
      return token;
    }
    if (token === "{,") return "{0,";
    if (token[0] === "[") return translateBrackets(token);
    if (token[0] !== "\\") return new Set(token).size === 1 ? token[0] : "*";
    return WORD_EDGES[token] ?? (/[wWsSbB1-9]/.test(token[1]) ? token : escaped(token[1]));
  });
}

/** Returns a test of a name, or null if the pattern is not a valid one. */
export function compilePattern(pattern) {
  if (!pattern.trim()) return null;
  if (isSpecialName(pattern)) return (text) => text === pattern;
  try {
    const expression = new RegExp(translate(pattern), "s");
    return (text) => text === pattern || (text !== "" && expression.test(text));
  } catch {
    return null;
  }
}

/** The pattern that matches just this name. */
export function exactPattern(name) {
  return isSpecialName(name) ? name : `^${escaped(name)}$`;
}

/** The name that a pattern stands for, or else the pattern. */
export function patternTitle(pattern) {
  const name = pattern.slice(1, -1).replace(/\\(.)/gs, "$1");
  return exactPattern(name) === pattern ? name : pattern;
}
