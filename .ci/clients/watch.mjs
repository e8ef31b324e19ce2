// Feeds the compiled client the updates that game.py printed. Argument: their file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client } from "./client.js";

const messages = readFileSync(process.argv[2], "utf8").trim().split("\n").map((t) => JSON.parse(t));
const save = messages.pop();
const client = new Client();
const lines = messages.flatMap((update) => client.receive(update));
assert.equal(client.revision, save.match.moves.length);
assert.ok(client.coinsEarned > 0);
assert.ok(lines.every((line) => line && !line.includes("undefined")));
console.log(`the client drew ${lines.length} lines from ${messages.length} updates`);
