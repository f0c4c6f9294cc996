const MAX_ANSWER_LENGTH = 20_000;
/** A long text is dropped from the front in steps of this size, so that its line breaks seldom move. */
const WINDOW = 2000;
/** A JSON string, then a colon if it is a key; the last may be cut anywhere. */
const STRING = /"((?:[^"\\]|\\.)*)(?:"(\s*:)?|\\?$)/gs;
const ESCAPE = /\\(?:u([\da-f]{4})|u[\da-f]{0,3}$|(.))/gis;
const CODE_KEYS = /^(?:quote|file|path|query|content|old|new|find|replace)/;

function unescapeJson(body: string): string {
  return body.replace(ESCAPE, (_, code?: string, character: string = '') => {
    if (code) return String.fromCharCode(Number.parseInt(code, 16));
    return /[bfnrt]/.test(character) ? ' ' : character;
  });
}

/** The string values that are sentences, as opposed to keys, labels and code. */
function sentences(json: string): string {
  const found: string[] = [];
  let key = '';
  for (const [, body = '', colon] of json.matchAll(STRING)) {
    if (colon) key = body;
    else if (!CODE_KEYS.test(key) && /[ \u3000-\u9fff]/.test(body)) found.push(unescapeJson(body));
  }
  return found.join(' ');
}

/** The latest words in the start of a reply: its thinking, and then what its JSON says, without the syntax. */
export function replyWords(reply: string): string {
  const thoughtEnd = reply.lastIndexOf('</think>');
  const isThinking = thoughtEnd < 0 && /^\s*<think>/.test(reply);
  const jsonStart = isThinking ? -1 : reply.indexOf('{', thoughtEnd);
  const said = jsonStart < 0 ? '' : sentences(reply.slice(jsonStart, jsonStart + MAX_ANSWER_LENGTH));
  const words = said || (jsonStart < 0 ? reply : reply.slice(0, jsonStart));
  return words
    .slice(Math.max(0, Math.floor(words.length / WINDOW) - 1) * WINDOW)
    .replace(/<\/?think>|<\/?[think]*$|`{3}\w*|`+$/g, '')
    .replace(/[\ud800-\udbff]$/, '')
    .trim();
}
