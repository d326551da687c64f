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
  ["space", "\\t-\\r "],
  ["upper", "A-Z"],
  ["xdigit", "0-9A-Fa-f"],
]);

/** JavaScript's own "\s" has the byte 0xa0 too, which is a part of "à". */
const SPACES = { "\\s": "[\\t-\\r ]", "\\S": "[^\\t-\\r ]" };
const ANCHORS = { "\\<": "\\b(?=\\w)", "\\>": "\\b(?!\\w)", "\\`": "^", "\\'": "$" };

/** In brackets, a byte may be written [.x.] or [=x=]. */
const BYTE = String.raw`\[\..\.\]|\[=.=\]|(?!\[[.=:]).`;
const MEMBER = new RegExp(String.raw`(?:\[:(\w+):\]|(${BYTE})(?:-(${BYTE}))?)(-.)?`, "gs");
const BRACKETS = String.raw`\[(\^|(?!\^))((?:\[:\w+:\]|${BYTE})+?)\]`;
const TOKEN = new RegExp(String.raw`${BRACKETS}|([*+?]+|\{[\d,]*\})|\\?.`, "gs");

/** As an expression, "[profiler]" would match every name that has one of those letters. */
function isSpecialName(text) {
  return /^\[[a-z ]{4,}\]$/.test(text);
}

function escaped(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** One character for each byte of the text's UTF-8. */
function bytesOf(text) {
  return text.replace(/\P{ASCII}/gu, (c) => String.fromCharCode(...new TextEncoder().encode(c)));
}

function translateMember(member, name, first, last, strayRange) {
  if (strayRange || (name && !CLASSES.has(name))) throw new SyntaxError(`no member ${member}`);
  const code = (byte) => `\\u{${(byte[2] ?? byte).charCodeAt(0).toString(16)}}`;
  return CLASSES.get(name) ?? code(first) + (last ? `-${code(last)}` : "");
}

function translateSign(token, groups) {
  if (/^[[{\\]$/.test(token)) throw new SyntaxError(`a ${token} is not finished`);
  if (/^([(|^$.]|\\[wWbB])/.test(token)) return token;
  if (!/^\\[1-9]/.test(token)) return SPACES[token] ?? ANCHORS[token] ?? escaped(token.at(-1));
  if (groups[token[1] - 1] !== null) throw new SyntaxError(`${token} has no group before it`);
  return `(?:${token})`; // apart from a digit after it
}

/** From POSIX to JavaScript. RegExp finds the faults that this lets pass. */
function translate(pattern) {
  const groups = []; // where each begins in `text`, or null once it is closed
  let text = "";
  let start = null; // where the piece begins that a repetition would apply to, if there is one
  for (const [token, not, members, repetition] of pattern.matchAll(TOKEN)) {
    const innermost = groups.findLastIndex((begin) => begin !== null);
    if (repetition) {
      if (start === null) throw new SyntaxError("nothing to repeat");
      // Nested quantifiers are slow, and one quantifier can replace a row of them.
      const count = token.replace(/[*+?]+/, (signs) => (new Set(signs).size > 1 ? "*" : signs[0]));
      text = `${text.slice(0, start)}(?:${text.slice(start)})${count.replace("{,", "{0,")}`;
    } else if (token === ")" && innermost >= 0) {
      [start] = groups.splice(innermost, 1, null);
      text += ")";
    } else {
      if (token === "(") groups.push(text.length);
      start = /^([(|^$]|\\[bB<>`'])/.test(token) ? null : text.length;
      if (members) text += `[${not}${members.replace(MEMBER, translateMember)}]`;
      else text += translateSign(token, groups);
    }
  }
  return text;
}

/** Returns a test of a name, or null if the pattern is not a valid one. */
export function compilePattern(pattern) {
  if (/^[ \t\r\n]*$/.test(pattern)) return null;
  if (isSpecialName(pattern)) return (text) => text === pattern;
  try {
    const expression = new RegExp(translate(bytesOf(pattern)), "su");
    return (text) => text === pattern || (text !== "" && expression.test(bytesOf(text)));
  } catch {
    return null;
  }
}
