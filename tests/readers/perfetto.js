// perfetto.js TRACE QUERY...: loads the trace into Perfetto's trace processor, and prints the rows
// of each query, which must be one column of text. It fails if the processor notes any error or
// loss, or leaves a slice open.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";

// Numbers from Perfetto's trace_processor.proto.
const METHOD = { append: 1, finalize: 2, query: 3 };
const RPC = { message: 1, method: 2, trace: 101, query: 103, appended: 201, result: 203 };
const RESULT = { error: 2, batch: 3, strings: 5 };
const SQL = 1;

const FAULTS = `
  select name || ': ' || value from stats where value > 0 and severity != 'info'
  union all select 'misplaced ends' from stats where value > 0 and name = 'misplaced_end_event'
  union all select 'open: ' || name from slice where dur < 0`;

function varint(value) {
  return value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)];
}

function field(number, value) {
  if (typeof value === "number") return Buffer.from([...varint(number << 3), ...varint(value)]);
  return Buffer.concat([
    Buffer.from([...varint((number << 3) | 2), ...varint(value.length)]),
    value,
  ]);
}

/** The bytes of every field that the numbers in `path` lead to. */
function find(bytes, ...path) {
  if (path.length === 0) return [bytes];
  const found = [];
  let at = 0;
  const next = () => (bytes[at] < 128 ? bytes[at++] : (bytes[at++] & 127) + 128 * next());
  while (at < bytes.length) {
    const [key, size] = [next(), next()];
    if ((key & 7) === 0) continue;
    if (key >> 3 === path[0]) found.push(...find(bytes.subarray(at, at + size), ...path.slice(1)));
    at += size;
  }
  return found;
}

/** The engine is made for a web worker. Returns a function that calls one of its methods. */
async function startEngine() {
  const folder = new URL("../../build/perfetto/", import.meta.url);
  assert(existsSync(folder), "Perfetto is missing: run scripts/perfetto");
  const read = (name) => readFileSync(new URL(name, folder));
  class XMLHttpRequest {
    open(_, name) {
      this.response = read(name);
    }
    send() {}
  }
  Object.assign(globalThis, {
    self: globalThis,
    location: folder,
    importScripts() {},
    XMLHttpRequest,
  });
  runInThisContext(read("engine_bundle.js").toString());
  // Its start now waits only for promises that are settled.
  await new Promise(setImmediate);

  const replies = [];
  const port = { postMessage: (bytes) => replies.push(bytes) };
  globalThis.onmessage({ data: port });
  return (method, ...fields) => {
    port.onmessage({
      data: field(RPC.message, Buffer.concat([field(RPC.method, method), ...fields])),
    });
    const reply = Buffer.concat(replies.splice(0));
    for (const kind of [RPC.appended, RPC.result])
      assert.equal(find(reply, RPC.message, kind, RESULT.error).join(""), "");
    return reply;
  };
}

// The engine tells of its progress there.
console.warn = () => {};
const call = await startEngine();

function query(sql) {
  const reply = call(METHOD.query, field(RPC.query, field(SQL, Buffer.from(sql))));
  const strings = find(reply, RPC.message, RPC.result, RESULT.batch, RESULT.strings);
  return strings.join("").split("\0").slice(0, -1);
}

const [trace, ...queries] = process.argv.slice(2);
call(METHOD.append, field(RPC.trace, readFileSync(trace)));
call(METHOD.finalize);
assert.deepEqual(query(FAULTS), []);
for (const row of queries.flatMap(query)) console.log(row);
